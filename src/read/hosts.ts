// A row of the list of hosts costs the server about a hundred times as much as a host of an inventory's script. So a run
// that is about many hosts takes what it can from scripts, and asks the list only for the hosts that scripts misdescribe.
import { Batcher } from '../base/batcher.ts';
import { groupBy } from '../base/lists.ts';
import { Memo } from '../base/memo.ts';
import type { Catalog, Match } from '../catalog/index.ts';
import { type Client, type Item, PAGE_SIZE, type Query, unlessStatus } from '../http/index.ts';
import { type Demand, ROWS_PER_LOOKUP } from './demand.ts';
import { MAY_HAVE_HIDDEN_VARIABLES, readAllVariables, readScript, type Script } from './inventory-script.ts';
import { fitsQuery } from './queries.ts';
import { Table } from './table.ts';
import { unknownFields } from './unknown-fields.ts';

/** How many hosts of an inventory's script cost as much as one lookup by name. */
const SCRIPT_HOSTS_PER_LOOKUP = 500;

const SCRIPT_FIELDS: readonly string[] = ['name', 'inventory', 'enabled', 'variables'];
const SETTABLE_FIELDS: readonly string[] = [...SCRIPT_FIELDS, 'description', 'instance_id'];

/** How much of a host is read: enough to refer to it, what the script gives, all that can be set, or its whole row. */
export type Detail = 'id' | 'script' | 'settable' | 'all';

export function detailFor(endpoint: string, needs: readonly string[] | undefined): Detail {
  if (endpoint !== 'hosts' || !needs?.every((field) => SETTABLE_FIELDS.includes(field))) return 'all';
  if (!needs.length) return 'id';
  return needs.every((field) => SCRIPT_FIELDS.includes(field)) ? 'script' : 'settable';
}

/** The server counts an inventory's hosts some time after they change, so this may only decide what is cheapest. */
function sizeOf({ total_hosts }: Item): number {
  return Number(total_hosts ?? 0);
}

/** True if the list of an inventory's hosts seems to cost no more than a lookup. */
export function isSmall(inventory: Item): boolean {
  return sizeOf(inventory) <= ROWS_PER_LOOKUP;
}

function within(inventories: readonly Item[]): Query {
  return { inventory__in: inventories.map(({ id }) => id).join() };
}

/** A server may not take a filter, or an inventory may just have been deleted. The caller then reads the slow way. */
const unlessRefused = unlessStatus(400, 403, 404);

/** Reads the hosts of whole inventories, each inventory once. Those that are asked for together share their requests. */
export class Hosts {
  readonly #reads = new Memo();
  readonly #lists = new Batcher<Item, Table>(PAGE_SIZE);

