import { NoServiceError } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import { Memo } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import type { Catalog, Match } from '../catalog/index.ts';
import { type Client, hasStatus, type Query, unlessStatus } from '../http/index.ts';
import type { Hosts } from './hosts.ts';
import { seesEverything } from './login.ts';
import { Table } from './table.ts';

/** The ids of the objects that have any member in a relation, or undefined if the server cannot filter on that. */
export function havingMembers(
  list: (query: Query) => Promise<Item[]>,
  relation: string,
): Promise<Set<number> | undefined> {
  return list({ [`${relation}__isnull`]: false }).then(
    (rows) => new Set(rows.map((row) => row.id)),
    unlessStatus(400, 403),
  );
}

/**
 * Every list of a server, each read whole and once. A plan that looks at everything uses this instead of lookups, so
 * that it costs no more than a dump. Hosts and groups that inventory sources made are left out, as there can be very many.
 */
export class WholeLists {
  readonly #reads = new Memo();

  /** With the name of an `organization`, the hosts and groups of others are left out too. */
  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    private readonly hosts: Hosts,
    private readonly organization?: string,
  ) {}

  /** The rows that match, of those that people have made. */
  async configured(endpoint: string, match: Match): Promise<Item[]> {
    const tables = await Promise.all(this.catalog.listedAt(endpoint).map((kind) => this.#table(kind.endpoint)));
    return tables.flatMap((table) => table.find(match));
  }

  /** The rows that match, or undefined if one that is left out may match too. */
  async find(endpoint: string, match: Match): Promise<Item[] | undefined> {
    const rows = await this.configured(endpoint, match);
    const unique = 'id' in match || ('name' in match && 'inventory' in match);
    return !this.catalog.kind(endpoint).importable || (unique && rows.length) ? rows : undefined;
  }

  /** False if an object surely has no members in a relation. One request tells that for all objects of its kind. */
  async mayHave(endpoint: string, { id }: Item, relation: string): Promise<boolean> {
    const { catalog, client } = this;
    // Every team holds a role on itself.
    if (endpoint === 'teams') return true;
    const of = catalog.relation(catalog.kind(endpoint), relation).endpoint;
    const noneSeen = catalog.has(of) && (await this.find(of, {}))?.length === 0;
    if (noneSeen && (await this.#reads.once('me', () => client.all('me'))).some(seesEverything)) return false;
    const reading = (): ReturnType<typeof havingMembers> =>
      havingMembers((query) => client.all(endpoint, query), relation);
    return (await this.#reads.once(`${endpoint} having ${relation}`, reading))?.has(id) ?? true;
  }

  #table(endpoint: string): Promise<Table> {
    const query = { inventory_sources__isnull: true, inventory__organization__name: this.organization };
    return this.#reads.once(endpoint, async () => {
      if (endpoint === 'hosts') return new Table(await this.#allHosts());
      const reading = this.client.all(endpoint, this.catalog.kind(endpoint).importable ? query : {});
      // Only a superuser may list the management jobs, and they are one part of a longer list.
      const unseen = (error: unknown): Promise<Item[]> =>
        error instanceof NoServiceError || (this.catalog.kind(endpoint).isBuiltIn === true && hasStatus(error, 403))
          ? Promise.resolve([])
          : Promise.reject(error);
      return new Table(await reading.catch(unseen));
    });
  }

  async #allHosts(): Promise<Item[]> {
    const isCovered = (inventory: Item): boolean =>
      this.organization === undefined || this.organization === dig(inventory, 'summary_fields', 'organization', 'name');
    const inventories = (await this.configured('inventories', {})).filter((one) => !one.kind && isCovered(one));
    return (await Promise.all(inventories.map((one) => this.hosts.configured(one)))).flatMap((table) => table.find({}));
  }
}
