import { Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, repeat, spendItems } from '../limits.ts';
import { instantOf, shift } from './dates.ts';
import { formatPercent } from './format.ts';
import { asNumeric, checkDigits, divide, fromNumeric, type Numeric, numericOf, round, truncate } from './numbers.ts';
import { pythonText } from './text.ts';
import { Duration, known, typeName } from './values.ts';

function divisor(number: number): number {
  return number || fail('division by zero.');
}

function remainder(a: number, b: number): number {
  const rest = a % divisor(b);
  return rest && rest < 0 !== b < 0 ? rest + b : rest;
}

export function floatPower(a: number, b: number): number {
  return Number.isFinite(a ** b) ? a ** b : fail('the power is too large, or not a real number.');
}

function integerPower(a: bigint, b: bigint): Numeric {
  if (b < 0n) return floatPower(Number(a), Number(b));
  if (a * a > 1n) checkDigits(Math.min(Math.log10(Math.abs(Number(a))), String(a).length) * Number(b));
  return a ** b;
}

type Arithmetic = [integers: (a: bigint, b: bigint) => Numeric, floats: (a: number, b: number) => number];

const ARITHMETIC: Record<string, Arithmetic> = {
  '+': [(a, b) => a + b, (a, b) => a + b],
  '-': [(a, b) => a - b, (a, b) => a - b],
  '*': [(a, b) => a * b, (a, b) => a * b],
  '/': [(a, b) => Number(a) / divisor(Number(b)), (a, b) => a / divisor(b)],
  '//': [(a, b) => divide(a, b)[0], (a, b) => Math.round((a - remainder(a, b)) / b)],
  '%': [(a, b) => divide(a, b)[1], remainder],
  '**': [integerPower, floatPower],
};

function compute(operator: string, a: Numeric, b: Numeric): Numeric {
  const [integers, floats] = ARITHMETIC[operator] as Arithmetic;
  return typeof a === 'bigint' && typeof b === 'bigint' ? integers(a, b) : floats(Number(a), Number(b));
}

function times(sequence: unknown, count: unknown): unknown {
  if (!['int', 'bool'].includes(typeName(count))) return undefined;
  if (typeof sequence === 'string') return sequence && repeat(sequence, Number(count));
  if (!Array.isArray(sequence)) return undefined;
  const length = sequence.length && sequence.length * Math.max(Number(count), 0);
  spendItems(length);
  return Array.from({ length }, (_, index) => sequence[index % sequence.length]);
}

function onSequences(operator: string, a: unknown, b: unknown): unknown {
  if (operator === '*') return times(a, b) ?? times(b, a);
  if (operator === '%' && typeof a === 'string') return formatPercent(a, b);
  if (operator !== '+') return undefined;
  if (typeof a === 'string' && typeof b === 'string') return join([a, b]);
  if (!Array.isArray(a) || !Array.isArray(b)) return undefined;
  // Copying is cheap, and a list that is built an item at a time is copied often.
  spendItems(a.length + b.length, 0.5);
  return a.concat(b);
}

function onTimes(operator: string, a: unknown, b: unknown): unknown {
  if (a instanceof Timestamp && b instanceof Timestamp && operator === '-')
    return new Duration(instantOf(a) - instantOf(b));
  if (b instanceof Duration && a instanceof Timestamp && '+-'.includes(operator)) {
    return shift(a, operator === '+' ? b.microseconds : -b.microseconds);
  }
  if (!(a instanceof Duration)) return b instanceof Duration && operator === '*' ? onTimes(operator, b, a) : undefined;
  if (b instanceof Timestamp) return operator === '+' ? onTimes(operator, b, a) : undefined;
  const both = b instanceof Duration;
  const other = both ? b.microseconds : numericOf(b);
  if (other === undefined || !(both ? ['+', '-', '/', '//', '%'] : ['*', '/', '//']).includes(operator))
    return undefined;
  const result = compute(operator, a.microseconds, other);
  return both && operator.startsWith('/') ? fromNumeric(result) : new Duration(truncate(round(result, 0)));
}

export function operate(operator: string, a: unknown, b: unknown): unknown {
  if (operator === '~') return join([pythonText(a), pythonText(b)]);
  const [left, right] = [numericOf(a), numericOf(b)];
  if (left !== undefined && right !== undefined) return fromNumeric(compute(operator, left, right));
  const result = onSequences(operator, a, b) ?? onTimes(operator, a, b);
  if (result !== undefined) return result;
  const types = [typeName(known(a)), typeName(known(b))];
  const hint = types.includes('str') ? ' Convert one with "| int" or "| string".' : '';
  return fail(`"${operator}" cannot be applied to ${types.join(' and ')}.${hint}`);
}

export function applySign(operator: string, value: unknown): unknown {
  if (value instanceof Duration) return operate('*', value, operator === '-' ? -1 : 1);
  return fromNumeric(operator === '-' ? -asNumeric(value) : asNumeric(value));
}
