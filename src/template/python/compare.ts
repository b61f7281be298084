import { isMap, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, spend, spendText } from '../limits.ts';
import { instantOf } from './dates.ts';
import { type Numeric, numericOf } from './numbers.ts';
import { asText, Duration, iterate, keyOf, keysOf, known, NOTHING, OMIT, typeName } from './values.ts';

/** Numbers, times and durations each lie on a line of their own. */
function magnitude(value: unknown): [line: string, place: Numeric] | undefined {
  if (value instanceof Timestamp) return ['time', instantOf(value)];
  if (value instanceof Duration) return ['duration', value.microseconds];
  const number = numericOf(value);
  return number === undefined ? undefined : ['number', number];
}

function sign<T extends Numeric | string>(a: T, b: T): number {
  if (a < b) return -1;
  return a > b ? 1 : a >= b ? 0 : Number.NaN;
}

function compareMagnitudes(a: unknown, b: unknown): number | undefined {
  const [left, right] = [magnitude(a), magnitude(b)];
  return left && right && left[0] === right[0] ? sign(left[1], right[1]) : undefined;
}

export function equals(a: unknown, b: unknown): boolean {
  spend(1);
  if (typeof a === 'string' && typeof b === 'string') return asText(a) === b;
  if (typeof a === 'number' && typeof b === 'number') return a === b;
  if (a === NOTHING || b === NOTHING) return a === b;
  if (typeName(a) === 'reference' && b === OMIT) return false;
  known(a);
  known(b);
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => equals(item, b[at]));
  if (!isMap(a) || !isMap(b)) return a === b || compareMagnitudes(a, b) === 0;
  const keys = keysOf(a);
  return keys.length === keysOf(b).length && keys.every((key) => Object.hasOwn(b, key) && equals(a[key], b[key]));
}

/** Below, at or above zero as `a` is less than, equal to or more than `b`. */
export function compare(a: unknown, b: unknown): number {
  spend(0.25);
  if (typeof a === 'number' && typeof b === 'number') return sign(a, b);
  if (typeof a === 'string' && typeof b === 'string') return sign(asText(a), b);
  if (Array.isArray(a) && Array.isArray(b)) {
    const at = a.findIndex((item, index) => index >= b.length || !equals(item, b[index]));
    return at < 0 || at >= b.length ? a.length - b.length : compare(a[at], b[at]);
  }
  return compareMagnitudes(a, b) ?? fail(`${typeName(known(a))} and ${typeName(known(b))} cannot be put in order.`);
}

export function contains(container: unknown, member: unknown): boolean {
  if (typeof container === 'string') return asText(container).includes(asText(member));
  if (isMap(container)) return Object.hasOwn(container, keyOf(member));
  // One long list is often sifted by another, and this search is far quicker than the general one.
  const isSimple = typeof member === 'string' ? member.length < 1000 : Number.isSafeInteger(member);
  if (isSimple && Array.isArray(container) && container.every((item) => typeof item === typeof member)) {
    spend(container.length / 64);
    return container.includes(member);
  }
  known(member);
  return iterate(container).some((item) => equals(item, member));
}

/** A text that equal values share, so that sets of any values take linear time. */
export function fingerprint(value: unknown): string {
  spend(2);
  if (typeof value === 'string') {
    spendText(value.length);
    return `${value.length}:${value}`;
  }
  if (Array.isArray(value)) return `[${join(value.map(fingerprint), ',')}]`;
  if (!isMap(value)) return magnitude(known(value))?.join(' ') ?? typeName(value);
  const members = keysOf(value).map((key) => fingerprint(key) + fingerprint(value[key]));
  return `{${join(members.sort(), ',')}}`;
}

/** A stable sort that computes each key once. */
export function sortBy<T>(items: readonly T[], key: (item: T) => unknown, reverse = false): T[] {
  const keys = items.map(key);
  const order = [...items.keys()].sort((a, b) => (reverse ? compare(keys[b], keys[a]) : compare(keys[a], keys[b])));
  return order.map((index) => items[index] as T);
}

export const COMPARISONS: Record<string, (a: unknown, b: unknown) => boolean> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};