  /** With `always`, an inventory is read whole however few hosts are sought in it. */
  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    private readonly demand: Demand | undefined,
    private readonly always: boolean,
    /** The inventories that the run names, if it has read their list. */
    private readonly named: () => Promise<Item[]>,
  ) {}

  /** The inventory's hosts that match, or undefined if it is cheaper or necessary to ask the list for them. */
  async find(inventory: Item, match: Match, detail: Exclude<Detail, 'all'>): Promise<Item[] | undefined> {
    if (detail === 'id') return (await this.script(inventory))?.hosts.find(match);
    if (detail === 'script')
      return this.#scriptPays(inventory) ? (await this.#withVariables(inventory)).find(match) : undefined;
    const [key, size] = [`hosts of ${inventory.id}`, sizeOf(inventory)];
    this.demand?.count(key);
    if (inventory.kind || !('name' in match) || (isSmall(inventory) && !this.always)) return undefined;
    const listPays = this.always || this.#pays(key, size / ROWS_PER_LOOKUP);
    const found = (await (listPays ? this.configured(inventory) : this.#configuredIfCheap(inventory)))?.find(match);
    if (!found || found.length) return found;
    // If only the script has the name, an inventory source made that host.
    const isImported = (await this.#script(inventory)).hosts.find(match).length > 0;
    return isImported ? (await this.#imported(inventory))?.find(match) : [];
  }

  /** The inventory's script, if that is cheaper than the lookups that it saves. */
  async script(inventory: Item): Promise<Script | undefined> {
    return this.#scriptPays(inventory) ? this.#script(inventory) : undefined;
  }

  /** The inventory's hosts that no inventory source made, with every field that can be set. */
  configured(inventory: Item): Promise<Table> {
    const key = `hosts of ${inventory.id}`;
    return this.#reads.once(key, async () => {
      const reading = this.#lists.add('all', inventory, async (batch) => new Table(await this.#readConfigured(batch)));
      return new Table((await (this.demand?.timed(key, reading) ?? reading)).find({ inventory: inventory.id }));
    });
  }

  /** As `configured`, for a run that seeks too few of the hosts to read their list. It reads at most one page of that. */
  async #configuredIfCheap(inventory: Item): Promise<Table | undefined> {
    const key = `cheap hosts of ${inventory.id}`;
    const cost = (2 * sizeOf(inventory)) / SCRIPT_HOSTS_PER_LOOKUP + PAGE_SIZE / ROWS_PER_LOOKUP;
    if (inventory.has_inventory_sources || !this.#pays(key, cost, { lookups: `hosts of ${inventory.id}` }))
      return undefined;
    return this.#reads.once(key, async () => {
      const rows = await this.#fromScripts([inventory], [inventory], { onePage: true }).catch(unlessRefused);
      return rows && new Table(rows);
    });
  }

  /** The hosts that inventory sources made, once the lookups of such hosts have cost as much as their list may. */
  async #imported(inventory: Item): Promise<Table | undefined> {
    const key = `imported hosts of ${inventory.id}`;
    this.demand?.count(key);
    // Most of the hosts that a run names are not imported, so their number is no guide here.
    if (!this.#pays(key, sizeOf(inventory) / ROWS_PER_LOOKUP, { expected: key })) return undefined;
    const query = { inventory: inventory.id, inventory_sources__isnull: false };
    return this.#reads.once(key, async () => new Table(await this.client.all('hosts', query)));
  }

  /**
   * True if the read of this key has been made already, or saves more lookups than its `cost`. Those are the ones that
   * were counted under `lookups`, or at first as many as the run names in the list `expected`.
   */
  #pays(key: string, cost: number, { lookups = key, expected = 'hosts' } = {}): boolean {
    return this.#reads.has(key) || Boolean(this.demand?.pays(expected, lookups, cost));
  }

  #scriptPays(inventory: Item): boolean {
    const [key, cost] = [`script of ${inventory.id}`, sizeOf(inventory) / SCRIPT_HOSTS_PER_LOOKUP];
    this.demand?.count(key);
    // The script of a smart or constructed inventory lists hosts that belong to others.
    return !inventory.kind && (this.always || this.#pays(key, cost));
  }

  #script(inventory: Item): Promise<Script> {
    return this.#reads.once(`script of ${inventory.id}`, () => readScript(this.client, inventory));
  }

  #withVariables(inventory: Item): Promise<Table> {
    return this.#reads.once(`variables of ${inventory.id}`, async () => {
      const unhidden = async (): Promise<Script['variables'] | undefined> =>
        (await this.#mayHideVariables(inventory)) ? readAllVariables(this.client, inventory) : undefined;
      // An inventory that seems to be empty is given the chance to show that with one request.
      const [script, early] = await Promise.all([this.#script(inventory), sizeOf(inventory) ? unhidden() : undefined]);
      const rows = script.hosts.find({});
      const variables = (sizeOf(inventory) || !rows.length ? early : await unhidden()) ?? script.variables;
      return new Table(rows.map((host) => ({ ...host, variables: variables(String(host.name)) })));
    });
  }

  /**
   * False if no host of the inventory has a variable that the script overwrites, such as `remote_tower_id`. One request
   * tells that for many inventories. For a single one it is not asked, because its second script costs no more.
   */
  async #mayHideVariables({ id }: Item): Promise<boolean> {
    const groups = await this.#reads.once('named', async () => {
      // The server has to search the variables of every host, also in inventories whose hosts the run never looks at.
      const modest = (await this.named()).filter((one) => !one.kind && sizeOf(one) <= SCRIPT_HOSTS_PER_LOOKUP);
      return [...groupBy(modest, (_, index) => Math.floor(index / PAGE_SIZE)).values()];
    });
    const group = groups.find((inventories) => inventories.some((one) => one.id === id));
    if (!group || group.length < 2) return true;
    return this.#reads.once(`hidden in ${group[0]?.id} and others`, async () => {
      const query = { ...within(group), ...MAY_HAVE_HIDDEN_VARIABLES, page_size: 1 };
      return (await this.client.page('hosts', query).catch(unlessRefused))?.count !== 0;
    });
  }

  async #readConfigured(inventories: Item[]): Promise<Item[]> {
    const list = async (some: Item[]): Promise<Item[]> =>
      some.length ? this.client.all('hosts', { ...within(some), inventory_sources__isnull: true }) : [];
    // An inventory with sources may have any number of imported hosts, which only the list can leave out.
    const plain = inventories.filter((one) => !one.has_inventory_sources);
    const large = plain.filter((one) => !isSmall(one));
    if (large.reduce((sum, one) => sum + sizeOf(one), 0) <= PAGE_SIZE) return list(inventories);
    const lists = await Promise.all([
      this.#fromScripts(large, plain)
        .catch(unlessRefused)
        .then((rows) => rows ?? list(plain)),
      list(inventories.filter((one) => one.has_inventory_sources)),
    ]);
    return lists.flat();
  }

  /**
   * A script has no descriptions, but most hosts have the same one, which is often empty. A sample says which that is, and
   * the list gives the hosts that have another, and those of `all` that are not in a `large` inventory. Undefined means
   * that this does not work here: for example, no description is usual, or with `onePage` too many hosts have another.
   */
  async #fromScripts(large: Item[], all: Item[], { onePage = false } = {}): Promise<Item[] | undefined> {
    const { client, catalog } = this;
    const { results } = await client.page('hosts', { ...within(large), page_size: ROWS_PER_LOOKUP });
    const [usual] = [...groupBy(results, (row) => row.description).values()].sort((a, b) => b.length - a.length);
    if (!usual?.[0] || usual.length * 2 < results.length) return undefined;
    if (unknownFields(catalog.kind('hosts'), usual[0]).length) return undefined;
    const description = String(usual[0].description);
    if (!fitsQuery([description])) return undefined;
    const scripts = await Promise.all(large.map((one) => this.#withVariables(one)));
    // This comes after the scripts, so that it covers every host in them.
    const query = {
      ...within(all),
      or__not__description: description,
      or__not__instance_id: '',
      or__inventory_sources__isnull: false,
      or__inventory__in: within(all.filter((one) => !large.includes(one))).inventory__in || undefined,
    };
    const page = onePage ? await client.page('hosts', { ...query, page_size: PAGE_SIZE }) : undefined;
    if (page?.next) return undefined;
    const unusual = page?.results ?? (await client.all('hosts', query));
    const assumed = { description, instance_id: '', has_inventory_sources: false };
    const hosts = new Table(scripts.flatMap((table) => table.find({}).map((row) => ({ ...row, ...assumed }))));
    for (const row of unusual) hosts.put(row);
    return hosts.find({ has_inventory_sources: false });
  }
}
