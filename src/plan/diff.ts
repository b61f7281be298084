import { Deferred } from '../base/references.ts';
import { HIDDEN } from '../base/secrets.ts';
import { isEmpty, isMap, leavesOf, mapValues, Numeral, own, Timestamp } from '../base/values.ts';
import { type FieldChange, isPending } from './change.ts';

/** How the server writes a secret that it will not give back. */
export const MASK = '$encrypted$';

const SECRET_KEY = /(^|[_-])(pass(word|wd|phrase)?|pwd|secret|token|(api)?key(_data|_unlock)?|authorization|cookie)$/i;

const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;

/** Texts that a diff must not show, each with what to show instead. */
export type Concealed = ReadonlyMap<string, string>;

/** True for text under a key that is named like a secret, unless it is only a template's placeholder. */
export function looksSecret(key: string, value: unknown): boolean {
  const text = typeof value === 'string' || typeof value === 'number' || value instanceof Numeral ? String(value) : '';
  return SECRET_KEY.test(key) && text !== '' && !/^\{\{[^}]*\}\}$/.test(text);
}

export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((member, i) => same(member, b[i]));
  if (isMap(a)) {
    const keys = Object.keys(a);
    return isMap(b) && keys.length === Object.keys(b).length && keys.every((key) => same(a[key], own(b, key)));
  }
  if (a instanceof Numeral && b instanceof Numeral) return a.text === b.text;
  const simple = (value: unknown): unknown =>
    value instanceof Numeral || value instanceof Timestamp ? value.toJSON() : value;
  return simple(a) === simple(b);
}

function shown(key: string, value: unknown, concealed: Concealed): unknown {
  if (value instanceof Deferred) throw value.error;
  if (Array.isArray(value)) return value.map((member) => shown(key, member, concealed));
  if (isMap(value)) return mapValues(value, (member, name) => shown(name, member, concealed));
  const label = isEmpty(value) ? undefined : concealed.get(String(value));
  if (label || value === MASK || looksSecret(key, value)) return label ?? HIDDEN;
  return typeof value === 'string' ? value.replace(URL_PASSWORD, `$1${HIDDEN}@`) : value;
}

/** The differences down to single keys. Lists are compared whole. */
export function diffValues(path: string, before: unknown, after: unknown, concealed: Concealed): FieldChange[] {
  if (same(before, after)) return [];
  const [old, next] = [before ?? {}, after ?? {}];
  if (isMap(old) && isMap(next) && before !== null && after !== null && !(isEmpty(old) && isEmpty(next))) {
    const keys = new Set([...Object.keys(old), ...Object.keys(next)]);
    return [...keys].flatMap((key) => diffValues(`${path}.${key}`, own(old, key), own(next, key), concealed));
  }
  const key = path.slice(path.lastIndexOf('.') + 1);
  // What a concealed value replaces is the old secret.
  const replacesSecret = leavesOf(after).some((leaf) => !isEmpty(leaf) && concealed.has(String(leaf)));
  const change: FieldChange = { path };
  if (before !== undefined) change.before = replacesSecret && !isEmpty(before) ? HIDDEN : shown(key, before, concealed);
  if (after !== undefined) change.after = shown(key, after, concealed);
  if (before === MASK && !isEmpty(after)) {
    change.after = concealed.get(String(after)) ?? HIDDEN;
    change.note = 'a stored secret cannot be compared; update_secrets: false keeps it';
  }
  if (isPending(after) && /(^|_)id$/.test(key)) change.after = '(known after apply)';
  return [change];
}
