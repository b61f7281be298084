import { type Item, isPending } from '../base/items.ts';
import { Memo } from '../base/memo.ts';
import { type Catalog, type Match, UNIFIED } from '../catalog/index.ts';
import type { Client } from '../http/index.ts';
import { type Demand, ROWS_PER_LOOKUP } from './demand.ts';
import { type Detail, detailFor, readScript, type Script, withVariables } from './inventory-script.ts';
import { Overlay } from './overlay.ts';
import { fitsQuery, queryOf } from './queries.ts';
import { membersInRow } from './summaries.ts';
import { Table } from './table.ts';
import type { WholeLists } from './whole-lists.ts';

/** How many hosts of an inventory's script cost as much as one lookup by name. */
const SCRIPT_HOSTS_PER_LOOKUP = 500;

function keyOf(endpoint: string, match: Match): string {
  return `${endpoint}?${JSON.stringify(Object.entries(match).sort())}`;
}

/**
 * The server as read during a short stretch of a run, with that stretch's writes laid over it.
 * Given a `demand`, it reads a whole list once the single lookups would cost more than that.
 */
export class Snapshot {
  readonly written: Overlay;
  readonly taken = performance.now();
  readonly #reads = new Memo();
  readonly #seen = new Map<string, Item>();

  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    private readonly demand?: Demand,
    readonly whole?: WholeLists,
  ) {
    this.written = new Overlay(catalog);
  }

  /** `needs` names the fields that the caller will read; without it, all. */
  async find(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const pending = Object.values(match).some(isPending);
    return this.written.over(endpoint, match, pending ? [] : await this.#read(endpoint, match, needs));
  }

  /** Given `among`, a single task asks only about those ids, because the relation may have any number of others. */
  members(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    const path = `${endpoint}/${item.id}/${relation}`;
    return this.written.members.over(endpoint, item.id, relation, async () => {
      const known =
        (await this.#inRow(endpoint, item, relation)) ?? (await this.#groupMembers(endpoint, item, relation));
      if (known) return known;
      if (this.whole && !(await this.whole.mayHave(endpoint, item, relation))) return [];
      const order = this.catalog.relation(this.catalog.kind(endpoint), relation);
      if (this.demand || !among || !fitsQuery(among))
        return this.#reads.once(path, () => this.client.all(path, {}, order));
      const ids = among.filter((id) => !isPending(id));
      return ids.length ? this.client.all(path, { id__in: ids.join() }) : [];
    });
  }

  /** A list that the run does not write to, such as `me`. */
  list(path: string): Promise<Item[]> {
    return this.#reads.once(path, () => this.client.all(path));
  }

  /** Starts to read the lists that the run is expected to need. A failure is reported when the list is needed. */
  prefetch(): void {
    for (const [endpoint, expected] of this.demand?.expected ?? []) {
      const names = [...expected].filter((name) => typeof name === 'string');
      if (endpoint === 'hosts' || expected.size < 2) continue;
      // This list repeats all templates and projects, and its rows are the slowest that the server has.
      if (endpoint === UNIFIED && fitsQuery(names)) this.#readNamed(endpoint, names);
      else this.#list(endpoint, {}).catch(() => {});
    }
  }

  /** Answers the lookups of these names with one request. */
  #readNamed(endpoint: string, names: string[]): void {
    if (!names.length) return;
    const reading = this.client.all(endpoint, { or__name: names });
    for (const name of names) {
      void this.#reads.once(keyOf(endpoint, { name }), async () => (await reading).filter((row) => row.name === name));
    }
  }

  async #read(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const listed = this.whole && (await this.whole.find(endpoint, match));
    if (listed) return listed;
    const seen = this.#seen.get(`${endpoint}/${match.id}`);
    if (seen) return new Table([seen]).find(match);
    const key = keyOf(endpoint, match);
    const detail = this.#reads.has(key) ? 'all' : detailFor(endpoint, needs);
    // Each distinct lookup counts once, so that many tasks that ask the same do not cause the whole list to be read.
    return this.#reads.once(detail === 'all' ? key : `${key} ${detail}`, async () => {
      const table = await this.#inBulk(endpoint, match, detail);
      const rows = table?.find(match) ?? (await this.client.all(endpoint, queryOf(match)));
      if (!table || detail === 'all') for (const row of rows) this.#seen.set(`${endpoint}/${row.id}`, row);
      return rows;
    });
  }

  /** The whole list, if that is cheaper. There can be very many hosts, so they are listed one inventory at a time. */
  async #inBulk(endpoint: string, { inventory }: Match, detail: Detail): Promise<Table | undefined> {
    const list = (part: Match): Promise<Table | undefined> => {
      this.demand?.count(keyOf(endpoint, part));
      return this.#list(endpoint, part);
    };
    if (endpoint !== 'hosts') return list({});
    if (typeof inventory !== 'number') return undefined;
    return detail === 'all' ? list({ inventory }) : (await this.#script(inventory, detail))?.hosts;
  }

  async #list(endpoint: string, part: Match): Promise<Table | undefined> {
    const { demand } = this;
    const list = keyOf(endpoint, part);
    if (!demand || !(this.#reads.has(`${list} first`) || demand.pays(endpoint, list))) return undefined;
    const first = await this.#reads.once(`${list} first`, async () => {
      // The first page is no dearer than the lookups would be, in case the list turns out to be long.
      const page_size = Math.min(200, demand.lookups(endpoint, list) * ROWS_PER_LOOKUP);
      const page = await this.client.page(endpoint, { ...part, page_size });
      demand.sizes.set(list, page.count);
      return page.next ? undefined : new Table(page.results);
    });
    if (first || !demand.pays(endpoint, list)) return first;
    return this.#reads.once(
      `${list} whole`,
      async () => new Table(await demand.timed(list, this.client.all(endpoint, part))),
    );
  }

  async #script(id: number, detail: Detail): Promise<Script | undefined> {
    if (!this.demand) return undefined;
    const key = `script#${id}`;
    this.demand.count(key);
    const [inventory] = await this.find('inventories', { id });
    // The script of a smart or constructed inventory lists hosts that belong to others.
    if (!inventory || inventory.kind) return undefined;
    const cost = Number(inventory.total_hosts ?? 0) / SCRIPT_HOSTS_PER_LOOKUP;
    if (!this.whole && !this.#reads.has(key) && !this.demand.pays('hosts', key, cost)) return undefined;
    const script = await this.#reads.once(key, () => readScript(this.client, inventory));
    return detail === 'id'
      ? script
      : this.#reads.once(`${key} ${detail}`, () => withVariables(this.client, inventory, script));
  }

  /** The row is taken from this snapshot. The caller's may be from an earlier one, and lack edits made since. */
  async #inRow(endpoint: string, item: Item, relation: string): Promise<Item[] | undefined> {
    if (!membersInRow(item, relation)) return undefined;
    const row = this.written.get(endpoint, item.id) ?? (await this.#read(endpoint, { id: item.id }))[0];
    return row && membersInRow(row, relation);
  }

  async #groupMembers(endpoint: string, group: Item, relation: string): Promise<Item[] | undefined> {
    // The script knows groups by name, which a write may have changed since.
    if (endpoint !== 'groups' || this.written.get(endpoint, group.id) || !/^(hosts|children)$/.test(relation))
      return undefined;
    const script = await this.#script(group.inventory as number, 'id');
    const names = script?.members(String(group.name), relation);
    if (script && names && this.whole) return this.#configuredMembers(this.whole, group, relation, script, names);
    if (relation === 'children' && names?.length) return undefined;
    return script && names?.flatMap((name) => script.hosts.find({ name }));
  }

  /** A group's members as the whole lists have them. A host that they lack is one that an inventory source made. */
  async #configuredMembers(
    whole: WholeLists,
    { inventory }: Item,
    relation: string,
    script: Script,
    names: readonly string[],
  ): Promise<Item[] | undefined> {
    const endpoint = relation === 'hosts' ? 'hosts' : 'groups';
    const imported = (name: string): Item[] =>
      endpoint === 'hosts' ? script.hosts.find({ name }).map((row) => ({ ...row, has_inventory_sources: true })) : [];
    const rows = await Promise.all(
      names.map(
        async (name) => (await whole.find(endpoint, { inventory: inventory as number, name })) ?? imported(name),
      ),
    );
    return rows.every(({ length }) => length) ? rows.flat() : undefined;
  }
}
