import { TemplateError } from '../errors.ts';
import { MAX_TOKENS, overLimit } from '../limits.ts';
import { decodeEscapes } from './escapes.ts';
import type { Settings } from './settings.ts';

export interface Token {
  type: 'text' | 'output' | 'block' | 'close' | 'name' | 'string' | 'number' | 'operator' | 'end';
  value: string;
  line: number;
}

const SPACE = /\s*/y;
const WORDS = [
  ['number', /(?<!\.)\d+(_\d+)*((\.\d+(_\d+)*)?e[-+]?\d+|\.\d+(_\d+)*)|0b(_?[01])+|0o(_?[0-7])+|0x(_?[\da-f])+/iy],
  ['number', /[1-9]\d*(_\d+)*|0(_?0)*/y],
  ['name', /[\p{ID_Start}_]\p{ID_Continue}*/uy],
  ['operator', /\*\*|\/\/|[=!<>]=|[-+*/%~[\](){}<>=.:|,]/y],
] as const;
const STRING = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy;

export function syntaxError(reason: string, line: number): never {
  throw new TemplateError(`template syntax error: ${reason}`, undefined, line);
}

function quoted(text: string): string {
  return text.replace(/[^\w]/g, '\\$&');
}

/** Cuts a template into text and the tokens of its tags, and applies whitespace control. */
export class Lexer {
  readonly #tokens: Token[] = [];
  #position = 0;

  constructor(
    private readonly source: string,
    private readonly settings: Settings,
    /** Ansible takes a backslash between `{{ }}` literally, except in a template file. */
    private readonly escapesInOutput: boolean,
    private line = 1,
  ) {}

  /** The source as one expression without braces. */
  expression(): Token[] {
    this.#push('output', '');
    this.#tag(undefined, true);
    this.#push('end', '');
    return this.#tokens;
  }

  template(): Token[] {
    const { variable_start_string: output, block_start_string: block, comment_start_string: comment } = this.settings;
    const starts = [output, block, comment].sort((a, b) => b.length - a.length);
    const opening = new RegExp(`(${starts.map(quoted).join('|')})([-+]?)`, 'g');
    const blockEnd = quoted(this.settings.block_end_string);
    const raw = new RegExp(`\\s*raw\\s*(?:-${blockEnd}\\s*|${blockEnd})`, 'y');
    for (let found = this.#find(opening); found; found = this.#find(opening)) {
      this.#text(found, found[2], found[1] !== output);
      if (found[1] === comment) this.#comment();
      else if (found[1] === block && this.#take(raw)) {
        const end = this.#find(new RegExp(`${quoted(block)}([-+]?)\\s*endraw\\s*([-+]?)${blockEnd}`, 'g'));
        if (!end) syntaxError('"raw" has no "endraw".', this.line);
        this.#text(end, end[1], true);
        this.#trimAfter(end[2], true);
      } else {
        const isBlock = found[1] === block;
        this.#push(isBlock ? 'block' : 'output', '');
        const end = isBlock ? this.settings.block_end_string : this.settings.variable_end_string;
        this.#trimAfter(this.#tag(end, isBlock || this.escapesInOutput), isBlock);
      }
    }
    if (this.#position < this.source.length) this.#push('text', this.source.slice(this.#position));
    this.#push('end', '');
    return this.#tokens;
  }

  #push(type: Token['type'], value: string): void {
    if (this.#tokens.push({ type, value, line: this.line }) > MAX_TOKENS)
      overLimit('the template', MAX_TOKENS, 'tokens');
  }

  #advance(length: number): void {
    const end = this.#position + length;
    for (; this.#position < end; this.#position++) if (this.source[this.#position] === '\n') this.line++;
  }

  #find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#position;
    return pattern.exec(this.source);
  }

  #take(pattern: RegExp): string | undefined {
    const text = this.#find(pattern)?.[0];
    this.#advance(text?.length ?? 0);
    return text;
  }

  /** Takes the text before a tag, and the tag's opening. */
  #text(tag: RegExpExecArray, sign: string | undefined, isBlock: boolean): void {
    let text = this.source.slice(this.#position, tag.index);
    if (sign === '-') text = text.trimEnd();
    else if (!sign && isBlock && this.settings.lstrip_blocks) {
      const start = text.lastIndexOf('\n') + 1;
      const startsLine = start > 0 || (this.source[this.#position - 1] ?? '\n') === '\n';
      if (startsLine && !text.slice(start).trim()) text = text.slice(0, start);
    }
    if (text) this.#push('text', text);
    this.#advance(tag.index + tag[0].length - this.#position);
  }

  #trimAfter(sign: string | undefined, isBlock: boolean): void {
    if (sign === '-') this.#take(SPACE);
    else if (!sign && isBlock && this.settings.trim_blocks) this.#take(/\n/y);
  }

  #comment(): void {
    const end = this.#find(new RegExp(`([-+]?)${quoted(this.settings.comment_end_string)}`, 'g'));
    if (!end) syntaxError(`a comment is not closed with "${this.settings.comment_end_string}".`, this.line);
    this.#advance(end.index + end[0].length - this.#position);
    this.#trimAfter(end[1], true);
  }

  /** Takes the inside of a tag and its end, and gives the whitespace sign before that. */
  #tag(end: string | undefined, escapes: boolean): string {
    const { line } = this;
    let open = 0;
    for (;;) {
      this.#take(SPACE);
      const next = this.source[this.#position];
      const sign = next === '-' || next === '+' ? next : '';
      if (end === undefined ? !next : open <= 0 && this.source.startsWith(sign + end, this.#position)) {
        this.#push('close', '');
        this.#advance(sign.length + (end?.length ?? 0));
        return sign;
      }
      if (!next) syntaxError(open > 0 ? 'a bracket is not closed.' : `a tag is not closed with "${end}".`, line);
      if ('([{'.includes(next)) open++;
      if (')]}'.includes(next)) open--;
      this.#word(next, escapes);
    }
  }

  #word(first: string, escapes: boolean): void {
    if (first === '"' || first === "'") {
      const text = (this.#take(STRING) ?? syntaxError('a quote is not closed.', this.line)).slice(1, -1);
      this.#push('string', escapes ? decodeEscapes(text) : text);
      return;
    }
    for (const [type, pattern] of WORDS) {
      const text = this.#take(pattern);
      if (text === undefined) continue;
      this.#push(type, text);
      return;
    }
    syntaxError(`unexpected character ${JSON.stringify(first)}.`, this.line);
  }
}
