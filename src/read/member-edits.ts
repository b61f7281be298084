import type { Item } from '../base/items.ts';

interface Edits {
  /** The object is new, so there are no other members. */
  whole: boolean;
  /** By id, in order: those that were attached, and undefined for those that were detached. */
  members: Map<number, Item | undefined>;
}

/** What was attached and detached. Unlike a list of all members, such edits can be laid over any later read. */
export class MemberEdits {
  readonly #objects = new Map<string, Map<string, Edits>>();

  /** A relation's members after these edits, given how to read them as they were before. */
  async over(endpoint: string, id: number, relation: string, read: () => Promise<Item[]>): Promise<Item[]> {
    const edits = (): Edits | undefined => this.#objects.get(`${endpoint}/${id}`)?.get(relation);
    const stored = edits()?.whole ? [] : await read();
    const members = edits()?.members;
    if (!members) return stored;
    return [...stored.filter((one) => !members.has(one.id)), ...[...members.values()].flatMap((one) => one ?? [])];
  }

  /** Notes that a new object's relation starts empty. */
  start(endpoint: string, id: number, relation: string): void {
    this.#edits(endpoint, id, relation).whole = true;
  }

  put(endpoint: string, id: number, relation: string, member: Item, attached = true): void {
    const { members } = this.#edits(endpoint, id, relation);
    members.delete(member.id);
    members.set(member.id, attached ? member : undefined);
  }

  forget(endpoint: string, id: number): void {
    this.#objects.delete(`${endpoint}/${id}`);
  }

  /** A copy of one object's edits, which later edits do not change. */
  copyOf(endpoint: string, id: number): MemberEdits {
    const copy = new MemberEdits();
    for (const [relation, { whole, members }] of this.#objects.get(`${endpoint}/${id}`) ?? [])
      Object.assign(copy.#edits(endpoint, id, relation), { whole, members: new Map(members) });
    return copy;
  }

  #edits(endpoint: string, id: number, relation: string): Edits {
    const relations = this.#objects.get(`${endpoint}/${id}`) ?? new Map<string, Edits>();
    const edits = relations.get(relation) ?? { whole: false, members: new Map() };
    this.#objects.set(`${endpoint}/${id}`, relations.set(relation, edits));
    return edits;
  }
}
