import { setImmediate } from 'node:timers/promises';

/** Collects what is added during one turn of the event loop, so that one request can serve it all. */
export class Batcher<T, R> {
  readonly #open = new Map<unknown, { members: T[]; sent: Promise<R> }>();

  constructor(private readonly limit: number) {}

  /** Only members of the same `group` share a batch. Gives the result of the whole batch. */
  add(group: unknown, member: T, send: (members: T[]) => Promise<R>): Promise<R> {
    let batch = this.#open.get(group);
    if (!batch || batch.members.length === this.limit) {
      const members: T[] = [];
      const sent = setImmediate().then(() => {
        this.#open.delete(group);
        return send(members);
      });
      batch = { members, sent };
      this.#open.set(group, batch);
    }
    batch.members.push(member);
    return batch.sent;
  }
}
