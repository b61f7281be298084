import { Memo } from '../base/memo.ts';
import type { Match } from '../catalog/index.ts';
import { ascends, type Client, PAGE_SIZE } from '../http/index.ts';
import { type Demand, ROWS_PER_LOOKUP } from './demand.ts';
import { keyOfQuery } from './queries.ts';
import { Table } from './table.ts';

/** Reads a whole list, once, when a run's lookups in it would cost more than that. `part` narrows a list on the server. */
export class BulkLists {
  readonly #reads = new Memo();

  constructor(
    private readonly client: Client,
    private readonly demand: Demand,
  ) {}

  /** Notes a lookup that the list could answer. */
  count(endpoint: string, part: Match = {}): void {
    this.demand.count(keyOfQuery(endpoint, part));
  }

  /** The list, or undefined while lookups are cheaper. `extra` is how many further requests it takes to make use of it. */
  async read(endpoint: string, part: Match = {}, extra = 0): Promise<Table | undefined> {
    const { demand } = this;
    const list = keyOfQuery(endpoint, part);
    if (!this.#reads.has(`${list} first`) && !demand.pays(endpoint, list, extra)) return undefined;
    const first = await this.#reads.once(`${list} first`, async () => {
      // The first page is no dearer than the lookups would be, in case the list turns out to be long.
      const page_size = Math.min(PAGE_SIZE, demand.lookups(endpoint, list) * ROWS_PER_LOOKUP);
      // A full page is worth keeping if more follow, which takes an order that is safe to continue in.
      const order_by = page_size === PAGE_SIZE ? 'id' : undefined;
      const start = performance.now();
      const page = await this.client.page(endpoint, { ...part, page_size, order_by });
      demand.sizes.set(list, page.count);
      const kept = order_by && ascends(page.results, -Infinity) ? page.results : [];
      const took = kept.length ? performance.now() - start : 0;
      return { kept, took, table: page.next ? undefined : new Table(page.results) };
    });
    if (first.table || !demand.pays(endpoint, list, extra)) return first.table;
    return this.#reads.once(`${list} whole`, async () => {
      const rest = this.client.all(endpoint, { ...part, id__gt: first.kept.at(-1)?.id });
      return new Table([...first.kept, ...(await demand.timed(list, rest, first.took))]);
    });
  }

  /** The server has refused the list, so the run does not ask for it again. */
  giveUp(endpoint: string): void {
    this.demand.giveUp(keyOfQuery(endpoint, {}));
  }
}
