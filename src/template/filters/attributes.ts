import { spend } from '../limits.ts';
import { memberOf } from '../python/access.ts';
import { asText, isTruthy, keyOf, Undefined } from '../python/values.ts';

export type Getter = (item: unknown) => unknown;

/** Follows keys and indexes. A missing one gives an undefined value. */
export function follow(start: unknown, keys: readonly unknown[]): unknown {
  spend(keys.length);
  return keys.reduce((value, key) => {
    const member = value instanceof Undefined ? value : memberOf(value, key);
    return member === undefined ? new Undefined(() => `an item has no "${keys.map(keyOf).join('.')}".`) : member;
  }, start);
}

/** Reads what an `attribute` argument names: a key, an index, or several with dots between. */
export function getter(attribute: unknown = null, fallback: unknown = null): Getter {
  if (attribute === null) return (item) => item;
  const steps = typeof attribute === 'string' ? asText(attribute).split('.', 1000) : undefined;
  const keys = steps?.map((step) => (/^\d+$/.test(step) ? Number(step) : step)) ?? [attribute];
  return (item) => {
    const value = follow(item, keys);
    return fallback !== null && value instanceof Undefined ? fallback : value;
  };
}

/** The same for comparing, which in Jinja ignores letter case unless told otherwise. */
export function comparisonKey(caseSensitive: unknown, attribute?: unknown, fallback?: unknown): Getter {
  const get = getter(attribute, fallback);
  if (isTruthy(caseSensitive)) return get;
  return (item) => {
    const value = get(item);
    return typeof value === 'string' ? asText(value).toLowerCase() : value;
  };
}
