import { Memo } from '../base/memo.ts';
import type { Client, Item, Query } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { type Demand, ROWS_PER_LOOKUP } from './demand.ts';
import { Overlay } from './overlay.ts';
import { type Detail, detailFor, membersInRow, readScript, type Script, withVariables } from './shortcuts.ts';
import { type Match, Table } from './table.ts';

/** How many hosts of an inventory's script cost as much as one lookup by name. */
const SCRIPT_HOSTS_PER_LOOKUP = 500;

/** Keeps a query within the address length that servers accept, even when every character is escaped. */
export function fitsQuery(values: readonly unknown[]): boolean {
  return values.join().length < 400;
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
  readonly #reads = new Memo();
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

  /** Given `among`, a lone task asks only about those ids, as the others may be any number. */
  members(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    const path = `${endpoint}/${item.id}/${relation}`;
    return this.written.members.over(endpoint, item.id, relation, async () => {
      const known =
        (await this.#inRow(endpoint, item, relation)) ?? (await this.#groupMembers(endpoint, item, relation));
      if (known) return known;
      if (this.demand || !among || !fitsQuery(among)) return this.#reads.once(path, () => readAll(this.client, path));
      const ids = among.filter((id) => !isPending(id));
      return ids.length ? readAll(this.client, path, { id__in: ids.join() }) : [];
    });
  }

  /** Starts on the lists that will be wanted anyway. A failure surfaces when one is really needed. */
  prefetch(): void {
    for (const [endpoint, expected] of this.demand?.expected ?? []) {
      const names = [...expected].filter((name) => typeof name === 'string');
      if (endpoint === 'hosts' || expected.size < 2) continue;
      // This list repeats all templates and projects, in the dearest rows that the server has.
      if (endpoint === 'unified_job_templates' && fitsQuery(names)) this.#readNamed(endpoint, names);
      else this.#list(endpoint, {}).catch(() => {});
    }
  }

  /** Answers the lookups of these names with one request. */
  #readNamed(endpoint: string, names: string[]): void {
    if (!names.length) return;
    const reading = readAll(this.client, endpoint, { or__name: names });
    for (const name of names) {
      void this.#reads.once(keyOf(endpoint, { name }), async () => (await reading).filter((row) => row.name === name));
    }
  }

  async #read(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const seen = this.#seen.get(`${endpoint}/${match.id}`);
    if (seen) return new Table([seen]).find(match);
    const key = keyOf(endpoint, match);
    const detail = this.#reads.has(key) ? 'all' : detailFor(endpoint, needs);
    // Once for each question, so that many tasks asking the same do not count as demand for the whole list.
    return this.#reads.once(detail === 'all' ? key : `${key} ${detail}`, async () => {
      const table = await this.#inBulk(endpoint, match, detail);
      const rows = table?.find(match) ?? (await readAll(this.client, endpoint, queryOf(match)));
      if (!table || detail === 'all') for (const row of rows) this.#seen.set(`${endpoint}/${row.id}`, row);
      return rows;
    });
  }

  /** Hosts are far more than anything else, so they are listed an inventory at a time. */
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
      // No more rows than the lookups would cost, in case the list turns out to be long.
      const page_size = Math.min(200, demand.lookups(endpoint, list) * ROWS_PER_LOOKUP);
      const page = await this.client.page(endpoint, { ...part, page_size });
      demand.sizes.set(list, page.count);
      return page.next ? undefined : new Table(page.results);
    });
    if (first || !demand.pays(endpoint, list)) return first;
    return this.#reads.once(
      `${list} whole`,
      async () => new Table(await demand.timed(list, readAll(this.client, endpoint, part))),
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
    if (!this.#reads.has(key) && !this.demand.pays('hosts', key, cost)) return undefined;
    const script = await this.#reads.once(key, () => readScript(this.client, inventory));
    return detail === 'id'
      ? script
      : this.#reads.once(`${key} ${detail}`, () => withVariables(this.client, inventory, script));
  }

  /** The task's own row may be from an earlier snapshot, and so from before edits that were dropped with it. */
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
    if (relation === 'children' && names?.length) return undefined;
    return script && names?.flatMap((name) => script.hosts.find({ name }));
  }
}
