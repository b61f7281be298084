import { randomUUID } from 'node:crypto';
import { type Fields, floatOf, integerOf, isMap, mapLeaves, Numeral } from './values.ts';

/** `JSON.parse` and `JSON.stringify` cannot keep a number's spelling, so it passes through them as text with this prefix. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

/** A long integer, a float that may be whole, or one of Python's words for a float. It may also match inside a text. */
const SUSPECT =
  /[:,[]\s*(-?(?:[1-9]\d{15,}(?:\.\d+)?|(?:0|[1-9]\d*)(?:\.0+|(?:\.\d+)?[eE][-+]?\d+)|Infinity)|NaN)(?=\s*[,\]}])/g;

function numberOf(token: string): number | Numeral {
  return /^-?\d+$/.test(token) ? integerOf(BigInt(token)) : floatOf(Number(token));
}

/** Puts each suspect number that is not inside a text between quotes, with the mark. */
function marked(text: string): string {
  let [position, inText] = [0, false];
  return text.replace(SUSPECT, (match, token: string, offset: number) => {
    for (; position < offset; position++) {
      if (text[position] === '"') inText = !inText;
      else if (text[position] === '\\') position++;
    }
    return inText ? match : `${match[0]}"${MARK}${token}"`;
  });
}

/** Replaces the marked numbers in place, which is several times faster than a reviver of `JSON.parse`. */
function unmark(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(MARK) ? numberOf(value.slice(MARK.length)) : value;
  if (typeof value === 'object' && value !== null)
    for (const key of Object.keys(value)) (value as Fields)[key] = unmark((value as Fields)[key]);
  return value;
}

/** `adjust` is given the value only if it has numbers that were marked. */
function parse(text: string, adjust?: (value: unknown) => void): unknown {
  const safe = marked(text);
  try {
    if (safe.length === text.length) return JSON.parse(text);
    const value = unmark(JSON.parse(safe));
    adjust?.(value);
    return value;
  } catch {
    return undefined;
  }
}

/** The value that JSON text holds, with its numbers as Python reads them. It is undefined if the text is not JSON. */
export function readJson(text: string): unknown {
  return parse(text);
}

/** Makes plain numbers of the server's own measurements, such as a job's `elapsed: 3.0`, since programs compute with them. */
function plainMeasurements(row: Fields): void {
  const plain = (value: unknown): unknown => (value instanceof Numeral && value.isFloat ? value.valueOf() : value);
  for (const [field, value] of Object.entries(row))
    row[field] = field === 'summary_fields' ? mapLeaves(value, plain) : plain(value);
}

/** The value that a reply of the server holds, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  return parse(text, (body) => {
    const rows = isMap(body) && Array.isArray(body.results) ? body.results : [body];
    for (const row of rows) if (isMap(row) && 'summary_fields' in row) plainMeasurements(row);
  });
}

/** As `JSON.stringify`, but each `Numeral` keeps its spelling. */
export function writeJson(value: unknown, indent?: number): string {
  function marking(this: Fields, key: string, member: unknown): unknown {
    const original = this[key];
    return original instanceof Numeral ? MARK + original.text : member;
  }
  return JSON.stringify(value ?? null, marking, indent).replace(MARKED, '$1');
}
