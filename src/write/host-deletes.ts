import { Batcher } from '../base/batcher.ts';
import type { Item } from '../base/items.ts';
import { ApiError, type Client, hasStatus, type Reply } from '../http/index.ts';
import { inHalves } from './host-creates.ts';

/** The server's default limit for one bulk request is 250. */
const MAX_DELETES = 200;

/** Gives undefined if the server has refused a request, and so has changed nothing. */
function unlessRefused(error: unknown): Promise<undefined> {
  return error instanceof ApiError && error.status < 500 ? Promise.resolve(undefined) : Promise.reject(error);
}

/** Deletes hosts with the server's bulk request, which succeeds or fails as a whole. */
export class HostDeletes {
  readonly #batches = new Batcher<number, unknown>(MAX_DELETES);
  readonly #jobChecks = new Batcher<Item, Set<unknown> | undefined>(Infinity);
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: Client) {}

  async delete(id: number): Promise<void> {
    await this.#batches.add('all', id, (ids) => {
      // A batch keeps the server busy for seconds. Several at once would all run into the request timeout.
      const sent = this.#last.then(() => this.#send(ids));
      this.#last = sent.catch(() => {});
      return sent;
    });
  }

  /**
   * Deletes a host together with others, or gives false if it needs a request of its own. Not every server has the bulk
   * request, and only a single deletion is refused while a job runs on the host's inventory.
   */
  async deleteIfIdle(host: Item): Promise<boolean> {
    const busy = await this.#jobChecks.add('all', host, async ({ length }) =>
      length > 2 ? this.#busyInventories() : undefined,
    );
    if (!busy || busy.has(host.inventory)) return false;
    return (await this.delete(host.id).then(() => true, unlessRefused)) ?? false;
  }

  /** The ids of the inventories that unfinished jobs use, or undefined if one request does not tell. */
  async #busyInventories(): Promise<Set<unknown> | undefined> {
    const query = { status__in: 'new,pending,waiting,running', page_size: 200 };
    const page = await this.client.page('unified_jobs', query).catch(unlessRefused);
    return page && !page.next ? new Set(page.results.map(({ inventory }) => inventory)) : undefined;
  }

  async #send(ids: number[]): Promise<never[]> {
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
      if (left.length < ids.length) return left.length ? this.#send(left) : [];
      if (ids.length < 2) throw error;
      return inHalves(ids, (half) => this.#send(half));
    }
  }
}
