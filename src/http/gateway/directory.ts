import { NotFoundError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { readAll } from '../paging.ts';
import type { Item, Query, Send } from '../types.ts';

/** This many `ansible_id`s fit into an address that any proxy accepts. */
const VALUES_PER_REQUEST = 80;

/** What only the gateway has gets this plus its id there, in place of an id of the controller's. */
export const STAND_IN = 1_000_000_000;

export const SHARED = ['organizations', 'teams', 'users'] as const;

export type Shared = (typeof SHARED)[number];

export const isShared = (endpoint: unknown): endpoint is Shared => SHARED.includes(endpoint as Shared);

export const isStandIn = (id: unknown): boolean => Number(id) > STAND_IN;

export function ansibleIdOf(row: unknown): string | undefined {
  const id = dig(row, 'summary_fields', 'resource', 'ansible_id') ?? dig(row, 'resource', 'ansible_id');
  return id as string | undefined;
}

/** Knows the ids that an organization, team or user has in each service. Only its `ansible_id` is the same in all. */
export class Directory {
  /** By a key such as `gateway:teams/7`. */
  readonly #ansibleIds = new Map<string, string>();
  /** By a key such as `gateway:teams/` and the `ansible_id`. */
  readonly #ids = new Map<string, number>();

  /** `onRow` is told of each row of the controller's that the directory sees. */
  constructor(
    readonly send: Send,
    private readonly onRow: (endpoint: Shared, row: Item) => void,
  ) {}

  /** Remembers the ids of rows that a service has given. */
  learn(service: string, endpoint: Shared, rows: readonly Item[]): void {
    for (const row of rows) {
      const ansibleId = ansibleIdOf(row);
      if (service === 'controller') this.onRow(endpoint, row);
      if (!ansibleId) continue;
      this.#ansibleIds.set(`${service}:${endpoint}/${row.id}`, ansibleId);
      this.#ids.set(`${service}:${endpoint}/${ansibleId}`, row.id);
    }
  }

  /** Reads a service's own rows. */
  async list(service: string, endpoint: Shared, query: Query = {}): Promise<Item[]> {
    const rows = await readAll(this.send, `${service}:${endpoint}`, query);
    this.learn(service, endpoint, rows);
    return rows;
  }

  /** Reads at least those of a service's rows whose `field` has one of these values. */
  async having(service: string, endpoint: Shared, field: string, values: readonly unknown[]): Promise<Item[]> {
    // Other services have no filter for several values.
    if (service !== 'gateway' && service !== 'controller') return values.length ? this.list(service, endpoint) : [];
    const lists: Promise<Item[]>[] = [];
    for (let at = 0; at < values.length; at += VALUES_PER_REQUEST)
      lists.push(this.list(service, endpoint, { [`${field}__in`]: values.slice(at, at + VALUES_PER_REQUEST).join() }));
    return (await Promise.all(lists)).flat();
  }

  /** Whether a row of the gateway's has been seen to have a copy at the controller. */
  hasCopy(endpoint: Shared, row: Item): boolean {
    return this.#ids.has(`controller:${endpoint}/${ansibleIdOf(row)}`);
  }

  /** For each id in one service, that object's id in another. It asks once for all that it does not know. */
  async translate(endpoint: Shared, ids: readonly number[], from: string, to: string): Promise<Map<number, number>> {
    const unique = [...new Set(ids)];
    const keyOf = (id: number): string =>
      from === 'controller' && isStandIn(id) ? `gateway:${endpoint}/${id - STAND_IN}` : `${from}:${endpoint}/${id}`;
    const ansibleId = (id: number): string | undefined => this.#ansibleIds.get(keyOf(id));
    const idIn = (service: string, id: number): number | undefined =>
      this.#ids.get(`${service}:${endpoint}/${ansibleId(id)}`);
    const ask = (service: string, among: number[]): Promise<Item[]> =>
      this.having(
        service,
        endpoint,
        'resource__ansible_id',
        among.flatMap((id) => (idIn(service, id) ? [] : (ansibleId(id) ?? []))),
      );

    const unknown = unique.filter((id) => !ansibleId(id));
    await this.having(
      from,
      endpoint,
      'id',
      unknown.filter((id) => !isStandIn(id)),
    );
    await this.having(
      'gateway',
      endpoint,
      'id',
      unknown.filter(isStandIn).map((id) => id - STAND_IN),
    );
    await ask(to, unique);
    if (to === 'controller')
      await ask(
        'gateway',
        unique.filter((id) => !idIn(to, id)),
      );
    const standIn = (id: number): number | undefined => {
      const atGateway = to === 'controller' && idIn('gateway', id);
      return atGateway ? STAND_IN + atGateway : undefined;
    };
    const pairs = unique.map((id) => [id, idIn(to, id) ?? standIn(id)]);
    return new Map(pairs.filter(([, other]) => other !== undefined) as [number, number][]);
  }

  /** The id in a service of the object that has `id` at the controller, if the login can see it there. */
  async find(service: string, endpoint: Shared, id: unknown): Promise<number | undefined> {
    return (await this.translate(endpoint, [Number(id)], 'controller', service)).get(Number(id));
  }

  /** As `find`, but a missing object is an error. */
  async idIn(service: string, endpoint: Shared, id: unknown): Promise<number> {
    const found = await this.find(service, endpoint, id);
    if (found) return found;
    const what = `${endpoint.slice(0, -1)} with the id ${id} at the controller`;
    throw new NotFoundError(`The ${what} is not in the ${service} service, or this login cannot see it there.`);
  }
}
