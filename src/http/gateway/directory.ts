import { NotFoundError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { readList } from '../paging.ts';
import type { Item, Query, Send } from '../types.ts';

/** This many `ansible_id`s fit into an address that any proxy accepts. */
const IDS_PER_REQUEST = 80;

export const SHARED = ['organizations', 'teams', 'users'];

export function ansibleIdOf(row: unknown): string | undefined {
  return (dig(row, 'summary_fields', 'resource', 'ansible_id') ?? dig(row, 'resource', 'ansible_id')) as
    | string
    | undefined;
}

/** Knows the ids that an organization, team or user has in each service. Only its `ansible_id` is the same in all. */
export class Directory {
  /** By a key such as `gateway:teams/7`. */
  readonly #ansibleIds = new Map<string, string>();
  /** By a key such as `gateway:teams/` and the `ansible_id`. */
  readonly #ids = new Map<string, number>();

  constructor(readonly send: Send) {}

  /** Remembers the ids of rows that a service has given. */
  learn(service: string, endpoint: string, rows: readonly Item[]): void {
    for (const row of rows) {
      const ansibleId = ansibleIdOf(row);
      if (!ansibleId) continue;
      this.#ansibleIds.set(`${service}:${endpoint}/${row.id}`, ansibleId);
      this.#ids.set(`${service}:${endpoint}/${ansibleId}`, row.id);
    }
  }

  /** For each id in one service, that object's id in another. It asks once for all that it does not know. */
  async translate(endpoint: string, ids: readonly number[], from: string, to: string): Promise<Map<number, number>> {
    const ansibleId = (id: number): string | undefined => this.#ansibleIds.get(`${from}:${endpoint}/${id}`);
    const translated = (id: number): number | undefined => this.#ids.get(`${to}:${endpoint}/${ansibleId(id)}`);
    const unique = [...new Set(ids)];
    await this.#ask(
      from,
      endpoint,
      'id',
      unique.filter((id) => !ansibleId(id)),
    );
    await this.#ask(
      to,
      endpoint,
      'resource__ansible_id',
      unique.flatMap((id) => (translated(id) ? [] : (ansibleId(id) ?? []))),
    );
    return new Map(unique.flatMap((id) => (translated(id) ? [[id, translated(id) as number]] : [])));
  }

  /** The same for one object, which must be in both. */
  async idIn(to: string, endpoint: string, id: number, from = 'controller'): Promise<number> {
    const found = (await this.translate(endpoint, [id], from, to)).get(id);
    if (found) return found;
    throw new NotFoundError(`The ${from}'s ${endpoint}/${id} is not known to the ${to}.`);
  }

  async #ask(service: string, endpoint: string, field: string, values: readonly (string | number)[]): Promise<void> {
    const read = async (query: Query): Promise<void> => {
      for await (const row of readList(this.send, `${service}:${endpoint}`, query))
        this.learn(service, endpoint, [row]);
    };
    // Other services have no filter for several values.
    if (service !== 'gateway' && service !== 'controller') return values.length ? read({}) : undefined;
    for (let at = 0; at < values.length; at += IDS_PER_REQUEST)
      await read({ [`${field}__in`]: values.slice(at, at + IDS_PER_REQUEST).join() });
  }
}
