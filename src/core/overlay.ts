import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOf } from './endpoints.ts';
import { type Match, Table } from './table.ts';

/** What was done to one relation of one object. */
interface Edits {
  /** The object is new, so there are no other members. */
  whole: boolean;
  /** By id, in order: those that were attached, and undefined for those that were detached. */
  members: Map<number, Item | undefined>;
}

/** Writes laid over what was read: those that a run has made, or those that a check run would make. */
export class Overlay {
  readonly #tables = new Map<string, Table>();
  readonly #deleted = new Set<string>();
  readonly #members = new Map<string, Map<string, Edits>>();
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
    // A planned write may have started from a brief row, which lacks some of the fields of this one.
    const stored = new Map(rows.map((row) => [row.id, row]));
    const whole = (item: Item): Item => (stored.has(item.id) ? { ...stored.get(item.id), ...item } : item);
    return [...untouched, ...(this.#tables.get(endpoint)?.find(match).map(whole) ?? [])];
  }

  /** A relation's members after these writes, given how to read them as they were before. */
  async membersOver(endpoint: string, id: number, relation: string, read: () => Promise<Item[]>): Promise<Item[]> {
    const edits = (): Edits | undefined => this.#members.get(`${endpoint}/${id}`)?.get(relation);
    const stored = edits()?.whole ? [] : await read();
    const members = edits()?.members;
    if (!members) return stored;
    return [...stored.filter((one) => !members.has(one.id)), ...[...members.values()].flatMap((one) => one ?? [])];
  }

  /** Notes that a new object's relation starts empty. */
  startMembers(endpoint: string, id: number, relation: string): void {
    this.#edits(endpoint, id, relation).whole = true;
  }

  putMember(endpoint: string, id: number, relation: string, member: Item, attached = true): void {
    const { members } = this.#edits(endpoint, id, relation);
    members.delete(member.id);
    members.set(member.id, attached ? member : undefined);
  }

  #edits(endpoint: string, id: number, relation: string): Edits {
    const relations = this.#members.get(`${endpoint}/${id}`) ?? new Map<string, Edits>();
    const edits = relations.get(relation) ?? { whole: false, members: new Map() };
    this.#members.set(`${endpoint}/${id}`, relations.set(relation, edits));
    return edits;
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
