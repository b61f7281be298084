import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOf } from './endpoints.ts';
import { type Match, Table } from './table.ts';

/** Writes laid over what was read: those that a run has made, or those that a check run would make. */
export class Overlay {
  readonly #tables = new Map<string, Table>();
  readonly #deleted = new Set<string>();
  readonly #members = new Map<string, Map<string, Item[]>>();
  /** By pending id, what a planned copy was made from, and by type and id the copies that were made with it. */
  readonly origins = new Map<number, { original: Item; twins: ReadonlyMap<string, Item> }>();
  #lastId = 0;

  pendingId(): number {
    return --this.#lastId;
  }

  put(endpoint: string, item: Item): void {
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
      this.#members.delete(`${endpoint}/${id}`);
      for (const name of listsOf(endpoint)) {
        this.#tables.get(name)?.remove(id);
        this.#deleted.delete(`${name}/${id}`);
      }
    }
  }

  has(endpoint: string, id: number): boolean {
    return this.#tables.get(endpoint)?.get(id) !== undefined;
  }

  isDeleted(endpoint: string, id: number): boolean {
    return this.#deleted.has(`${endpoint}/${id}`);
  }

  /** What the server would answer to `match` after these writes, given what it answered before them. */
  over(endpoint: string, match: Match, rows: readonly Item[]): Item[] {
    const untouched = rows.filter(({ id }) => !this.has(endpoint, id) && !this.isDeleted(endpoint, id));
    return [...untouched, ...(this.#tables.get(endpoint)?.find(match) ?? [])];
  }

  members(endpoint: string, id: number, relation: string): Item[] | undefined {
    return this.#members.get(`${endpoint}/${id}`)?.get(relation);
  }

  setMembers(endpoint: string, id: number, relation: string, members: Item[]): void {
    const key = `${endpoint}/${id}`;
    this.#members.set(key, (this.#members.get(key) ?? new Map<string, Item[]>()).set(relation, members));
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
