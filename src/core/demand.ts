/** How many rows of a list cost as much as one lookup by name. */
export const ROWS_PER_LOOKUP = 20;

/** How much a run wants each list, and so whether reading it whole costs less than the single lookups. */
export class Demand {
  /** How long each list was when last seen. */
  readonly sizes = new Map<string, number>();
  readonly #now = new Map<string, number>();
  readonly #before = new Map<string, number>();
  readonly #tooLong = new Set<string>();

  /** `expected` holds the names that the run's tasks mention, by endpoint. `maxAge` is the cache's. */
  constructor(
    readonly expected: ReadonlyMap<string, ReadonlySet<unknown>>,
    private readonly maxAge: number,
  ) {}

  /** Notes a lookup. `list` is the endpoint, or a key for part of it. */
  count(list: string): void {
    this.#now.set(list, (this.#now.get(list) ?? 0) + 1);
  }

  /**
   * The reads have been dropped. A list will be wanted about as much as when it was last used,
   * so a long run reads it again at once, and a run of deletions does not read it after each.
   */
  restart(): void {
    for (const [list, count] of this.#now) this.#before.set(list, count);
    this.#now.clear();
  }

  /** A list that is too old by the time that it has arrived is not read a second time. */
  async timed<T>(list: string, reading: Promise<T>): Promise<T> {
    const start = performance.now();
    const rows = await reading;
    if (performance.now() - start > this.maxAge * 1000) this.#tooLong.add(list);
    return rows;
  }

  lookups(endpoint: string, list: string): number {
    return Math.max(this.#now.get(list) ?? 0, this.#before.get(list) ?? this.expected.get(endpoint)?.size ?? 0);
  }

  /** `cost` is that of the list's rows, counted in lookups. */
  pays(endpoint: string, list: string, cost = (this.sizes.get(list) ?? 0) / ROWS_PER_LOOKUP): boolean {
    return !this.#tooLong.has(list) && this.lookups(endpoint, list) >= 2 + Math.floor(cost);
  }
}
