import type { Client, Item, Query } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { Overlay } from './overlay.ts';
import { membersInRow, readScript, SCRIPT_FIELDS, type Script } from './shortcuts.ts';
import { type Match, Table } from './table.ts';

/** How many rows of a list, and of an inventory's script, cost as much as one lookup by name. */
const ROWS_PER_LOOKUP = 20;
const SCRIPT_HOSTS_PER_LOOKUP = 500;

/** Keeps a query within the address length that servers accept, even when every character is escaped. */
const MAX_NAMES_LENGTH = 400;

export interface Demand {
  /** The names that will be looked up, by endpoint. */
  expected: ReadonlyMap<string, ReadonlySet<unknown>>;
  /** How long each list was when last seen. */
  sizes: Map<string, number>;
}

export async function readAll(client: Client, path: string, query?: Query): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of client.list(path, query)) items.push(item);
  return items;
}

function keyOf(endpoint: string, match: Match): string {
  return `${endpoint}?${JSON.stringify(match)}`;
}

export function queryOf(match: Match): Query {
  return Object.fromEntries(
    Object.entries(match).map(([field, value]) => (value === null ? [`${field}__isnull`, true] : [field, value])),
  );
}

/**
 * The server as read during a short stretch of a run, with that stretch's writes laid over it.
 * Given a `demand`, it reads a whole list once the single lookups would cost more than that.
 */
export class Snapshot {
  readonly written = new Overlay();
  readonly taken = performance.now();
  readonly #reads = new Map<string, Promise<unknown>>();
  readonly #lookups = new Map<string, number>();
  readonly #seen = new Map<string, Item>();

  constructor(
    private readonly client: Client,
    private readonly demand?: Demand,
  ) {}

  /** `needs` names the fields that the caller will read; without it, all. */
  async find(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const pending = Object.values(match).some(isPending);
    return this.written.over(endpoint, match, pending ? [] : await this.#read(endpoint, match, needs));
  }

  async members(endpoint: string, item: Item, relation: string): Promise<Item[]> {
    const path = `${endpoint}/${item.id}/${relation}`;
    const known = this.written.members(endpoint, item.id, relation) ?? membersInRow(item, relation);
    const read = known ?? (await this.#groupMembers(endpoint, item, relation));
    return read ?? this.#once(path, () => readAll(this.client, path));
  }

  /** Starts on the lists that will be wanted anyway. A failure surfaces when one is really needed. */
  prefetch(): void {
    for (const [endpoint, expected] of this.demand?.expected ?? []) {
      const names = [...expected].filter((name) => typeof name === 'string');
      if (endpoint === 'hosts' || expected.size < 2) continue;
      // This list repeats all templates and projects, in the dearest rows that the server has.
      if (endpoint === 'unified_job_templates' && names.join().length < MAX_NAMES_LENGTH)
        this.#readNamed(endpoint, names);
      else this.#list(endpoint, {}).catch(() => {});
    }
  }

  /** Answers the lookups of these names with one request. */
  #readNamed(endpoint: string, names: string[]): void {
    if (!names.length) return;
    const reading = readAll(this.client, endpoint, { or__name: names });
    for (const name of names) {
      void this.#once(keyOf(endpoint, { name }), async () => (await reading).filter((row) => row.name === name));
    }
  }

  async #read(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const seen = this.#seen.get(`${endpoint}/${match.id}`);
    if (seen) return new Table([seen]).find(match);
    const brief = endpoint === 'hosts' && needs?.every((field) => SCRIPT_FIELDS.includes(field));
    const key = keyOf(endpoint, match);
    // Once for each question, so that many tasks asking the same do not count as demand for the whole list.
    return this.#once(brief && !this.#reads.has(key) ? `${key} brief` : key, async () => {
      const table = await this.#inBulk(endpoint, match, brief);
      if (table) return table.find(match);
      const rows = await readAll(this.client, endpoint, queryOf(match));
      for (const row of rows) this.#seen.set(`${endpoint}/${row.id}`, row);
      return rows;
    });
  }

  /** Hosts are far more than anything else, so they are listed an inventory at a time. */
  async #inBulk(endpoint: string, { inventory }: Match, brief?: boolean): Promise<Table | undefined> {
    if (endpoint !== 'hosts') return this.#list(endpoint, {});
    if (typeof inventory !== 'number') return undefined;
    return brief ? (await this.#script(inventory))?.hosts : this.#list(endpoint, { inventory });
  }

  async #list(endpoint: string, part: Match): Promise<Table | undefined> {
    const key = `${endpoint}#${part.inventory ?? ''}`;
    const pays = (): boolean => this.#pays(endpoint, key, (this.demand?.sizes.get(key) ?? 0) / ROWS_PER_LOOKUP);
    this.#count(key);
    if (!this.#reads.has(key) && !pays()) return undefined;
    const first = await this.#once(key, async () => {
      // No more rows than the lookups would cost, in case the list turns out to be long.
      const page_size = Math.min(200, this.#wanted(endpoint, key) * ROWS_PER_LOOKUP);
      const page = await this.client.page(endpoint, { ...part, page_size });
      this.demand?.sizes.set(key, page.count);
      return page.next ? undefined : new Table(page.results);
    });
    if (first || !pays()) return first;
    return this.#once(`${key} whole`, async () => new Table(await readAll(this.client, endpoint, part)));
  }

  async #script(id: number): Promise<Script | undefined> {
    if (!this.demand) return undefined;
    const key = `script#${id}`;
    this.#count(key);
    const [inventory] = await this.find('inventories', { id });
    // The script of a smart or constructed inventory lists hosts that belong to others.
    if (!inventory || inventory.kind) return undefined;
    const cost = Number(inventory.total_hosts ?? 0) / SCRIPT_HOSTS_PER_LOOKUP;
    return this.#pays('hosts', key, cost) ? this.#once(key, () => readScript(this.client, inventory)) : undefined;
  }

  async #groupMembers(endpoint: string, group: Item, relation: string): Promise<Item[] | undefined> {
    // The script knows groups by name, which a write may have changed since.
    if (endpoint !== 'groups' || this.written.has(endpoint, group.id) || !/^(hosts|children)$/.test(relation))
      return undefined;
    const script = await this.#script(group.inventory as number);
    const names = script?.members(String(group.name), relation);
    if (relation === 'children' && names?.length) return undefined;
    return script && names?.flatMap((name) => script.hosts.find({ name }));
  }

  #count(key: string): void {
    this.#lookups.set(key, (this.#lookups.get(key) ?? 0) + 1);
  }

  #wanted(endpoint: string, key: string): number {
    return Math.max(this.#lookups.get(key) ?? 0, this.demand?.expected.get(endpoint)?.size ?? 0);
  }

  #pays(endpoint: string, key: string, cost: number): boolean {
    return this.demand !== undefined && this.#wanted(endpoint, key) >= 2 + Math.floor(cost);
  }

  #once<T>(key: string, read: () => Promise<T>): Promise<T> {
    let reading = this.#reads.get(key) as Promise<T> | undefined;
    if (!reading) {
      reading = read();
      this.#reads.set(key, reading);
      reading.catch(() => this.#reads.delete(key));
    }
    return reading;
  }
}
