import { setImmediate } from 'node:timers/promises';
import type { Fields } from '../base/values.ts';
import { ApiError, type Client, type Item, type Reply } from '../http/index.ts';
import { readScript } from './shortcuts.ts';

/** The server's default limit for one request. */
const MAX_HOSTS = 100;

interface Batch {
  hosts: Fields[];
  made: Promise<Item[]>;
}

/** For a batch that was refused: the server's limit may be lower than usual, or one member may be at fault. */
export async function inHalves<T, U>(batch: T[], send: (half: T[]) => Promise<U[]>): Promise<U[]> {
  const middle = Math.ceil(batch.length / 2);
  return [...(await send(batch.slice(0, middle))), ...(await send(batch.slice(middle)))];
}

/** Sends hosts that are being created at the same moment in one request. */
export class HostBatcher {
  readonly #open = new Map<unknown, Batch>();

  constructor(private readonly client: Client) {}

  /** Gives undefined when the host has to be created alone, which also gives a bad one its own error. */
  async create({ inventory, ...host }: Fields): Promise<Item | undefined> {
    let batch = this.#open.get(inventory);
    if (!batch || batch.hosts.length === MAX_HOSTS) {
      const hosts: Fields[] = [];
      batch = { hosts, made: this.#send(inventory as number, hosts) };
      this.#open.set(inventory, batch);
    }
    batch.hosts.push(host);
    const made = (await batch.made).find(({ name }) => name === host.name);
    return made && { ...made, type: 'host', inventory };
  }

  async #send(inventory: number, hosts: Fields[]): Promise<Item[]> {
    await setImmediate();
    this.#open.delete(inventory);
    return this.#post(inventory, hosts);
  }

  async #post(inventory: number, hosts: Fields[]): Promise<Item[]> {
    if (hosts.length < 2) return [];
    // The server makes all of a batch or none.
    const recover = async (): Promise<Reply<{ hosts: Item[] }> | undefined> => {
      const script = await readScript(this.client, { id: inventory });
      const found = hosts.flatMap((host) =>
        script.hosts.find({ name: String(host.name) }).map((row) => ({ ...row, ...host })),
      );
      return found.length === hosts.length ? { status: 201, body: { hosts: found as Item[] } } : undefined;
    };
    try {
      return (await this.client.request('POST', 'bulk/host_create', { body: { inventory, hosts }, recover })).body
        .hosts;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      return error.status === 400 ? inHalves(hosts, (half) => this.#post(inventory, half)) : [];
    }
  }
}
