import { may } from './access.ts';
import { toInteger } from './decode.ts';
import { compare, conditionOf, conditionsOf } from './filters.ts';
import { resolvePath } from './paths.ts';
import { crash, missing, ok } from './replies.ts';
import type { Call, Relation, Reply, Row, Store } from './schema.ts';
import { view } from './views.ts';

const PAGE_SIZE = 25;
const MAX_PAGE_SIZE = 200;

/** The parent of a list that is not a whole table. */
interface Scope {
  row: Row;
  relation: Relation;
}

export function sorted(store: Store, endpoint: string, rows: readonly Row[], order?: readonly string[]): Row[] {
  const keys = [...(order ?? store.model(endpoint).order ?? []), 'id'].map((key) => ({
    sign: key.startsWith('-') ? -1 : 1,
    values: resolvePath(store, endpoint, key.replace(/^-/, '').split('__')).values,
  }));
  return rows
    .map((row) => ({ row, by: keys.map(({ values }) => values(row)[0]) }))
    .sort((a, b) => keys.reduce((result, { sign }, at) => result || sign * compare(a.by[at], b.by[at]), 0))
    .map(({ row }) => row);
}

function select(call: Call, endpoint: string, scope?: Scope): Row[] {
  const { store, query } = call;
  const { viewOf = endpoint, listed } = store.model(endpoint);
  const conditions = conditionsOf(store, endpoint, query);
  const key = scope?.relation.keyed?.(scope.row) === false ? undefined : scope?.relation.key;
  if (key) conditions.push(conditionOf(store, endpoint, key, String(scope?.row.id)));
  const [fewest] = conditions
    .flatMap(({ candidates }) => (candidates ? [candidates] : []))
    .sort((a, b) => a.size - b.size);
  const pool = scope && !key ? scope.relation.rows(store, scope.row) : [...(fewest ?? store.all(viewOf))];
  const rows = pool.filter(
    (row) => (listed?.(row) ?? true) && conditions.every(({ test }) => test(row)) && may(call, 'read', row),
  );
  const order = (query.get('order_by') || query.get('order'))?.split(',');
  return scope?.relation.ordered && !order ? rows : sorted(store, endpoint, rows, order);
}

/** One page of a filtered and ordered list. */
export function list(call: Call, endpoint: string, scope?: Scope): Reply {
  const { store, user, path, query } = call;
  const { pageSize = PAGE_SIZE } = store.api;
  const asked = toInteger(query.get('page_size') ?? pageSize) ?? crash('a page_size that is not a number');
  const size = Math.min(asked > 0 ? asked : pageSize, MAX_PAGE_SIZE);
  const rest = new URLSearchParams(query);
  rest.delete('page');
  if (rest.has('page_size')) rest.set('page_size', String(size));
  const key = `${user.id} ${user.modified} ${scope?.row.id} ${path}?${rest}`;
  const rows = store.remember(key, () => select(call, endpoint, scope));
  const pages = Math.max(1, Math.ceil(rows.length / size));
  const page = query.get('page') === 'last' ? pages : (toInteger(query.get('page') || 1) ?? 0);
  if (page < 1 || page > pages) missing('page');
  const { viewOf } = store.model(endpoint);
  const results = rows
    .slice((page - 1) * size, page * size)
    .map((row) => view(call, row, false, viewOf ? endpoint : row.table));
  if (query.has('count_disabled')) return ok({ results });
  const link = (number: number): string | null => {
    rest.set('page', String(number));
    rest.sort();
    return number < 1 || number > pages ? null : `${path}?${rest}`;
  };
  return ok({ count: rows.length, next: link(page + 1), previous: link(page - 1), results });
}
