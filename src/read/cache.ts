import type { Catalog } from '../catalog/index.ts';
import type { Client } from '../http/index.ts';
import { Demand } from './demand.ts';
import { type Extent, Snapshot } from './snapshot.ts';

export interface CacheOptions extends Extent {
  /** Read a whole list where that is cheaper. It is off for a single task, whose cost must not grow with the server. */
  batch: boolean;
  /** Seconds after which reads are dropped. */
  maxAge: number;
  /** The names that the run will look up, by endpoint. */
  expected?: Demand['expected'];
  /** Read the lists of the expected names together at the start, and not each when it is first needed. */
  readAhead?: boolean;
}

/** Hands out the current snapshot, and a new one whenever that may be out of date. */
export class Cache {
  readonly #demand: Demand | undefined;
  #snapshot: Snapshot | undefined;
  #begun = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    readonly options: CacheOptions,
  ) {
    this.#demand = options.batch ? new Demand(options.expected ?? new Map(), options.maxAge) : undefined;
  }

  get snapshot(): Snapshot {
    if (this.#snapshot && performance.now() - this.#snapshot.taken < this.options.maxAge * 1000) return this.#snapshot;
    this.#demand?.restart();
    const { catalog, client, options } = this;
    client.dropReads();
    this.#snapshot = new Snapshot(catalog, client, this.#demand, options);
    if (options.readAhead && !options.whole && !this.#begun) this.#snapshot.prefetch();
    this.#begun = true;
    return this.#snapshot;
  }

  drop(): void {
    this.#snapshot = undefined;
  }
}
