import { randomUUID } from 'node:crypto';
import { type Fields, floatOf, integerOf, isMap, mapLeaves, Numeral } from './values.ts';

/** `JSON.parse` and `JSON.stringify` cannot keep a number's spelling, so it passes through them as text with this prefix. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

/** Most texts have nothing that looks like a long integer or a whole float, and need no second look. */
const SUSPECT = /[:,[]\s*-?(?:\d{16}|\d+\.0+[\s,\]}]|\d[\d.]*[eE][-+]?\d+[\s,\]}]|NaN|Infinity)/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|-?Infinity|NaN/g;

function numberOf(token: string): number | Numeral {
  return /^-?\d+$/.test(token) ? integerOf(BigInt(token)) : floatOf(Number(token));
}

function unmarked(_: string, value: unknown): unknown {
  return typeof value === 'string' && value.startsWith(MARK) ? numberOf(value.slice(MARK.length)) : value;
}

function parseExactly(text: string): unknown {
  const marked = text.replace(TOKEN, (token) => (/^("|-?\d{1,15}$)/.test(token) ? token : `"${MARK}${token}"`));
  return marked.length === text.length ? JSON.parse(text) : JSON.parse(marked, unmarked);
}

function parse(text: string, exactly: boolean): unknown {
  try {
    return exactly ? parseExactly(text) : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value that JSON text holds, with its numbers as Python reads them. It is undefined if the text is not JSON. */
export function readJson(text: string): unknown {
  return parse(text, SUSPECT.test(text));
}

/** Makes plain numbers of the server's own measurements, such as a job's `elapsed: 3.0`, since programs compute with them. */
function plainMeasurements(row: Fields): void {
  const plain = (value: unknown): unknown => (value instanceof Numeral && value.isFloat ? value.valueOf() : value);
  for (const [field, value] of Object.entries(row))
    row[field] = field === 'summary_fields' ? mapLeaves(value, plain) : plain(value);
}

/** The value that a reply of the server holds, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  if (!SUSPECT.test(text)) return parse(text, false);
  const body = parse(text, true);
  const rows = isMap(body) && Array.isArray(body.results) ? body.results : [body];
  for (const row of rows) if (isMap(row) && 'summary_fields' in row) plainMeasurements(row);
  return body;
}

/** As `JSON.stringify`, but each `Numeral` keeps its spelling. */
export function writeJson(value: unknown, indent?: number): string {
  function marking(this: Fields, key: string, member: unknown): unknown {
    const original = this[key];
    return original instanceof Numeral ? MARK + original.text : member;
  }
  return JSON.stringify(value ?? null, marking, indent).replace(MARKED, '$1');
}
