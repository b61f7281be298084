import { Batcher } from '../base/batcher.ts';
import type { Item } from '../base/items.ts';
import { groupBy } from '../base/lists.ts';
import { settleAll } from '../base/promises.ts';
import { ApiError, type Client, hasStatus, isDeleted, type Reply } from '../http/index.ts';
import { inHalves } from './host-creates.ts';

/** The server's default limit for one bulk request is 250. */
const MAX_DELETES = 200;

/** Deletes hosts with the server's bulk request, which succeeds or fails as a whole. */
export class HostDeletes {
  readonly #batches = new Batcher<number, void>(MAX_DELETES);
  readonly #checkedBatches = new Batcher<Item, void>(MAX_DELETES);
  /** A batch can take several requests. If a later one fails, the hosts of the earlier ones are still deleted. */
  readonly #deleted = new Set<number>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: Client) {}

  /** Deletes a host together with others, even while a job runs on its inventory. */
  async delete(id: number): Promise<void> {
    try {
      await this.#batches.add('all', id, (ids) => this.#inTurn(() => this.#send(ids)));
    } catch (error) {
      if (!this.#deleted.has(id)) throw error;
    }
  }

  /**
   * Deletes a host together with others, or gives false if it needs a request of its own. That is so when it has few
   * others beside it, when a job runs on its inventory, and when the server refuses or lacks the bulk request.
   */
  async deleteIfIdle(host: Item): Promise<boolean> {
    try {
      await this.#checkedBatches.add('all', host, (hosts) => this.#inTurn(() => this.#sendIfIdle(hosts)));
    } catch (error) {
      const refused = error instanceof ApiError && error.status < 500;
      if (!refused && !this.#deleted.has(host.id)) throw error;
    }
    return this.#deleted.has(host.id);
  }

  /** A batch keeps the server busy for seconds. Several at once would all run into the request timeout. */
  #inTurn(send: () => Promise<void>): Promise<void> {
    const sent = this.#last.then(send);
    this.#last = sent.catch(() => {});
    return sent;
  }

  /**
   * The server refuses a single deletion while a job runs on the inventory, but does not refuse the bulk request. The
   * login may not see that job. So one host of each inventory is deleted alone, and the others follow only if it was.
   */
  async #sendIfIdle(hosts: Item[]): Promise<void> {
    const others = await settleAll(
      [...groupBy(hosts, ({ inventory }) => inventory).values()].map(async ([first, ...rest]) =>
        first && rest.length > 1 && (await this.#sendAlone(first.id)) ? rest : [],
      ),
    );
    await this.#send(others.flat().map(({ id }) => id));
  }

  async #sendAlone(id: number): Promise<boolean> {
    const [send, path] = [this.client.request.bind(this.client), `hosts/${id}`];
    try {
      await send('DELETE', path, { recover: isDeleted(send, path) });
      this.#deleted.add(id);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
    return this.#deleted.has(id);
  }

  async #send(ids: number[]): Promise<void> {
    if (!ids.length) return;
    const remaining = async (): Promise<number[]> => {
      const left = (await this.client.all('hosts', { id__in: ids.join() })).map(({ id }) => id);
      for (const id of ids) if (!left.includes(id)) this.#deleted.add(id);
      return left;
    };
    const recover = async (): Promise<Reply | undefined> =>
      (await remaining()).length ? undefined : { status: 201, body: {} };
    try {
      await this.client.request('POST', 'bulk/host_delete', { body: { hosts: ids }, recover });
      for (const id of ids) this.#deleted.add(id);
    } catch (error) {
      if (!hasStatus(error, 400)) throw error;
      // The server refuses the whole batch if someone else has deleted one of its hosts.
      const left = await remaining();
      if (left.length < ids.length) return this.#send(left);
      if (ids.length < 2) throw error;
      await inHalves(ids, (half) => this.#send(half));
    }
  }
}
