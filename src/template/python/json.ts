import { isMap, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, repeat, spend } from '../limits.ts';
import { isoText } from './dates.ts';
import { readNumber } from './numbers.ts';
import { toPlain } from './plain.ts';
import { pythonText, replaceEach } from './text.ts';
import { OMIT } from './values.ts';

export interface JsonStyle {
  indent: string | null;
  separators: readonly string[];
  sortKeys: boolean;
  /** The characters to write as `\u0000`. */
  escaped: RegExp | undefined;
}

const SPECIAL: Record<string, string> = { inf: 'Infinity', '-inf': '-Infinity', nan: 'NaN', None: 'null' };

/** Python's `json.dumps`. */
export function writeJson(root: unknown, { indent, separators: [comma, colon], sortKeys, escaped }: JsonStyle): string {
  const quote = (text: string): string => {
    const json = JSON.stringify(text);
    return escaped
      ? replaceEach(json, escaped, ([unit]) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      : json;
  };
  const wrap = (brackets: string, members: string[], depth: number): string => {
    const line = (level: number): string => (indent === null ? '' : `\n${repeat(indent, level)}`);
    if (!members.length) return brackets;
    return brackets[0] + line(depth + 1) + join(members, comma + line(depth + 1)) + line(depth) + brackets[1];
  };
  const write = (value: unknown, depth: number): string => {
    if (typeof value === 'string') return quote(value);
    if (value instanceof Timestamp) return quote(isoText(value));
    if (Array.isArray(value))
      return wrap(
        '[]',
        value.map((member) => write(member, depth + 1)),
        depth,
      );
    if (!isMap(value)) return SPECIAL[pythonText(value)] ?? pythonText(value).toLowerCase();
    const keys = sortKeys ? Object.keys(value).sort() : Object.keys(value);
    return wrap(
      '{}',
      keys.map((key) => quote(key) + colon + write(value[key], depth + 1)),
      depth,
    );
  };
  return write(toPlain(root), 0);
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|-?Infinity|NaN|[[{]/g;

/** Python's `json.loads`, which keeps `1.0` a float and a long integer exact. */
export function readJson(text: string): unknown {
  let marked = false;
  // `JSON.parse` does not show how a number was spelt, so the ones it would spoil go through it as text.
  const safe = replaceEach(text, TOKEN, ([token]) => {
    if (/^["[{]/.test(token) || /^-?\d{1,15}$/.test(token)) return token;
    marked = true;
    spend(8);
    return `["${OMIT}","${token}"]`;
  });
  const revive = (_: string, value: unknown): unknown =>
    Array.isArray(value) && value[0] === OMIT ? readNumber(value[1]) : value;
  try {
    return JSON.parse(safe, marked ? revive : undefined);
  } catch (error) {
    // The parser's own message quotes the text, which may be a secret.
    if ((error as Error).name === 'SyntaxError') fail('the text is not valid JSON.');
    throw error;
  }
}
