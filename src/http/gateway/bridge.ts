import { setTimeout as sleep } from 'node:timers/promises';
import { TaskError } from '../../base/errors.ts';
import { nameOf } from '../../base/items.ts';
import { Memo } from '../../base/memo.ts';
import { readPage } from '../paging.ts';
import type { Item, Send } from '../types.ts';
import type { Platform } from './address.ts';
import { ansibleIdOf, Directory, isStandIn, type Shared, STAND_IN } from './directory.ts';
import { RoleIds } from './role-ids.ts';

/** About a minute, and about two seconds once a change has failed to arrive in that time. */
const [POLLS, POLLS_WHEN_BEHIND] = [32, 4];

export const CATCHING_UP = 'The controller fetches what it has missed every 15 minutes.';

/** What all requests through one gateway share. */
export class Bridge {
  readonly roles = new RoleIds();
  readonly directory: Directory;
  readonly #once = new Memo();
  #polls = POLLS;

  /** `send` takes paths such as `gateway:teams/7`, and translates nothing. */
  constructor(
    readonly send: Send,
    readonly platform: Platform,
  ) {
    this.directory = new Directory(send, (endpoint, row) => this.roles.learn(endpoint, row));
  }

  warnOnce(message: string): void {
    void this.#once.once(message, async () => this.platform.warn?.(message));
  }

  /** True if the gateway hides nothing from this login, so that what it does not show does not exist. */
  seesEverything(): Promise<boolean> {
    return this.#once.once('me', async () => {
      const [me] = (await readPage(this.send, 'gateway:me')).results;
      return Boolean(me?.is_superuser || me?.is_platform_auditor);
    });
  }

  /** Repeats a read for a while until `ready` accepts what it gives, and gives the last result in any case. */
  async poll<T>(read: () => Promise<T>, ready: (result: T) => boolean): Promise<T> {
    const { delay, signal } = this.platform.pacing;
    for (let poll = 0; ; poll++) {
      const result = await read();
      if (ready(result)) return result;
      if (poll >= this.#polls) {
        this.#polls = POLLS_WHEN_BEHIND;
        return result;
      }
      await sleep(delay * Math.min(8, 2 ** poll), undefined, { signal }).catch(() => {});
    }
  }

  /** The controller's copy of a gateway object, if it has one. With `ready`, it waits a while for that to accept it. */
  copyOf(endpoint: Shared, row: Item, ready: (copy?: Item) => boolean = () => true): Promise<Item | undefined> {
    const resource__ansible_id = ansibleIdOf(row);
    if (!resource__ansible_id) throw new TaskError(`"${nameOf(row)}" has no ansible_id to find it by.`);
    return this.poll(
      async () => (await this.directory.list('controller', endpoint, { resource__ansible_id }))[0],
      ready,
    );
  }

  /** An id that the controller itself knows. For a stand-in, that has to wait until the object arrives. */
  async realId(endpoint: Shared, id: number): Promise<number> {
    if (!isStandIn(id)) return id;
    const { body } = await this.send<Item>('GET', `gateway:${endpoint}/${id - STAND_IN}`);
    const copy = await this.copyOf(endpoint, body, Boolean);
    if (copy) return copy.id;
    const what = `${endpoint.slice(0, -1)} "${nameOf(body)}"`;
    throw new TaskError(
      `The ${what} is at the gateway, but has not reached the controller. ${CATCHING_UP} Run again then.`,
    );
  }
}
