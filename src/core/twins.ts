import { TaskError } from '../base/errors.ts';
import { hasStatus } from '../http/errors.ts';
import type { Client, Item } from '../http/index.ts';
import { endpointOf, wordsOf } from './endpoints.ts';
import { readAll } from './snapshot.ts';
import type { Task } from './task.ts';
import { poll } from './wait.ts';

/** Few enough for one URL. */
const MAX_NAMES = 20;

interface Batch {
  names: string[];
  rows: Promise<Item[]>;
}

/**
 * The database does not keep the names of projects and templates unique, so two creates at the same moment both
 * succeed. This looks for such twins, with one request for all that were created while the last was under way.
 */
export class TwinFinder {
  readonly #open = new Map<string, Batch>();
  readonly #last = new Map<string, Promise<unknown>>();

  constructor(private readonly client: Client) {}

  /** The first object with the name and parents of one that was just created, if that is another. */
  async older(endpoint: string, made: Item): Promise<Item | undefined> {
    let batch = this.#open.get(endpoint);
    if (!batch || batch.names.length === MAX_NAMES) {
      const names: string[] = [];
      batch = { names, rows: this.#read(endpoint, names) };
      this.#open.set(endpoint, batch);
      this.#last.set(endpoint, batch.rows);
    }
    batch.names.push(String(made.name));
    const identity = ['name', ...Object.keys(endpointOf(endpoint).parents)];
    return (await batch.rows).find((row) => row.id < made.id && identity.every((field) => row[field] === made[field]));
  }

  async #read(endpoint: string, names: string[]): Promise<Item[]> {
    await this.#last.get(endpoint);
    if (this.#open.get(endpoint)?.names === names) this.#open.delete(endpoint);
    // The create has happened, and must be reported even if this cannot be read.
    return readAll(this.client, endpoint, { or__name: names }).catch(() => []);
  }
}

/** Deletes the younger of two twins. A new project cannot be deleted until its first sync is over. */
export async function withdraw(task: Task, endpoint: string, { id, name, type }: Item): Promise<void> {
  const what = `${wordsOf(type)} "${name}"`;
  const attempt = (): Promise<unknown> =>
    task.connection.client
      .request('DELETE', `${endpoint}/${id}`)
      .catch((error: unknown) => (hasStatus(error, 403, 409) ? undefined : Promise.reject(error)));
  if (!(await poll(task, `a second ${what} to be deleted`, attempt, { timeout: 120 })))
    throw new TaskError(`Another run created the ${what} at the same moment. Delete the second one, id ${id}.`);
}
