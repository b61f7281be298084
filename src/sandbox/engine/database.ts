import { type Fields, own } from '../../base/values.ts';
import { Clock } from './clock.ts';
import { type Row, Table } from './table.ts';

const REMEMBERED_QUERIES = 64;

/** The part of a model that the database needs in order to store rows and follow references. */
interface Layout {
  /** A second table that lists the same rows and gives them their ids. */
  family?: string;
  /** A field with a `table` holds the id of a row in that table. */
  fields: Record<string, { table?: string }>;
}

/** One service's tables, clock and settings. Many-to-many relations are rows of the table `links`. */
export class Database<Model extends Layout, Api extends { firstId?: number }> {
  readonly clock = new Clock();
  readonly settings: Fields = {};
  /** Is told of each row that is inserted, updated or deleted. */
  onChange: ((row: Row) => void) | undefined;
  readonly #tables = new Map<string, Table>();
  readonly #queries = new Map<string, { rows: Row[]; read: Map<Table, number> }>();
  #read: Map<Table, number> | undefined;

  constructor(
    readonly models: Record<string, Model>,
    readonly api: Api,
  ) {}

  #table(name: string): Table {
    const table = this.#tables.get(name) ?? new Table((this.api.firstId ?? 1) - 1);
    this.#tables.set(name, table);
    this.#read?.set(table, table.version);
    return table;
  }

  #homes(table: string): Table[] {
    const family = own(this.models, table)?.family;
    return (family ? [family, table] : [table]).map((name) => this.#table(name));
  }

  model(table: string): Model {
    const model = own(this.models, table);
    if (!model) throw new Error(`The sandbox has no model for ${table}.`);
    return model;
  }

  all(table: string): Row[] {
    return [...this.#table(table).rows.values()];
  }

  get(table: string, id: unknown): Row | undefined {
    return this.#table(table).rows.get(id);
  }

  /** The row that a reference field points at. */
  follow(row: Row | undefined, field: string): Row | undefined {
    const table = row && own(this.model(row.table).fields, field)?.table;
    return table ? this.get(table, row[field]) : undefined;
  }

  having(table: string, field: string, value: unknown): ReadonlySet<Row> {
    return this.#table(table).having(field, value);
  }

  /** The rows with all of these values, found through the most selective index. */
  where(table: string, values: Fields): Row[] {
    const sets = Object.entries(values).map(([field, value]) => this.having(table, field, value));
    const [smallest = []] = sets.sort((a, b) => a.size - b.size);
    return [...smallest].filter((row) => sets.every((set) => set.has(row)));
  }

  find(table: string, values: Fields): Row | undefined {
    return this.where(table, values)[0];
  }

  insert(table: string, values: Fields): Row {
    const homes = this.#homes(table);
    const row = { ...values, id: ++(homes[0] as Table).lastId, table };
    for (const home of homes) home.add(row);
    this.onChange?.(row);
    return row;
  }

  update(row: Row, changes: Fields): void {
    if (!this.exists(row)) return;
    for (const home of this.#homes(row.table)) home.reindex(row, changes);
    Object.assign(row, changes);
    this.onChange?.(row);
  }

  exists(row: Row): boolean {
    return this.get(row.table, row.id) === row;
  }

  delete(row: Row): void {
    for (const home of this.#homes(row.table)) home.delete(row);
    for (const end of ['from', 'to']) {
      for (const link of this.where('links', { [end]: row })) this.#table('links').delete(link);
    }
    this.onChange?.(row);
  }

  link(from: Row, name: string, to: Row): void {
    if (!this.find('links', { from, name, to })) this.insert('links', { from, name, to });
  }

  unlink(from: Row, name: string, to: Row): void {
    for (const link of this.where('links', { from, name, to })) this.#table('links').delete(link);
  }

  /** The rows that `from` links to, in the order in which they were attached. */
  linked(from: Row, name: string): Row[] {
    return this.where('links', { from, name }).map((link) => link.to as Row);
  }

  linking(to: Row, name: string): Row[] {
    return this.where('links', { to, name }).map((link) => link.from as Row);
  }

  /** Keeps a query's result until a table that it read changes, so that its later pages cost only their own rows. */
  remember(key: string, query: () => Row[]): Row[] {
    const known = this.#queries.get(key);
    if (known && [...known.read].every(([table, version]) => table.version === version)) return known.rows;
    const read = new Map<Table, number>();
    this.#read = read;
    try {
      const rows = query();
      this.#queries.delete(key);
      this.#queries.set(key, { rows, read });
      const [oldest = ''] = this.#queries.keys();
      if (this.#queries.size > REMEMBERED_QUERIES) this.#queries.delete(oldest);
      return rows;
    } finally {
      this.#read = undefined;
    }
  }
}
