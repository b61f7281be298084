import { type Fields, isEmpty, isMap, Numeral, own, trimmed } from '../../base/values.ts';
import { refuseAny } from './replies.ts';
import type { Field, Store } from './schema.ts';

const MAX_INTEGER = 2 ** 31 - 1;

class Mistake {
  constructor(readonly message: string) {}
}

const isScalar = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'number' || value instanceof Numeral;

export function toBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'object') return undefined;
  if (/^(true|t|yes|y|on|1)$/i.test(String(value))) return true;
  return /^(false|f|no|n|off|0)$/i.test(String(value)) ? false : undefined;
}

export function toInteger(value: unknown): number | undefined {
  return isScalar(value) && /^\s*[-+]?\d+(\.0*)?\s*$/.test(String(value)) ? Number(value) : undefined;
}

const CONVERTERS: Record<Field['kind'], (value: unknown, field: Field, store: Store) => unknown> = {
  string(value, { max = Infinity }) {
    if (!isScalar(value)) return new Mistake('Must be text.');
    const text = trimmed(String(value));
    return text.length > max ? new Mistake(`Must be at most ${max} characters long.`) : text;
  },
  integer(value, { min = -MAX_INTEGER - 1, max = MAX_INTEGER }) {
    const number = toInteger(value);
    if (number === undefined) return new Mistake('Must be a whole number.');
    return number < min || number > max ? new Mistake(`Must be between ${min} and ${max}.`) : number;
  },
  boolean: (value) => toBoolean(value) ?? new Mistake('Must be true or false.'),
  id(value, { table = '' }, store) {
    if (value === '') return null;
    return store.get(table, toInteger(value))?.id ?? new Mistake(`${JSON.stringify(value)} is not an id in ${table}.`);
  },
  json: (value) => value,
};

function convert(store: Store, field: Field, sent: unknown): unknown {
  if (sent !== null) return CONVERTERS[field.kind](sent, field, store);
  if (field.initial === null || field.nullable || field.required) return null;
  if (field.kind === 'string') return '';
  return field.kind === 'boolean' ? false : new Mistake('Must not be null.');
}

function decodeField(store: Store, field: Field, sent: unknown): unknown {
  const value = convert(store, field, sent);
  if (value instanceof Mistake) return value;
  if (field.required && isEmpty(value)) return new Mistake('Must not be blank.');
  if (value === null) return value;
  if (field.choices && !field.choices.includes(value)) {
    return new Mistake(`${JSON.stringify(value)} is not one of ${JSON.stringify(field.choices)}.`);
  }
  const problem = value === '' && field.kind === 'string' ? undefined : field.check?.(value, store);
  return problem ? new Mistake(problem) : value;
}

/** The writable fields of a body, converted as AWX does. Unless `partial`, those left out get their defaults. */
export function decode(store: Store, fields: Record<string, Field>, body: Fields, partial = false): Fields {
  const values: Fields = {};
  const errors: Fields = {};
  for (const [name, field] of Object.entries(fields)) {
    const sent = own(body, name);
    if (field.readOnly || (sent === undefined && partial)) continue;
    const absent = field.required ? new Mistake('Must be given.') : field.initial;
    const value = sent === undefined ? absent : decodeField(store, field, sent);
    if (value instanceof Mistake) errors[name] = [value.message];
    else values[name] = value;
  }
  refuseAny(errors);
  return values;
}

export const mustBeMap = (value: unknown): string | undefined => (isMap(value) ? undefined : 'Must be an object.');
export const mustBeList = (value: unknown): string | undefined =>
  Array.isArray(value) ? undefined : 'Must be a list.';

export function matching(pattern: RegExp, message: string): NonNullable<Field['check']> {
  return (value) => (pattern.test(String(value)) ? undefined : message);
}

export function idsIn(table: string): NonNullable<Field['check']> {
  return (value, store) => {
    if (!Array.isArray(value)) return 'Must be a list of ids.';
    const unknown = value.filter((id) => !store.get(table, toInteger(id)));
    return unknown.length ? `${JSON.stringify(unknown)} are not ids in ${table}.` : undefined;
  };
}
