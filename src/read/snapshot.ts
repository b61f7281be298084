import { type Item, isPending } from '../base/items.ts';
import { Memo } from '../base/memo.ts';
import { type Catalog, type Match, UNIFIED } from '../catalog/index.ts';
import type { Client } from '../http/index.ts';
import { BulkLists } from './bulk-lists.ts';
import type { Demand } from './demand.ts';
import { type Detail, detailFor, Hosts, isSmall } from './hosts.ts';
import type { Script } from './inventory-script.ts';
import { Overlay } from './overlay.ts';
import { fitsQuery, inQueries, keyOfQuery, queryOf } from './queries.ts';
import { membersInRow } from './summaries.ts';
import { Table } from './table.ts';
import { TeamRoles } from './team-roles.ts';
import { WholeLists } from './whole-lists.ts';

/** What a run knows beforehand that it will read whole. */
export interface Extent {
  /** Read every list whole when it is first needed. With an `organization`, the hosts of others are not needed. */
  whole?: { organization?: string | undefined } | undefined;
  /** Read all of an inventory's hosts when one is needed, as a plan that prunes hosts will in the end. */
  allHosts?: boolean | undefined;
}

/**
 * The server as read during a short stretch of a run, with that stretch's writes laid over it.
 * Given a `demand`, it reads a whole list once the single lookups would cost more than that.
 */
export class Snapshot {
  readonly written: Overlay;
  readonly hosts: Hosts;
  readonly whole: WholeLists | undefined;
  readonly taken = performance.now();
  readonly #lists: BulkLists | undefined;
  readonly #teamRoles: TeamRoles | undefined;
  readonly #reads = new Memo();
  readonly #seen = new Map<string, Item>();

  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    private readonly demand?: Demand,
    { whole, allHosts }: Extent = {},
  ) {
    this.hosts = new Hosts(catalog, client, demand, Boolean(whole || allHosts), () => this.#namedInventories());
    this.whole = whole && new WholeLists(catalog, client, this.hosts, whole.organization);
    this.#lists = demand && new BulkLists(client, demand);
    // A plan that looks at everything reads each team's own list anyway.
    this.#teamRoles = this.#lists && !whole ? new TeamRoles(catalog, client, this.#lists) : undefined;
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
        (await this.#inRow(endpoint, item, relation)) ??
        (await this.#groupMembers(endpoint, item, relation)) ??
        (endpoint === 'teams' && relation === 'roles' && among && (await this.#rolesIfAllHeld(item, among)));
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
      if (endpoint === UNIFIED) for (const some of inQueries(names)) this.#readNamed(endpoint, some);
      else this.#lists?.read(endpoint).catch(() => {});
    }
  }

  /** Answers the lookups of these names with one request. */
  #readNamed(endpoint: string, names: string[]): void {
    const reading = this.client.all(endpoint, { or__name: names });
    for (const name of names) {
      void this.#reads.once(keyOfQuery(endpoint, { name }), async () =>
        (await reading).filter((row) => row.name === name),
      );
    }
  }

  async #readFromWhole(whole: WholeLists, endpoint: string, match: Match, detail: Detail): Promise<Item[]> {
    const listed = await whole.find(endpoint, match);
    // Only a host that comes from the list has its whole row, and with that its URL.
    const enough = listed && (endpoint !== 'hosts' || detail !== 'all' || listed.every(({ url }) => url));
    return enough ? listed : this.#lookUp(endpoint, match, detail);
  }

  #read(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> | Item[] {
    const [{ whole }, detail] = [this, detailFor(endpoint, needs)];
    return whole ? this.#readFromWhole(whole, endpoint, match, detail) : this.#lookUp(endpoint, match, detail);
  }

  #lookUp(endpoint: string, match: Match, detail: Detail): Promise<Item[]> | Item[] {
    const seen = 'id' in match && this.#seen.get(`${endpoint}/${match.id}`);
    if (seen) return new Table([seen]).find(match);
    const key = keyOfQuery(endpoint, match);
    // Each distinct lookup counts once, so that many tasks that ask the same do not cause the whole list to be read.
    if (detail === 'all' || this.#reads.has(key)) return this.#reads.once(key, () => this.#readRows(endpoint, match));
    return this.#reads.once(`${key} ${detail}`, () => this.#readHosts(match, detail));
  }

  /** Whole rows, from the whole list if that is cheaper. There can be very many hosts, so they are listed by inventory. */
  async #readRows(endpoint: string, match: Match, mayList = true): Promise<Item[]> {
    const { inventory } = match;
    const part: Match = endpoint === 'hosts' ? { inventory: inventory ?? null } : {};
    const lists = mayList && (endpoint !== 'hosts' || typeof inventory === 'number') ? this.#lists : undefined;
    lists?.count(endpoint, part);
    const table = await lists?.read(endpoint, part);
    const rows = table?.find(match) ?? (await this.client.all(endpoint, queryOf(match)));
    for (const row of rows) this.#seen.set(`${endpoint}/${row.id}`, row);
    return rows;
  }

  async #readHosts(match: Match, detail: Exclude<Detail, 'all'>): Promise<Item[]> {
    const inventory = await this.#inventory(match.inventory);
    const found = inventory && (await this.hosts.find(inventory, match, detail));
    // For a larger inventory, `hosts` has already found that its list would cost more than the lookups.
    const mayList = detail === 'settable' && inventory && isSmall(inventory);
    return found ?? (mayList ? this.#lookUp('hosts', match, 'all') : this.#readRows('hosts', match, false));
  }

  async #namedInventories(): Promise<Item[]> {
    const rows =
      (await this.whole?.configured('inventories', {})) ?? (await this.#lists?.read('inventories'))?.find({});
    return rows?.filter(({ name }) => this.demand?.expected.get('inventories')?.has(name)) ?? [];
  }

  /** The inventory whose hosts a run may read in bulk. A single task never does. */
  async #inventory(id: unknown): Promise<Item | undefined> {
    return this.demand && typeof id === 'number' ? (await this.find('inventories', { id }))[0] : undefined;
  }

  /** A team's roles, if requests that many teams share show that it has all of `wanted`. Else its own list must tell. */
  async #rolesIfAllHeld(team: Item, wanted: readonly number[]): Promise<Item[] | undefined> {
    if (wanted.some(isPending) || this.#reads.has(`teams/${team.id}/roles`)) return undefined;
    const held = await this.#teamRoles?.of(team);
    return wanted.every((id) => held?.some((role) => role.id === id)) ? held : undefined;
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
    const inventory = await this.#inventory(group.inventory);
    const script = inventory && (await this.hosts.script(inventory));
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
