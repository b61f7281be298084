import type { Client } from '../http/index.ts';
import { Demand } from './demand.ts';
import { Snapshot } from './snapshot.ts';

export interface CacheOptions {
  /** Read whole lists where that pays. Off for a lone task, whose cost must not grow with the server. */
  batch: boolean;
  /** Seconds after which reads are dropped. */
  maxAge: number;
  /** The names that the run will look up, by endpoint. */
  expected?: Demand['expected'];
  /** Read their lists together at the start, rather than each when it is first needed. */
  readAhead?: boolean;
}

/** Hands out the current snapshot, and a new one whenever that may be out of date. */
export class Cache {
  readonly #demand: Demand | undefined;
  #snapshot: Snapshot | undefined;
  #begun = false;

  constructor(
    private readonly client: Client,
    readonly options: CacheOptions,
  ) {
    this.#demand = options.batch ? new Demand(options.expected ?? new Map(), options.maxAge) : undefined;
  }

  get snapshot(): Snapshot {
    if (this.#snapshot && performance.now() - this.#snapshot.taken < this.options.maxAge * 1000) return this.#snapshot;
    this.#demand?.restart();
    this.#snapshot = new Snapshot(this.client, this.#demand);
    if (this.options.readAhead && !this.#begun) this.#snapshot.prefetch();
    this.#begun = true;
    return this.#snapshot;
  }

  drop(): void {
    this.#snapshot = undefined;
  }
}
