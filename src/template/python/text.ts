import { isMap, own, Timestamp } from '../../base/values.ts';
import { join, spend, spendText } from '../limits.ts';
import { durationText } from './dates.ts';
import { floatText, numericOf } from './numbers.ts';
import { Duration, NOTHING, wrongType } from './values.ts';

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', "'": "\\'" };

/** `\xe9`, `\u20ac` or `\U0001f600`. */
export function codeEscape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).padStart(width, '0')}`;
}

/** `String.replace`, paid for as it goes, since the built-in one gathers every match before anything can stop it. */
export function replaceEach(text: string, pattern: RegExp, replacement: (match: RegExpExecArray) => string): string {
  const parts: string[] = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    spend(4);
    parts.push(text.slice(position, match.index), replacement(match));
    position = match.index + match[0].length;
  }
  return join([...parts, text.slice(position)]);
}

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const special = mark === '"' ? /\\|(?! )[\p{C}\p{Z}]/gu : /[\\']|(?! )[\p{C}\p{Z}]/gu;
  return mark + replaceEach(text, special, ([found]) => own(ESCAPES, found) ?? codeEscape(found)) + mark;
}

/** Python's `repr()`. */
export function repr(value: unknown): string {
  spend(2);
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${join(value.map(repr), ', ')}]`;
  if (!isMap(value)) return value instanceof Timestamp ? quote(value.text) : pythonText(value);
  const members = Object.entries(value).map(([key, member]) => `${quote(key)}: ${repr(member)}`);
  return `{${join(members, ', ')}}`;
}

/** Python's `str()`. */
export function pythonText(value: unknown): string {
  if (typeof value === 'string') {
    spendText(value.length);
    return value;
  }
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null || value === undefined) return 'None';
  if (Array.isArray(value) || isMap(value)) return repr(value);
  if (value instanceof Timestamp) return value.text;
  if (value instanceof Duration) return durationText(value);
  if (value === NOTHING) return '';
  const number = numericOf(value) ?? wrongType(value, 'something that can be written as text');
  return typeof number === 'bigint' ? String(number) : floatText(number);
}
