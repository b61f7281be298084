import { type Fields, filterValues } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOf } from './endpoints.ts';
import { MemberEdits } from './member-edits.ts';
import { type Match, Table } from './table.ts';

/** What a planned copy was made from, as it was then. */
interface Origin {
  original: Item;
  edits: MemberEdits;
  /** By type and id, the copies that were made with it. */
  twins: ReadonlyMap<string, Item>;
}

/** Writes laid over what was read: those that a run has made, or those that a check run would make. */
export class Overlay {
  readonly #tables = new Map<string, Table>();
  readonly #deleted = new Set<string>();
  /** For a row that was written in part, those fields. */
  readonly #parts = new WeakMap<Item, Fields>();
  readonly members = new MemberEdits();
  /** By pending id. */
  readonly origins = new Map<number, Origin>();
  #lastId = 0;

  pendingId(): number {
    return --this.#lastId;
  }

  /** Given the `before` that it was made from, its other fields give way to those of a later or fuller read. */
  put(endpoint: string, item: Item, before?: Item): void {
    if (before) {
      const earlier = this.get(endpoint, item.id);
      const changed = filterValues(item, (value, field) => value !== before[field]);
      this.#parts.set(item, { ...(earlier && (this.#parts.get(earlier) ?? earlier)), ...changed });
    }
    for (const name of listsOf(endpoint)) this.#table(name).put(item);
  }

  delete(endpoint: string, id: number): void {
    for (const name of listsOf(endpoint)) {
      this.#table(name).remove(id);
      this.#deleted.add(`${name}/${id}`);
    }
  }

  /** Drops all that was noted about an object, including a pending twin of it. */
  forget(endpoint: string, item: Item): void {
    const { nameField, parents } = endpointOf(endpoint);
    const identity = Object.fromEntries(
      [nameField, ...Object.keys(parents)].map((field) => [field, item[field] ?? null]),
    );
    const twins = this.#tables.get(endpoint)?.find(identity as Match) ?? [];
    for (const { id } of [item, ...twins.filter((twin) => isPending(twin.id))]) {
      this.members.forget(endpoint, id);
      for (const name of listsOf(endpoint)) {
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

function listsOf(endpoint: string): string[] {
  return endpointOf(endpoint).unified ? [endpoint, 'unified_job_templates'] : [endpoint];
}
