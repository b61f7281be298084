import { fail } from '../errors.ts';
import { momentSince1970 } from '../python/dates.ts';
import {
  asFloat,
  asNumeric,
  fixedText,
  fromNumeric,
  numericOf,
  parseDecimal,
  parseInteger,
  round,
  truncate,
} from '../python/numbers.ts';
import { floatPower } from '../python/operators.ts';
import { type Builtins, choice, define } from '../python/signature.ts';
import { strftime, strptime } from '../python/strftime.ts';
import { pythonText } from '../python/text.ts';
import { asInteger, asText, Duration, isTruthy, wrongType } from '../python/values.ts';

const SIZE_LETTERS = 'BKMGTPEZY';
const SIZE_WORDS = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zetta', 'yotta'];

function floatOf(value: unknown): number | undefined {
  if (typeof value === 'string') return parseDecimal(asText(value));
  return numericOf(value) === undefined ? undefined : asFloat(value);
}

function toInteger(value: unknown, fallback: unknown = 0, base: unknown = 10): unknown {
  const exact = typeof value === 'string' ? parseInteger(asText(value), asInteger(base)) : numericOf(value);
  const number = exact ?? floatOf(value);
  return typeof number === 'bigint' || Number.isFinite(number) ? fromNumeric(truncate(number ?? 0)) : fallback;
}

function logarithm(value: unknown, base: unknown = Math.E): unknown {
  const result = base === 10 ? Math.log10(asFloat(value)) : Math.log(asFloat(value)) / Math.log(asFloat(base));
  return Number.isFinite(result) ? fromNumeric(result) : fail('there is no such logarithm.');
}

function finite(value: unknown): number {
  const number = floatOf(value) ?? wrongType(value, 'a number');
  return Number.isFinite(number) ? number : fail('the number is not finite.');
}

function decimals(number: number, digits: number): string {
  return (number < 0 ? '-' : '') + fixedText(Math.abs(number), digits);
}

/** How many times `base` goes into a size, as an index into the size letters. */
function scaleOf(size: number, base: number): number {
  return Math.max(
    [...SIZE_LETTERS].findLastIndex((_, power) => size >= base ** power),
    0,
  );
}

function humanReadable(value: unknown, isBits: unknown, unit: unknown = null): string {
  const size = finite(value);
  const power =
    unit === null ? scaleOf(size, 1024) : Math.max([...SIZE_LETTERS].indexOf(asText(unit).toUpperCase()), 0);
  const name = isTruthy(isBits) ? 'bits' : 'Bytes';
  return `${decimals(size / 1024 ** power, 2)} ${power ? `${SIZE_LETTERS[power]}${name[0]}` : name}`;
}

function humanToBytes(value: unknown, defaultUnit: unknown, isBits: unknown): unknown {
  const [, amount, written] =
    /^(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)?$/i.exec(pythonText(value).trim()) ?? fail('the size cannot be read.');
  const unit = written ?? asText(defaultUnit ?? 'B');
  const power = SIZE_LETTERS.indexOf(unit.charAt(0).toUpperCase());
  const [letter, word] = isTruthy(isBits) ? ['b', 'bit'] : ['B', 'byte'];
  const spelt =
    unit.length === 1 || unit.slice(1) === letter || unit.toLowerCase().replace(/s$/, '') === SIZE_WORDS[power] + word;
  if (power < 0 || !spelt) fail(`"${unit}" is not a unit of ${word}s.`);
  return fromNumeric(truncate(round(Number(amount) * 1024 ** power, 0)));
}

function fileSize(value: unknown, binary: unknown): string {
  const size = finite(value);
  const base = isTruthy(binary) ? 1024 : 1000;
  const power = scaleOf(size, base);
  if (!power) return size === 1 ? '1 Byte' : `${Math.trunc(size)} Bytes`;
  const prefix = base === 1024 ? `${SIZE_LETTERS[power]}i` : SIZE_LETTERS[power]?.replace('K', 'k');
  return `${decimals(size / base ** power, 1)} ${prefix}B`;
}

/** Numbers, sizes and times. */
export const NUMBER_FILTERS: Builtins = {
  abs: define('value', (value) => {
    const number = value instanceof Duration ? value.microseconds : asNumeric(value);
    const size = typeof number === 'number' ? Math.abs(number) : number < 0n ? -number : number;
    return value instanceof Duration ? new Duration(BigInt(size)) : fromNumeric(size);
  }),
  filesizeformat: define('value binary?', fileSize),
  float: define('value default?', (value, fallback = fromNumeric(0)) => {
    const number = floatOf(value);
    return number === undefined ? fallback : fromNumeric(number);
  }),
  human_readable: define('size isbits? unit?', humanReadable),
  human_to_bytes: define('size default_unit? isbits?', humanToBytes),
  int: define('value default? base?', toInteger),
  log: define('x base?', logarithm),
  pow: define('x y', (x, y) => fromNumeric(floatPower(asFloat(x), asFloat(y)))),
  root: define('x base?', (x, base = 2) => fromNumeric(floatPower(asFloat(x), 1 / finite(base)))),
  round: define('value precision? method?', (value, precision = 0, method = 'common') => {
    const way = choice(method, 'the method', ['common', 'ceil', 'floor']);
    const scale = 10 ** asInteger(precision);
    return fromNumeric(
      way === 'common' ? round(asNumeric(value), asInteger(precision)) : Math[way](asFloat(value) * scale) / scale + 0,
    );
  }),
  strftime: define('string_format second? utc?', (format, seconds, utc) =>
    strftime(asText(format), momentSince1970(finite(seconds ?? Date.now() / 1000), isTruthy(utc))),
  ),
  to_datetime: define('string format?', (text, format = '%Y-%m-%d %H:%M:%S') => strptime(asText(text), asText(format))),
};
