import { Batcher } from '../base/batcher.ts';
import type { Item } from '../base/items.ts';
import type { Fields } from '../base/values.ts';
import { ApiError, type Client, type Reply } from '../http/index.ts';
import { readScript } from '../read/index.ts';

/** The server's default limit for one bulk request. */
const MAX_CREATES = 100;

/** Sends a refused batch again in two halves. The server's limit may be lower than usual, or one host may be bad. */
export async function inHalves<T>(batch: T[], send: (half: T[]) => Promise<void>): Promise<void> {
  const middle = Math.ceil(batch.length / 2);
  await send(batch.slice(0, middle));
  await send(batch.slice(middle));
}

interface NewHost {
  fields: Fields;
  onStray(): void;
  /** The host, once the server has created it. */
  made?: Item | undefined;
}

/** Creates hosts with the server's bulk request, which succeeds or fails as a whole. */
export class HostCreates {
  readonly #creates = new Batcher<NewHost, void>(MAX_CREATES);

  constructor(private readonly client: Client) {}

  /** Gives undefined if the host has to be created alone. That is also how a bad host gets an error of its own. */
  async create({ inventory, ...fields }: Fields, onStray: () => void): Promise<Item | undefined> {
    const host: NewHost = { fields, onStray };
    try {
      await this.#creates.add(inventory, host, (hosts) => this.#create(inventory as number, hosts));
    } catch (error) {
      // The batch may have been split, and have failed after this host's half was created.
      if (!host.made) throw error;
    }
    return host.made && { ...host.made, type: 'host', inventory };
  }

  async #create(inventory: number, batch: NewHost[]): Promise<void> {
    if (batch.length < 2) return;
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
      for (const host of batch) host.made = body.hosts.find(({ name }) => name === host.fields.name);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      if (error.status === 400) await inHalves(batch, (half) => this.#create(inventory, half));
    }
  }
}
