import { type Item, isPending } from '../base/items.ts';
import { type Fields, filterValues } from '../base/values.ts';
import { type Catalog, endpointsOf, identityOf, type Match } from '../catalog/index.ts';
import { MemberEdits } from './member-edits.ts';
import { Table } from './table.ts';

/** What a planned copy was made from, as it was then. */
interface Origin {
  original: Item;
  edits: MemberEdits;
  /** Everything that was copied along with it, by the type and id of the original. */
  copies: ReadonlyMap<string, Item>;
}

/** Writes laid over what was read: those that a run has made, or those that a check run would make. */
export class Overlay {
  readonly #tables = new Map<string, Table>();
  readonly #deleted = new Set<string>();
  /** The fields that were written, for a row of which only some were. */
  readonly #parts = new WeakMap<Item, Fields>();
  readonly members = new MemberEdits();
  /** By pending id. */
  readonly origins = new Map<number, Origin>();
  /** By path, the fields that were set on an object of which there is only one, such as the settings. */
  readonly singletons = new Map<string, Fields>();
  #lastId = 0;
  #lastRoleId = 0;

  constructor(private readonly catalog: Catalog) {}

  pendingId(): number {
    return --this.#lastId;
  }

  /** Roles are numbered apart, so that the ids of planned objects count down one by one. */
  pendingRoleId(): number {
    return --this.#lastRoleId;
  }

  /** Given `before`, only the fields that differ from it are noted. A later or fuller read supplies the others. */
  put(endpoint: string, item: Item, before?: Item): void {
    if (before) {
      const earlier = this.get(endpoint, item.id);
      const changed = filterValues(item, (value, field) => value !== before[field]);
      this.#parts.set(item, { ...(earlier && (this.#parts.get(earlier) ?? earlier)), ...changed });
    }
    for (const name of endpointsOf(this.catalog.kind(endpoint))) this.#table(name).put(item);
  }

  delete(endpoint: string, id: number): void {
    for (const name of endpointsOf(this.catalog.kind(endpoint))) {
      this.#table(name).remove(id);
      this.#deleted.add(`${name}/${id}`);
    }
  }

  /** Drops all that was noted about an object, and about a planned object of the same identity. */
  forget(endpoint: string, item: Item): void {
    this.singletons.delete(this.catalog.kind(endpoint).singleton ?? '');
    const namesakes = this.#tables.get(endpoint)?.find(identityOf(this.catalog.kind(endpoint), item)) ?? [];
    for (const { id } of [item, ...namesakes.filter((namesake) => isPending(namesake.id))]) {
      this.members.forget(endpoint, id);
      for (const name of endpointsOf(this.catalog.kind(endpoint))) {
        this.#tables.get(name)?.remove(id);
        this.#deleted.delete(`${name}/${id}`);
      }
    }
  }

  get(endpoint: string, id: number): Item | undefined {
    return this.#tables.get(endpoint)?.get(id);
  }

  isDeleted(endpoint: string, id: number): boolean {
    return this.#deleted.has(`${endpoint}/${id}`);
  }

  /** What the server would answer to `match` after these writes, given what it answered before them. */
  over(endpoint: string, match: Match, rows: readonly Item[]): Item[] {
    if (!this.#tables.has(endpoint)) return [...rows];
    const untouched = rows.filter(({ id }) => !this.get(endpoint, id) && !this.isDeleted(endpoint, id));
    const stored = new Map(rows.map((row) => [row.id, row]));
    const whole = (item: Item): Item =>
      this.#parts.has(item) ? { ...item, ...stored.get(item.id), ...this.#parts.get(item) } : item;
    return [...untouched, ...(this.#tables.get(endpoint)?.find(match).map(whole) ?? [])];
  }

  #table(endpoint: string): Table {
    const table = this.#tables.get(endpoint) ?? new Table();
    this.#tables.set(endpoint, table);
    return table;
  }
}
