import { own } from '../../base/values.ts';
import type { Item } from '../types.ts';

type Test = (value: unknown, wanted: string) => boolean;

const PAGING = ['page', 'page_size', 'order_by'];

const lower = (value: unknown): string => String(value).toLowerCase();
const isTrue = (text: string): boolean => /^(true|1)$/i.test(text);
const equals: Test = (value, wanted) =>
  typeof value === 'boolean' ? value === isTrue(wanted) : String(value ?? 'None') === wanted;

/** Numbers go by size, and all else, such as times, by its text. */
function compare(value: unknown, other: unknown): number {
  if (typeof value === 'number') return value - Number(other);
  return Number(String(value) > String(other)) - Number(String(value) < String(other));
}

const TESTS: Readonly<Record<string, Test>> = {
  exact: equals,
  iexact: (value, wanted) => lower(value) === lower(wanted),
  in: (value, wanted) => wanted.split(',').some((one) => equals(value, one)),
  isnull: (value, wanted) => (value === null) === isTrue(wanted),
  contains: (value, wanted) => String(value).includes(wanted),
  icontains: (value, wanted) => lower(value).includes(lower(wanted)),
  startswith: (value, wanted) => String(value).startsWith(wanted),
  istartswith: (value, wanted) => lower(value).startsWith(lower(wanted)),
  endswith: (value, wanted) => String(value).endsWith(wanted),
  iendswith: (value, wanted) => lower(value).endsWith(lower(wanted)),
  gt: (value, wanted) => compare(value, wanted) > 0,
  gte: (value, wanted) => compare(value, wanted) >= 0,
  lt: (value, wanted) => compare(value, wanted) < 0,
  lte: (value, wanted) => compare(value, wanted) <= 0,
};

/**
 * Applies the controller's list filters and order to rows, since EDA ignores most filters without saying so.
 * `refuse` is called with a filter that cannot be applied, such as one that leads through a reference.
 */
export function filtered(rows: readonly Item[], search: URLSearchParams, refuse: (key: string) => never): Item[] {
  const filters = [...search]
    .filter(([key]) => !PAGING.includes(key))
    .map(([key, wanted]) => {
      const [, or, not, field = '', lookup = 'exact'] = /^(or__)?(not__)?(.*?)(?:__([a-z]+))?$/.exec(key) ?? [];
      const test = own(TESTS, lookup);
      if (!test || rows.some((row) => !Object.hasOwn(row, field) || Array.isArray(row[field]))) refuse(key);
      return { or: Boolean(or), passes: (row: Item): boolean => test(row[field], wanted) !== Boolean(not) };
    });
  const alternatives = filters.filter(({ or }) => or);
  const matching = rows.filter(
    (row) =>
      filters.every(({ or, passes }) => or || passes(row)) &&
      (!alternatives.length || alternatives.some(({ passes }) => passes(row))),
  );
  const [, descending, field = 'id'] = /^(-)?(.+)$/.exec(search.get('order_by') ?? '') ?? [];
  return matching.sort((a, b) => compare(a[field], b[field]) * (descending ? -1 : 1));
}
