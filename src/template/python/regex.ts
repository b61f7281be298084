import { messageOf } from '../../base/errors.ts';
import { own } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { overLimit, spend } from '../limits.ts';

const MAX_PATTERN = 100_000;
const WORD = '\\p{L}\\p{N}_';
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const PIECE =
  /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.)?|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?(?:#[^)]*\)|P<\w+>|P=\w+\)|[aiLmsux]*(?:-[imsx]+)?[:)]|<?[=!]|.?)|(?:[*+?]|\{\d+\}|\{\d*,\d*\})[?+]?|./suy;
const CLASS_PIECE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|.)|./gsu;

export interface Translation {
  source: string;
  ignoreCase: boolean;
  /** The number of each named group. */
  names: Map<string, number>;
  groups: number;
}

export function badPattern(reason: string): never {
  return fail(`the regular expression is not valid: ${reason}.`);
}

function unsupported(feature: string): never {
  return fail(`${feature} is not supported in a regular expression.`);
}

/** The one character that a piece such as `a`, `\.`, `\n` or `\x41` stands for. */
export function characterOf(piece: string): string {
  if (!piece.startsWith('\\')) return piece;
  const body = piece.slice(1);
  const code = /^[0-7]+$/.test(body)
    ? Number.parseInt(body, 8)
    : /^[xuU]./.test(body)
      ? Number(`0x${body.slice(1)}`)
      : -1;
  if (code >= 0 && code <= 0x10ffff) return String.fromCodePoint(code);
  return own(CONTROLS, body) ?? (/^[^a-zA-Z\d]/.test(body) ? body : badPattern(`bad escape ${piece}`));
}

function literal(piece: string): string {
  const character = characterOf(piece);
  return /[a-zA-Z]/.test(character) ? character : `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Python's classes know Unicode unless told `(?a)`. */
function category(piece: string, flags: string): string | undefined {
  const ascii = flags.includes('a');
  const members = { d: ascii ? '0-9' : '\\p{Nd}', w: ascii ? '\\w' : WORD, s: ascii ? ' \\t-\\r' : '\\s' };
  const set = piece.length === 2 && piece[0] === '\\' ? own(members, piece.slice(1).toLowerCase()) : undefined;
  return set && `[${/[A-Z]/.test(piece) ? '^' : ''}${set}]`;
}

function characterClass(piece: string, flags: string): string {
  const negated = piece[1] === '^';
  const members = piece.slice(negated ? 2 : 1, -1).match(CLASS_PIECE) ?? badPattern('a "[" is not closed');
  let set = '';
  const complements: string[] = [];
  for (let index = 0; index < members.length; index++) {
    const [member = '', dash, last] = members.slice(index, index + 3);
    const known = category(member, flags);
    if (known?.[1] === '^') complements.push(known);
    else if (known) set += known.slice(1, -1);
    else if (dash === '-' && last) {
      set += `${literal(member)}-${literal(last)}`;
      index += 2;
    } else set += literal(member);
  }
  if (!complements.length) return `[${negated ? '^' : ''}${set}]`;
  const any = [`[${set}]`, ...complements].join('|');
  return negated ? `(?:(?!${any})[^])` : `(?:${any})`;
}

function atom(piece: string, flags: string): string {
  const word = category('\\w', flags);
  const lines = flags.includes('m');
  const anchors: Record<string, string> = {
    '.': flags.includes('s') ? '[^]' : '[^\\n]',
    '^': lines ? '(?<=^|\\n)' : '^',
    $: lines ? '(?=\\n|$)' : '(?=\\n?$)',
    '|': '|',
    '\\A': '^',
    '\\Z': '$',
    '\\z': '$',
    '\\b': `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`,
    '\\B': `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`,
  };
  if (piece === '[') badPattern('a "[" is not closed');
  if (piece[0] === '[') return characterClass(piece, flags);
  if (/^\\[1-9]\d?$/.test(piece)) return `(?:${piece})`;
  if (!/^([*+?]|\{.)/.test(piece)) return own(anchors, piece) ?? category(piece, flags) ?? literal(piece);
  return /.\+$/.test(piece) ? unsupported('a possessive quantifier') : piece.replace('{,', '{0,');
}

/** Python's syntax as that of a JavaScript expression with the `u` flag. `flags` are Python's letters. */
export function translate(pattern: string, flags: string): Translation {
  if (pattern.length > MAX_PATTERN) overLimit('a regular expression', MAX_PATTERN, 'characters');
  spend(pattern.length * 4);
  const result: Translation = { source: '', ignoreCase: flags.includes('i'), names: new Map(), groups: 0 };
  const outer: string[] = [];
  let current = flags;
  const open = (piece: string): string => {
    const name = piece.slice(4, -1);
    if (piece.startsWith('(?#') && piece.endsWith(')')) return '';
    if (piece.startsWith('(?P=')) return `(?:\\${result.names.get(name) ?? badPattern(`no group is named "${name}"`)})`;
    const [, on = '', off = '', end] = /^\(\?([a-zL]*)-?([a-z]*)([:)])$/.exec(piece) ?? [];
    if (end !== ')') outer.push(current);
    current = [...current, ...on].filter((flag) => !off.includes(flag)).join('');
    if (end === ')') result.ignoreCase = current.includes('i');
    if (current.includes('i') !== result.ignoreCase) unsupported('ignoring case in only a part');
    if (end) return end === ':' ? '(?:' : '';
    if (/^\(\?<?[=!]$/.test(piece)) return piece;
    if (piece === '(?>' || piece === '(?(') unsupported(piece === '(?>' ? 'an atomic group' : 'a conditional group');
    if (piece.startsWith('(?P<')) result.names.set(name, result.groups + 1);
    else if (piece !== '(') badPattern(`unknown extension ${piece}`);
    result.groups++;
    return '(';
  };
  for (let position = 0; position < pattern.length; ) {
    PIECE.lastIndex = position;
    const piece = PIECE.exec(pattern)?.[0] ?? '';
    position += piece.length;
    if (current.includes('x') && piece === '#') position = pattern.indexOf('\n', position) + 1 || pattern.length;
    else if (piece[0] === '(') result.source += open(piece);
    else if (piece === ')') {
      current = outer.pop() ?? badPattern('a ")" closes nothing');
      result.source += piece;
    } else if (piece.trim() || !current.includes('x')) result.source += atom(piece, current);
  }
  return result;
}

/** JavaScript's own complaint, less the translated source, which the user did not write. */
export function explainSyntax(error: unknown): never {
  if ((error as Error).name !== 'SyntaxError') throw error;
  return badPattern(messageOf(error).split(': ').at(-1)?.toLowerCase() ?? '');
}
