import { InputError } from '../base/errors.ts';

export interface Word {
  text: string;
  start: number;
}

/** Splits at spaces that are outside quotes and template braces, as Ansible splits `k=v` arguments. */
export function splitArguments(line: string): Word[] {
  const words: Word[] = [];
  let [start, quote, depth] = [0, '', 0];
  const end = (index: number): void => {
    if (index > start) words.push({ text: line.slice(start, index), start });
    start = index + 1;
  };
  for (const { 0: mark, index } of line.matchAll(/\\["'\\]|\{[{%]|[}%]\}|["'\s]/g)) {
    if (mark.startsWith('{')) depth++;
    else if (mark.endsWith('}')) depth = Math.max(depth - 1, 0);
    else if (depth || mark.length > 1) continue;
    else if (mark === quote) quote = '';
    else if (!quote && mark.trim()) quote = mark;
    else if (!quote) end(index);
  }
  end(line.length);
  return words;
}

/** Whether a quote or a brace is left open, so that it would swallow any word that followed. */
export function hasOpenQuote(line: string): boolean {
  return splitArguments(`${line} x`).at(-1)?.text !== 'x';
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' };

/** The two sides of `key=value`, with the value's quotes and escapes read. */
export function splitPair(word: string): [key: string, value: string] | undefined {
  const [, key, written = ''] = /^((?:[\w.-]|\{\{[^{}=]*\}\})+)=(.*)$/s.exec(word) ?? [];
  if (key === undefined) return undefined;
  const value = written.replace(/^(["'])(.*)\1$/s, '$2');
  const read = (_: string, code: string): string =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  return [key, value.replace(/\\([\\'"abfnrtv]|x[\da-fA-F]{2}|u[\da-fA-F]{4})/g, read)];
}

/** Splits as a POSIX shell does, without expanding anything. With `comments`, an unquoted `#` ends the line. */
export function shellWords(line: string, comments = false): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [piece, single, double, escaped] of line.matchAll(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|[^\s'"\\#]+|./gs)) {
    if (comments && piece === '#') break;
    if (piece === '"' || piece === "'") throw new InputError('a quote is not closed.');
    if (piece.trim()) word = (word ?? '') + (single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? piece);
    else if (word !== undefined) [words[words.length], word] = [word, undefined];
  }
  return word === undefined ? words : [...words, word];
}
