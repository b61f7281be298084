import { isEmpty, isMap, Numeral, own, Timestamp } from '../base/values.ts';
import type { Kind, Target } from '../catalog/index.ts';
import { formOf, viewOf } from './forms.ts';
import type { Values } from './operation.ts';

/** One value that differs, unhidden. A side that does not exist is undefined. */
export interface Difference {
  /** The field, and then the keys that lead into it. */
  path: string[];
  before: unknown;
  after: unknown;
  /** The field refers to another object, so each side is a `Target`. */
  link?: boolean;
}

const isNumber = (value: unknown): value is number | Numeral => typeof value === 'number' || value instanceof Numeral;

/** `1.0` is not `1`. From 1e16 on only the size counts, since the server's database makes integers of such floats. */
function sameNumber(a: number | Numeral, b: number | Numeral): boolean {
  const exact = [a, b].every((one) => one instanceof Numeral && !one.isFloat) || Math.abs(Number(a)) < 1e16;
  const spelling = (value: unknown): string => String(value).replace(/^-0\.0$/, '0.0');
  return exact ? spelling(a) === spelling(b) : Object.is(Number(a), Number(b));
}

/** Deep equality, in which the order of a map's keys does not count. */
export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((member, i) => same(member, b[i]));
  if (isMap(a)) {
    const keys = Object.keys(a);
    return isMap(b) && keys.length === Object.keys(b).length && keys.every((key) => same(a[key], own(b, key)));
  }
  if (isNumber(a)) return isNumber(b) && sameNumber(a, b);
  const simple = (value: unknown): unknown => (value instanceof Timestamp ? value.text : value);
  return simple(a) === simple(b);
}

/** Maps are compared key by key, and lists as a whole. */
function between(path: string[], before: unknown, after: unknown): Difference[] {
  if (same(before, after)) return [];
  const [old, next] = [before ?? {}, after ?? {}];
  const maps = isMap(old) && isMap(next) && before !== null && after !== null;
  if (!maps || (isEmpty(old) && isEmpty(next))) return [{ path, before, after }];
  const keys = new Set([...Object.keys(old), ...Object.keys(next)]);
  return [...keys].flatMap((key) => between([...path, key], own(old, key), own(next, key)));
}

/** How two values of a plain field differ, once the server's own spelling is set aside. */
export function differencesIn(kind: Kind, field: string, stored: unknown, wanted: unknown): Difference[] {
  const [before, after] = [viewOf(kind, field, stored), viewOf(kind, field, wanted)];
  const isUnset = formOf(kind, field).exact ? (value: unknown): boolean => (value ?? null) === null : isEmpty;
  if (isUnset(before) && isUnset(after)) return [];
  return between([field], isUnset(before) ? undefined : before, after);
}

/** Everything that a create or an update changes. */
export function differencesOf(kind: Kind, { before, after, links }: Values): Difference[] {
  return Object.entries(after).flatMap(([field, value]) => {
    if (!links.includes(field)) return differencesIn(kind, field, own(before, field), value);
    const [old, next] = [own(before, field), value].map((target) => (target ?? undefined) as Target | undefined);
    return [{ path: [field], before: old, after: next, link: true }];
  });
}

/** A path as text. A key that could be misread is put in brackets, so `a.b` and `["a.b"]` are different paths. */
export function formatKeys([field = '', ...keys]: readonly string[]): string {
  return field + keys.map((key) => (/^[^.[\]]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`)).join('');
}
