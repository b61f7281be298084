import { dig } from '../../base/paths.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { hasStatus } from '../errors.ts';
import { readList } from '../paging.ts';
import type { Item, Query, Send } from '../types.ts';
import { type EdaList, LISTS } from './lists.ts';

/** Reads EDA's lists, and gives their rows the shape of the controller's. */
export class Rows {
  /** The latest row that EDA gave for each object, by list and id. The names of references come from these. */
  readonly #known = new Map<string, Item>();
  readonly #reading = new Map<string, Promise<unknown>>();

  /** `send` takes EDA's own paths, after the prefix `eda:`. */
  constructor(readonly send: Send) {}

  /** Every row at one of EDA's own paths, as EDA gives it. */
  async all(path: string, query?: Query): Promise<Item[]> {
    const rows: Item[] = [];
    for await (const row of readList(this.send, `eda:${path}`, query, true)) rows.push(row);
    return rows;
  }

  /** EDA's `name` filter ignores case and takes part of a name, so the rows have to be compared again. */
  async named(path: string, name: unknown, query?: Query): Promise<Item | undefined> {
    return (await this.all(path, { ...query, name: String(name) })).find((row) => row.name === name);
  }

  /** One object as EDA gave it, or undefined if the login cannot see it. An unknown one costs a read of its list. */
  async byId(list: string, id: unknown): Promise<Item | undefined> {
    if (!this.#known.has(`${list}/${id}`)) {
      const reading = this.#reading.get(list) ?? this.#learnAll(list).finally(() => this.#reading.delete(list));
      this.#reading.set(list, reading);
      await reading;
    }
    return this.#known.get(`${list}/${id}`);
  }

  /** A row with a `type`, an id in each reference, and the names of those under `summary_fields`. */
  async adapt(list: string, given: Item): Promise<Item> {
    const { type, links, read } = LISTS[list] as EdaList;
    this.#known.set(`${list}/${given.id}`, given);
    const summary_fields: Fields = {};
    const row: Item = { ...given, ...read?.(given), type, summary_fields };
    for (const [field, of] of Object.entries(links)) {
      const nested = given[field];
      const id = isMap(nested) ? nested.id : `${field}_id` in given ? given[`${field}_id`] : nested;
      // An older server lacks the field altogether.
      if (id !== undefined) row[field] = id;
      if (id) summary_fields[field] = { id, name: dig(nested, 'name') ?? (await this.byId(of, id))?.name };
    }
    return row;
  }

  async #learnAll(list: string): Promise<void> {
    const rows = await this.all((LISTS[list] as EdaList).path).catch((error: unknown) =>
      hasStatus(error, 403, 404) ? [] : Promise.reject(error),
    );
    for (const row of rows) this.#known.set(`${list}/${row.id}`, row);
  }
}

/** A body as EDA takes it, with `x_id` for each reference. */
export function bodyFor({ links, write }: EdaList, body: Fields): Fields {
  const entries = Object.entries(write?.(body) ?? body);
  return Object.fromEntries(
    entries.map(([field, value]) => [Object.hasOwn(links, field) ? `${field}_id` : field, value]),
  );
}
