import { own } from '../../base/values.ts';
import type { Call, Relation, Row, Store } from './schema.ts';

type More = Partial<Relation>;
type Guard = (call: Call, row: Row, member: Row) => void;

/** The rows of `table` whose `key` points at the parent. */
export function children(table: string, key: string, more?: More): Relation {
  const rows: Relation['rows'] = (store, row) => store.where(table, { [key]: row.id });
  return { table, key, rows, preset: (row) => ({ [key]: row.id }), ...more };
}

/** A many-to-many relation. `guard` may refuse an attachment. */
export function linked(table: string, name: string, more?: More, guard?: Guard): Relation {
  return {
    table,
    rows: (store, row) => store.linked(row, name),
    attach(call, row, member) {
      guard?.(call, row, member);
      call.store.link(row, name, member);
    },
    detach: ({ store }, row, member) => store.unlink(row, name, member),
    ...more,
  };
}

/** A many-to-many relation from its other end. */
export function linking(table: string, name: string, more?: More): Relation {
  return {
    table,
    rows: (store, row) => store.linking(row, name).filter((other) => other.table === table),
    attach: ({ store }, row, member) => store.link(member, name, row),
    detach: ({ store }, row, member) => store.unlink(member, name, row),
    ...more,
  };
}

/** `start` and everything that `next` leads to from it, once each. */
export function reachable(start: readonly Row[], next: (row: Row) => readonly Row[]): Row[] {
  const seen = new Set(start);
  for (const row of seen) for (const other of next(row)) seen.add(other);
  return [...seen];
}

export function members(store: Store, row: Row, name: string): Row[] {
  return own(store.model(row.table).relations ?? {}, name)?.rows(store, row) ?? [];
}

export function roleOf(store: Store, resource: Row, role_field: string): Row | undefined {
  return store.find('roles', { resource, role_field });
}
