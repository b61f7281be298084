import { floatOf, Numeral } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { MAX_DIGITS, overLimit, repeat, spend } from '../limits.ts';
import { typeName, wrongType } from './values.ts';

/** A number to compute with: Python's `int` is a bigint here, and its `float` a number. */
export type Numeric = bigint | number;

export function numericOf(value: unknown): Numeric | undefined {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === 'boolean') return BigInt(value);
  if (!(value instanceof Numeral)) return undefined;
  spend(value.text.length);
  return typeName(value) === 'int' ? BigInt(value.text) : value.valueOf();
}

export function asNumeric(value: unknown): Numeric {
  return numericOf(value) ?? wrongType(value, 'a number');
}

export function asFloat(value: unknown): number {
  return Number(asNumeric(value));
}

export function checkDigits(count: number): void {
  if (count > MAX_DIGITS) overLimit('a number', MAX_DIGITS, 'digits');
}

/** A computed number as a template holds it. */
export function fromNumeric(number: Numeric): number | Numeral {
  if (typeof number === 'number') return floatOf(number);
  if (Number.isSafeInteger(Number(number))) return Number(number);
  const text = String(number);
  checkDigits(text.length);
  spend(text.length);
  return new Numeral(text);
}

/** A number as Jinja, or JSON, spells it. */
export function readNumber(text: string): number | Numeral {
  checkDigits(text.length);
  const plain = text.replaceAll('_', '');
  return fromNumeric(/^(-?\d+$|0[box])/i.test(plain) ? BigInt(plain) : Number(plain));
}

/** Python's `float()` of a text. */
export function parseDecimal(text: string): number | undefined {
  const plain = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[-+]?(inf|infinity|nan)$/i.test(plain)) return Number(plain.replace(/inf.*/i, 'Infinity'));
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : undefined;
}

/** Python's `int()` of a text. Base 0 goes by the prefix. */
export function parseInteger(text: string, base: number): bigint | undefined {
  const [, sign, body = ''] = /^([-+]?)(\w+)$/.exec(text.trim().toLowerCase()) ?? [];
  const prefixed = { '0b': 2, '0o': 8, '0x': 16 }[body.slice(0, 2)];
  const radix = base || (prefixed ?? 10);
  const digits = prefixed === radix ? body.slice(2).replace(/^_/, '') : body;
  if (!digits || digits.length > MAX_DIGITS || /^_|__|_$/.test(digits)) return undefined;
  const values = [...digits.replaceAll('_', '')].map((digit) => Number.parseInt(digit, radix));
  if (values.some(Number.isNaN)) return undefined;
  spend(values.length);
  return values.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n) * (sign === '-' ? -1n : 1n);
}

export function padExponent(text: string): string {
  return text.replace(/e([-+])(\d)$/, 'e$10$2');
}

/** Python's `repr()` of a float. */
export function floatText(number: number): string {
  if (!Number.isFinite(number)) return String(number).toLowerCase().replace('infinity', 'inf');
  const size = Math.abs(number);
  if (size >= 1e16 || (size && size < 1e-4)) return padExponent(number.toExponential());
  return `${Object.is(number, -0) ? '-' : ''}${number}${Number.isInteger(number) ? '.0' : ''}`;
}

/** JavaScript rounds an exact half up, and writes 100 digits at most; Python rounds it to the even digit. */
function halfToEven(write: (digits: number) => string, digits: number): string {
  if (digits >= 100) return write(100).replace(/(?=e|$)/, repeat('0', digits - 100));
  const [, kept = '', exponent = ''] = new RegExp(`^(\\d+\\.\\d{${digits}})50*(e.*)?$`).exec(write(100)) ?? [];
  return /[02468]\.?$/.test(kept) ? kept.replace(/\.$/, '') + exponent : write(digits);
}

/** A finite number that is not negative, with so many digits after the point. */
export function fixedText(size: number, digits: number): string {
  if (size >= 1e21) return `${BigInt(size)}${digits ? '.' : ''}${repeat('0', digits)}`;
  return halfToEven((count) => size.toFixed(count), digits);
}

export function exponentText(size: number, digits: number): string {
  return padExponent(halfToEven((count) => size.toExponential(count), digits));
}

/** Python's `round()`. */
export function round(number: Numeric, digits: number): Numeric {
  if (typeof number === 'number') {
    if (!Number.isFinite(number) || digits > 100) return number;
    if (digits < 0) return Number(round(number / 10 ** -digits, 0)) * 10 ** -digits;
    return Math.sign(number) * Number(fixedText(Math.abs(number), digits));
  }
  if (digits >= 0) return number;
  checkDigits(-digits);
  const unit = 10n ** BigInt(-digits);
  const [whole, rest] = divide(number, unit);
  return (whole + (rest * 2n > unit || (rest * 2n === unit && whole % 2n) ? 1n : 0n)) * unit;
}

/** Python's `divmod()`, which rounds down. */
export function divide(a: bigint, b: bigint): [bigint, bigint] {
  if (!b) fail('division by zero.');
  const rest = ((a % b) + b) % b;
  return [(a - rest) / b, rest];
}

export function truncate(number: Numeric): bigint {
  if (typeof number === 'bigint') return number;
  return Number.isFinite(number) ? BigInt(Math.trunc(number)) : fail(`${floatText(number)} is not an integer.`);
}
