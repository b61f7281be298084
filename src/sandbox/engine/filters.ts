import { own } from '../../base/values.ts';
import { toBoolean, toInteger } from './decode.ts';
import { resolvePath } from './paths.ts';
import { notSimulated, refuse } from './replies.ts';
import type { Field, Row, Store } from './schema.ts';

export interface Condition {
  test: (row: Row) => boolean;
  /** A superset of the matching rows, when indexes can give one. */
  candidates?: ReadonlySet<Row> | undefined;
}

type Lookup = (stored: unknown, wanted: unknown) => boolean;

const NOT_FILTERS = 'page page_size format order order_by count_disabled no_truncate limit validate'.split(' ');
const SEARCHED = ['name', 'description', 'username', 'first_name', 'last_name', 'email', 'hostname'];

/** Nulls come last. */
export function compare(a: unknown, b: unknown): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  if (typeof a === 'number') return a - Number(b);
  return String(a) < String(b) ? -1 : Number(String(a) > String(b));
}

const TEXT_LOOKUPS: Record<string, (stored: string, wanted: string) => boolean> = {
  exact: (stored, wanted) => stored === wanted,
  contains: (stored, wanted) => stored.includes(wanted),
  startswith: (stored, wanted) => stored.startsWith(wanted),
  endswith: (stored, wanted) => stored.endsWith(wanted),
};

const LOOKUPS: Record<string, Lookup> = {
  ...Object.fromEntries(
    Object.entries(TEXT_LOOKUPS).flatMap(([name, test]): [string, Lookup][] => [
      [name, (stored, wanted) => test(String(stored), String(wanted))],
      [`i${name}`, (stored, wanted) => test(String(stored).toLowerCase(), String(wanted).toLowerCase())],
    ]),
  ),
  // A computed field has no declared kind, so `True` has not been converted.
  exact: (stored, wanted) => (typeof stored === 'boolean' ? stored === toBoolean(wanted) : `${stored}` === `${wanted}`),
  regex: (stored, wanted) => (wanted as RegExp).test(String(stored)),
  gt: (stored, wanted) => compare(stored, wanted) > 0,
  gte: (stored, wanted) => compare(stored, wanted) >= 0,
  lt: (stored, wanted) => compare(stored, wanted) < 0,
  lte: (stored, wanted) => compare(stored, wanted) <= 0,
};

function badValue(text: string, expected: string): never {
  refuse({ detail: `The filter value "${text}" must be ${expected}.` });
}

function convert({ kind }: Pick<Field, 'kind'>, text: string): unknown {
  if (kind === 'boolean') return toBoolean(text) ?? badValue(text, 'true or false');
  if (kind !== 'integer' && kind !== 'id') return text;
  return /^(none|null)$/i.test(text) ? null : (toInteger(text) ?? badValue(text, 'a whole number'));
}

function pattern(text: string, flags: string): RegExp {
  try {
    return new RegExp(text, flags);
  } catch {
    return badValue(text, 'a regular expression');
  }
}

function union(sets: readonly (ReadonlySet<Row> | undefined)[]): ReadonlySet<Row> | undefined {
  if (sets.length === 1) return sets[0];
  return sets.includes(undefined) ? undefined : new Set(sets.flatMap((set) => [...(set ?? [])]));
}

export function anyOf(conditions: readonly Condition[]): Condition {
  return {
    test: (row) => conditions.some(({ test }) => test(row)),
    candidates: union(conditions.map(({ candidates }) => candidates)),
  };
}

function search(row: Row, term: string): boolean {
  return SEARCHED.some((name) => typeof row[name] === 'string' && LOOKUPS.icontains?.(row[name], term));
}

export function conditionOf(store: Store, endpoint: string, key: string, text: string): Condition {
  if (key.startsWith('not__')) {
    const { test } = conditionOf(store, endpoint, key.slice(5), text);
    return { test: (row) => !test(row) };
  }
  if (key === 'search') return { test: (row) => text.split(/[\s,]+/).every((term) => search(row, term)) };
  if (key === 'type') return { test: (row) => text.split(',').includes(store.model(row.table).type) };
  if (key === 'role_level' || key.endsWith('__search')) notSimulated(`the filter ${key}`);
  const steps = key.replace(/__int$/, '').split('__');
  const last = steps.length > 1 ? String(steps.at(-1)) : '';
  const lookup = own(LOOKUPS, last) || ['in', 'isnull', 'iregex'].includes(last) ? String(steps.pop()) : 'exact';
  const { field, values, rowsWith } = resolvePath(store, endpoint, steps);
  if (lookup === 'isnull') {
    const wanted = convert({ kind: 'boolean' }, text);
    return { test: (row) => values(row).some((value) => (value === null) === wanted) };
  }
  if (lookup === 'in' && !text) badValue(text, 'a list of at least one value');
  const exact = lookup === 'in' || lookup === 'exact';
  const wanted = lookup.endsWith('regex')
    ? [pattern(text, lookup === 'iregex' ? 'i' : '')]
    : (lookup === 'in' ? text.split(',') : [text]).map((member) => convert(field, member));
  const test = LOOKUPS[exact ? 'exact' : lookup.replace('iregex', 'regex')] as Lookup;
  const matches = (value: unknown): boolean =>
    value === null ? wanted.includes(null) : wanted.some((member) => test(value, member));
  return {
    test: (row) => values(row).some(matches),
    candidates: exact && rowsWith && !wanted.includes(null) ? union(wanted.map(rowsWith)) : undefined,
  };
}

/** A smart inventory's filter: conditions joined by `and` and `or`. */
export function hostFilter(store: Store, filter: string): Condition {
  const bare = filter.replace(/"[^"]*"/g, '""');
  if (/[()]|ansible_facts/.test(bare)) notSimulated('a host_filter with parentheses or facts');
  const alternatives: Condition[][] = [[]];
  for (const [word, key, quoted, plain] of filter.matchAll(/([^\s=]+)=(?:"([^"]*)"|(\S*))|\S+/g)) {
    if (key) alternatives.at(-1)?.push(conditionOf(store, 'hosts', key, quoted ?? plain ?? ''));
    else if (word === 'or') alternatives.push([]);
    else if (word !== 'and') refuse({ detail: `The host_filter cannot be read at "${word}".` });
  }
  return anyOf(alternatives.map((all) => ({ test: (row) => all.every(({ test }) => test(row)) })));
}

/** The conditions of a query string, all of which must hold. */
export function conditionsOf(store: Store, endpoint: string, query: URLSearchParams): Condition[] {
  const all: Condition[] = [];
  const alternatives: Condition[] = [];
  for (const [key, text] of query) {
    if (NOT_FILTERS.includes(key)) continue;
    if (key === 'host_filter' && endpoint === 'hosts') all.push(hostFilter(store, text));
    else if (key.startsWith('or__')) alternatives.push(conditionOf(store, endpoint, key.slice(4), text));
    else all.push(conditionOf(store, endpoint, key.replace(/^chain__/, ''), text));
  }
  return alternatives.length ? [...all, anyOf(alternatives)] : all;
}
