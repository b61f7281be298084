import { type Fields, isMap, own, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { repeat, spendText } from '../limits.ts';
import { memberOf, slice } from './access.ts';
import { momentOf } from './dates.ts';
import { asNumeric, exponentText, fixedText, floatText, type Numeric, numericOf, truncate } from './numbers.ts';
import { strftime } from './strftime.ts';
import { codeEscape, pythonText, replaceEach, repr } from './text.ts';
import { asInteger, asMap, lengthOf, Tuple, typeName, wrongType } from './values.ts';

interface Spec {
  fill: string;
  align: string;
  sign: string;
  alternate: boolean;
  width: number;
  grouping?: string;
  precision: number | undefined;
  type: string;
}

const BASES: Record<string, number> = { b: 2, o: 8, d: 10, n: 10, x: 16, X: 16 };

function pad(text: string, { fill, align, width }: Spec, prefix = ''): string {
  const gap = Math.max(width - prefix.length - lengthOf(text), 0);
  if (align === '=') return prefix + repeat(fill, gap) + text;
  const before = align === '<' ? 0 : align === '^' ? Math.floor(gap / 2) : gap;
  return repeat(fill, before) + prefix + text + repeat(fill, gap - before);
}

function generalText(size: number, { precision = 6, alternate, type }: Spec): string {
  const digits = precision || 1;
  const scientific = exponentText(size, digits - 1);
  const exponent = Number(scientific.split('e')[1]);
  const plain = exponent >= -4 && exponent < (type ? digits : digits - 1);
  const text = plain ? fixedText(size, digits - 1 - exponent) : scientific;
  const short = alternate ? text : text.replace(/\.0*(?=e|$)|(\.\d*[1-9])0+(?=e|$)/, '$1');
  return type || /[.e]/.test(short) ? short : `${short}.0`;
}

function floatDigits(size: number, spec: Spec): string {
  const { type, precision = 6 } = spec;
  if (!/^[eEfFgGn%]?$/.test(type)) fail(`the format "${type}" does not suit a float.`);
  if (!Number.isFinite(size) || (!type && spec.precision === undefined)) return floatText(size);
  if (type === '%') return `${fixedText(size * 100, precision)}%`;
  if (/f/i.test(type)) return fixedText(size, precision);
  return /e/i.test(type) ? exponentText(size, precision) : generalText(size, spec);
}

function group(digits: string, { grouping, type, align, fill, width }: Spec, prefix: string): string {
  if (!grouping) return digits;
  const size = /[boxX]/.test(type) ? 4 : 3;
  return digits.replace(size === 4 ? /^\w+/ : /^\d+/, (whole) => {
    const room = align === '=' && fill === '0' ? width - prefix.length - digits.length + whole.length : 0;
    const padded = repeat('0', room - Math.floor((room - 1) / (size + 1)) - whole.length) + whole;
    const between = (place: number): string => (place && (padded.length - place) % size === 0 ? grouping : '');
    return replaceEach(padded, /./g, (digit) => between(digit.index) + digit[0]);
  });
}

function formatNumber(number: Numeric, spec: Spec): string {
  const negative = number < 0 || Object.is(number, -0);
  const size = negative ? -number : number;
  const base = typeof size === 'bigint' ? own(BASES, spec.type || 'd') : undefined;
  let digits = base ? size.toString(base) : floatDigits(Number(size), spec);
  if (base) digits = repeat('0', (spec.precision ?? 0) - digits.length) + digits;
  const marker = spec.alternate && base && base !== 10 ? `0${spec.type}` : '';
  const prefix = (negative ? '-' : spec.sign.replace('-', '')) + marker;
  return pad(group(/[A-Z]/.test(spec.type) ? digits.toUpperCase() : digits, spec, prefix), spec, prefix);
}

function formatText(text: string, spec: Spec): string {
  return pad(slice(text, 0, spec.precision) as string, spec);
}

function character(value: unknown): string {
  if (typeof value === 'string') return value;
  const code = asInteger(value);
  return code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : fail('no character has that code.');
}

const CONVERSIONS: Record<string, (value: unknown) => string> = {
  s: pythonText,
  r: repr,
  a: (value) => replaceEach(repr(value), /\P{ASCII}/gu, ([found]) => codeEscape(found)),
  c: character,
};

/** Python's `text % values`. */
export function formatPercent(format: string, values: unknown): string {
  const args = values instanceof Tuple ? values : [values];
  let used = 0;
  const take = (): unknown => (used < args.length ? args[used++] : fail('too few values for the format.'));
  const amount = (text: string): number => (text === '*' ? asInteger(take()) : Number(text));
  const result = replaceEach(format, /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs, (match) => {
    const [, key, flags = '', widthText = '', precisionText, type = ''] = match;
    if (type === '%') return '%';
    if (!/[srdiuoxXeEfFgGac]/.test(type)) fail(`"%${type}" is not a format. Write "%%" for a percent sign.`);
    const width = amount(widthText);
    const precision = precisionText === undefined ? undefined : Math.max(amount(precisionText), 0);
    const value = key === undefined ? take() : own(asMap(values), key);
    if (value === undefined) fail(`the format needs the key "${key}".`);
    const align = flags.includes('-') || width < 0 ? '<' : '>';
    const sign = ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
    const spec = { fill: ' ', align, sign, alternate: flags.includes('#'), width: Math.abs(width), precision, type };
    const convert = own(CONVERSIONS, type);
    if (convert) return formatText(convert(value), spec);
    if (align === '>' && flags.includes('0')) Object.assign(spec, { fill: '0', align: '=' });
    if (!/[diu]/.test(type)) return formatNumber(asNumeric(value), spec);
    return formatNumber(truncate(asNumeric(value)), { ...spec, type: 'd' });
  });
  const unused = used < args.length && (values instanceof Tuple || !(isMap(values) || Array.isArray(values)));
  return unused ? fail('too many values for the format.') : result;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)(\d*)([,_]?)(?:\.(\d+))?([a-zA-Z%]?)$/su;

/** Python's `format(value, spec)`. */
export function formatValue(value: unknown, text: string): string {
  if (!text) return pythonText(value);
  if (value instanceof Timestamp) return strftime(text, momentOf(value));
  const [, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] =
    SPEC.exec(text) ?? fail(`"${text}" is not a format.`);
  const number = numericOf(value);
  const spec: Spec = {
    ...{ sign, grouping, type, alternate: Boolean(alternate), width: Number(width) },
    fill: fill ?? (zero || ' '),
    align: align ?? (number === undefined ? '<' : zero ? '=' : '>'),
    precision: precision === undefined ? undefined : Number(precision),
  };
  spendText(spec.width + (spec.precision ?? 0));
  if (number !== undefined) return type === 'c' ? pad(character(value), spec) : formatNumber(number, spec);
  if (typeof value !== 'string') return wrongType(value, 'text or a number to format');
  return /^s?$/.test(type) ? formatText(value, spec) : fail(`the format "${type}" does not suit ${typeName(value)}.`);
}

/** Python's `text.format(...)`. */
export function formatFields(format: string, args: readonly unknown[], named: Fields): string {
  let next = 0;
  const field = (path: string): unknown => {
    const [first = '', ...steps] = path.split(/[.[]/).map((step) => step.replace(/]$/, ''));
    const start = /^\d*$/.test(first) ? args[first ? Number(first) : next++] : own(named, first);
    const value = steps.reduce((found, step) => memberOf(found, /^\d+$/.test(step) ? Number(step) : step), start);
    return value === undefined ? fail(`the format has no value for "{${path}}".`) : value;
  };
  const fill = (text: string): string =>
    replaceEach(text, /\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g, (match) => {
      const [all, path, conversion = '', spec = ''] = match;
      if (path === undefined) return all[1] ?? fail(`the format has a single "${all}". Write it twice to keep it.`);
      const value = field(path);
      return formatValue(own(CONVERSIONS, conversion)?.(value) ?? value, fill(spec));
    });
  return fill(format);
}
