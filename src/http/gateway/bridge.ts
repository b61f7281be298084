import { setTimeout as sleep } from 'node:timers/promises';
import { NotFoundError, TaskError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { isGone } from '../errors.ts';
import { readPage } from '../paging.ts';
import type { Pacing } from '../retry.ts';
import type { Item, Query, Send } from '../types.ts';

const MAX_POLLS = 32;

export type Side = 'controller' | 'gateway';

/** Finds the same object on both sides of the gateway, where its ids differ and its `ansible_id` does not. */
export class Bridge {
  readonly #ids = new Map<string, number>();

  constructor(
    readonly send: Send,
    readonly roots: Record<Side, string>,
    readonly pacing: Pacing,
  ) {}

  path(side: Side, ...steps: unknown[]): string {
    return this.roots[side] + steps.join('/');
  }

  async read(side: Side, endpoint: string, id: unknown): Promise<Item> {
    return (await this.send<Item>('GET', this.path(side, endpoint, id))).body;
  }

  async find(side: Side, endpoint: string, query: Query): Promise<Item | undefined> {
    return (await readPage(this.send, this.path(side, endpoint), query)).results[0];
  }

  /** Deletes an object at the gateway. It is no error if someone else has just done so. */
  async delete(endpoint: string, id: unknown): Promise<void> {
    await this.send('DELETE', this.path('gateway', endpoint, id)).catch((error: unknown) => {
      if (!isGone(error)) throw error;
    });
  }

  /** The object on `side` that is `item` on the other. */
  twin(side: Side, endpoint: string, item: Item): Promise<Item | undefined> {
    const id = dig(item, 'summary_fields', 'resource', 'ansible_id');
    if (typeof id === 'string') return this.find(side, endpoint, { resource__ansible_id: id });
    throw new TaskError(`${endpoint}/${item.id} has no ansible_id, so it cannot be found on the ${side}.`);
  }

  /** The id on `side` of the object that has `id` on the other. */
  async idOn(side: Side, endpoint: string, id: unknown): Promise<number> {
    const key = this.path(side, endpoint, id);
    const other = side === 'gateway' ? 'controller' : 'gateway';
    const found = this.#ids.get(key) ?? (await this.twin(side, endpoint, await this.read(other, endpoint, id)))?.id;
    if (found === undefined) throw new NotFoundError(`The ${other}'s ${endpoint}/${id} is not known to the ${side}.`);
    this.#ids.set(key, found);
    return found;
  }

  /** The controller's copy of a gateway object, or undefined, once `ready` accepts it. */
  async arrival(endpoint: string, item: Item, ready: (copy?: Item) => boolean): Promise<Item | undefined> {
    const { delay, signal } = this.pacing;
    for (let poll = 0; poll < MAX_POLLS; poll++) {
      const copy = await this.twin('controller', endpoint, item);
      if (ready(copy)) return copy;
      await sleep(delay * Math.min(8, 2 ** poll), undefined, { signal }).catch(() => {});
    }
    throw new TaskError(`The change to "${item.name ?? item.username}" has not reached the controller in time.`);
  }
}
