import type { Fields } from '../../base/values.ts';

/** A stored object. `table` is the plural endpoint of its model. */
export type Row = Fields & { id: number; table: string };

type Index = Map<unknown, Set<Row>>;

const NONE: ReadonlySet<Row> = new Set();

function enter(index: Index, value: unknown, row: Row): void {
  index.set(value, (index.get(value) ?? new Set<Row>()).add(row));
}

function leave(index: Index, value: unknown, row: Row): void {
  const rows = index.get(value);
  if (rows?.delete(row) && !rows.size) index.delete(value);
}

/** Rows by id, with an index on every field that has ever been searched. */
export class Table {
  readonly rows = new Map<unknown, Row>();
  readonly #indexes = new Map<string, Index>();
  version = 0;

  constructor(public lastId = 0) {}

  having(field: string, value: unknown): ReadonlySet<Row> {
    let index = this.#indexes.get(field);
    if (!index) {
      index = new Map();
      for (const row of this.rows.values()) enter(index, row[field], row);
      this.#indexes.set(field, index);
    }
    return index.get(value) ?? NONE;
  }

  add(row: Row): void {
    this.version++;
    this.rows.set(row.id, row);
    for (const [field, index] of this.#indexes) enter(index, row[field], row);
  }

  /** To be called before the changes are made to the row. */
  reindex(row: Row, changes: Fields): void {
    this.version++;
    for (const [field, index] of this.#indexes) {
      if (!Object.hasOwn(changes, field) || changes[field] === row[field]) continue;
      leave(index, row[field], row);
      enter(index, changes[field], row);
    }
  }

  delete(row: Row): void {
    this.version++;
    this.rows.delete(row.id);
    for (const [field, index] of this.#indexes) leave(index, row[field], row);
  }
}
