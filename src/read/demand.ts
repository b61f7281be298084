/** How many rows of a list cost as much as one lookup by name. */
export const ROWS_PER_LOOKUP = 20;

/** Counts a run's lookups in each list, to tell when reading the whole list is cheaper than looking names up. */
export class Demand {
  /** How long each list was when last seen. */
  readonly sizes = new Map<string, number>();
  readonly #now = new Map<string, number>();
  readonly #before = new Map<string, number>();
  readonly #givenUp = new Set<string>();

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
   * Called when the cache has been dropped. Each list is then expected to get as many lookups as it last did. A long
   * run therefore reads it again at once, while a run of deletions, each of which drops the cache, does not.
   */
  restart(): void {
    for (const [list, count] of this.#now) this.#before.set(list, count);
    this.#now.clear();
  }

  /**
   * Notes a list that takes longer to read than the cache keeps it, so that it is not read a second time.
   * `spent` is how many milliseconds an earlier part of it took.
   */
  async timed<T>(list: string, reading: Promise<T>, spent = 0): Promise<T> {
    const start = performance.now() - spent;
    const rows = await reading;
    if (performance.now() - start > this.maxAge * 1000) this.giveUp(list);
    return rows;
  }

  /** The list is not read whole again in this run. */
  giveUp(list: string): void {
    this.#givenUp.add(list);
  }

  lookups(endpoint: string, list: string): number {
    return Math.max(this.#now.get(list) ?? 0, this.#before.get(list) ?? this.expected.get(endpoint)?.size ?? 0);
  }

  /** True if reading the whole list is cheaper. `extra` is what that costs beside the rows seen so far, in lookups. */
  pays(endpoint: string, list: string, extra = 0): boolean {
    const cost = extra + (this.sizes.get(list) ?? 0) / ROWS_PER_LOOKUP;
    return !this.#givenUp.has(list) && this.lookups(endpoint, list) >= 2 + Math.floor(cost);
  }
}
