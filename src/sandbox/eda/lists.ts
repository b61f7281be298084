import { toInteger } from '../engine/decode.ts';
import { missing, ok } from '../engine/replies.ts';
import type { Call, Reply, Row } from '../engine/schema.ts';
import type { EdaModel } from './schema.ts';

/** The rows that pass the few filters that a list has. `name` ignores case, and need not be a whole name. */
export function matching({ store, query }: Call, table: string): Row[] {
  const { nameAnywhere, filters = [], newestFirst, unique } = store.model(table) as EdaModel;
  // The list of a user's tokens has no filter at all.
  const name = unique?.includes('user_id') ? '' : (query.get('name') ?? '').trim().toLowerCase();
  const rows = store.all(table).filter((row) => {
    const at = String(row.name).toLowerCase().indexOf(name);
    const passes = (filter: string): boolean =>
      !query.get(filter) || query.get(filter) === String(row[filter.replace('resource__', '')]);
    return (nameAnywhere ? at >= 0 : at === 0) && filters.every(passes);
  });
  return newestFirst ? rows.reverse() : rows;
}

export function pageOf<T>({ store, query, path }: Call, rows: readonly T[], show: (row: T) => unknown): Reply {
  const page = toInteger(query.get('page') ?? 1) ?? 0;
  const page_size = Math.max(0, toInteger(query.get('page_size')) ?? 0) || Number(store.api.pageSize);
  const last = Math.max(1, Math.ceil(rows.length / page_size));
  if (page < 1 || page > last) missing('page');
  const link = (to: number): string | null =>
    to < 1 || to > last ? null : `${path}?${new URLSearchParams({ ...Object.fromEntries(query), page: String(to) })}`;
  const results = rows.slice((page - 1) * page_size, page * page_size).map(show);
  return ok({ count: rows.length, next: link(page + 1), previous: link(page - 1), page_size, page, results });
}
