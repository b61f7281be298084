import { setImmediate } from 'node:timers/promises';
import type { Item } from '../base/items.ts';
import type { Fields } from '../base/values.ts';
import { ApiError, type Client, hasStatus, type Reply } from '../http/index.ts';
import { readScript } from '../read/index.ts';

/** The server's default limits for one bulk request are 100 hosts to create and 250 to delete. */
const MAX_CREATES = 100;
const MAX_DELETES = 200;

/** Collects what is added during one turn of the event loop, and sends it together. */
class Batcher<T, R> {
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

/** Sends a refused batch again in two halves. The server's limit may be lower than usual, or one host may be bad. */
async function inHalves<T, U>(batch: T[], send: (half: T[]) => Promise<U[]>): Promise<U[]> {
  const middle = Math.ceil(batch.length / 2);
  return [...(await send(batch.slice(0, middle))), ...(await send(batch.slice(middle)))];
}

interface NewHost {
  fields: Fields;
  onStray(): void;
}

/** Creates and deletes hosts with the server's bulk requests, each of which succeeds or fails as a whole. */
export class HostBatches {
  readonly #creates = new Batcher<NewHost, Item[]>(MAX_CREATES);
  readonly #deletes = new Batcher<number, unknown>(MAX_DELETES);

  constructor(private readonly client: Client) {}

  /** Gives undefined if the host has to be created alone. That is also how a bad host gets an error of its own. */
  async create({ inventory, ...fields }: Fields, onStray: () => void): Promise<Item | undefined> {
    const all = await this.#creates.add(inventory, { fields, onStray }, (hosts) =>
      this.#create(inventory as number, hosts),
    );
    const made = all.find(({ name }) => name === fields.name);
    return made && { ...made, type: 'host', inventory };
  }

  async delete(id: number): Promise<void> {
    await this.#deletes.add('all', id, (ids) => this.#delete(ids));
  }

  async #create(inventory: number, batch: NewHost[]): Promise<Item[]> {
    if (batch.length < 2) return [];
    const hosts = batch.map(({ fields }) => fields);
    const onStray = (): void => {
      for (const host of batch) host.onStray();
    };
    const recover = async (): Promise<Reply<{ hosts: Item[] }> | undefined> => {
      const script = await readScript(this.client, { id: inventory });
      const found = hosts.flatMap((host) =>
        script.hosts.find({ name: String(host.name) }).map((row) => ({ ...row, ...host })),
      );
      return found.length === hosts.length ? { status: 201, body: { hosts: found as Item[] } } : undefined;
    };
    try {
      const { body } = await this.client.request('POST', 'bulk/host_create', {
        body: { inventory, hosts },
        recover,
        onStray,
      });
      return body.hosts;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      return error.status === 400 ? inHalves(batch, (half) => this.#create(inventory, half)) : [];
    }
  }

  async #delete(ids: number[]): Promise<never[]> {
    const remaining = async (): Promise<number[]> =>
      (await this.client.all('hosts', { id__in: ids.join() })).map(({ id }) => id);
    const recover = async (): Promise<Reply | undefined> =>
      (await remaining()).length ? undefined : { status: 201, body: {} };
    try {
      await this.client.request('POST', 'bulk/host_delete', { body: { hosts: ids }, recover });
      return [];
    } catch (error) {
      if (!hasStatus(error, 400)) throw error;
      // The server refuses the whole batch if someone else has deleted one of its hosts.
      const left = await remaining();
      if (left.length < ids.length) return left.length ? this.#delete(left) : [];
      if (ids.length < 2) throw error;
      return inHalves(ids, (half) => this.#delete(half));
    }
  }
}
