import { TaskError } from '../base/errors.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { poll, type Waiter } from '../base/polling.ts';
import { identityFields, type Kind } from '../catalog/index.ts';
import { type Client, deleteAt, hasStatus } from '../http/index.ts';

/** As many as fit into one URL. */
const MAX_NAMES = 20;

interface Batch {
  names: string[];
  rows: Promise<Item[]>;
}

/**
 * The database does not keep the names of projects and templates unique, so two runs can create the same one at once.
 * This checks for a duplicate after each such create. One request covers all that were made while the last was running.
 */
export class DuplicateFinder {
  readonly #open = new Map<string, Batch>();
  readonly #last = new Map<string, Promise<unknown>>();

  constructor(private readonly client: Client) {}

  /** An object that has the same identity as `made`, and was created before it. */
  async older(kind: Kind, made: Item): Promise<Item | undefined> {
    const { endpoint } = kind;
    let batch = this.#open.get(endpoint);
    if (!batch || batch.names.length === MAX_NAMES) {
      const names: string[] = [];
      batch = { names, rows: this.#read(endpoint, names) };
      this.#open.set(endpoint, batch);
      this.#last.set(endpoint, batch.rows);
    }
    batch.names.push(String(made.name));
    const identity = identityFields(kind);
    return (await batch.rows).find((row) => row.id < made.id && identity.every((field) => row[field] === made[field]));
  }

  async #read(endpoint: string, names: string[]): Promise<Item[]> {
    await this.#last.get(endpoint);
    if (this.#open.get(endpoint)?.names === names) this.#open.delete(endpoint);
    // The create has happened, and must be reported even if this cannot be read.
    return this.client.all(endpoint, { or__name: names }).catch(() => []);
  }
}

/** Deletes the duplicate that this run has made. A new project cannot be deleted until its first sync is over. */
export async function deleteDuplicate(client: Client, waiter: Waiter, endpoint: string, made: Item): Promise<void> {
  const what = `${wordsOf(made.type)} "${made.name}"`;
  const attempt = (): Promise<unknown> =>
    deleteAt(client.request.bind(client), `${endpoint}/${made.id}`).catch((error: unknown) =>
      hasStatus(error, 403, 409) ? undefined : Promise.reject(error),
    );
  if (!(await poll(waiter, `a second ${what} to be deleted`, attempt, { timeout: 120 })))
    throw new TaskError(`Another run created the ${what} at the same moment. Delete the second one, id ${made.id}.`);
}
