import type { Client } from '../http/index.ts';
import { type Demand, Snapshot } from './snapshot.ts';

export interface CacheOptions {
  /** Read whole lists where that pays. Off for a lone task, whose cost must not grow with the server. */
  batch: boolean;
  /** Seconds after which reads are dropped. */
  maxAge: number;
  /** The names that the run will look up, by endpoint. */
  expected?: Demand['expected'];
}

/** Hands out the current snapshot, and a new one whenever that may be out of date. */
export class Cache {
  readonly #sizes = new Map<string, number>();
  #snapshot: Snapshot | undefined;
  #expected: Demand['expected'];

  constructor(
    private readonly client: Client,
    readonly options: CacheOptions,
  ) {
    this.#expected = options.expected ?? new Map();
  }

  get snapshot(): Snapshot {
    if (this.#snapshot && performance.now() - this.#snapshot.taken < this.options.maxAge * 1000) return this.#snapshot;
    const demand = { expected: this.#expected, sizes: this.#sizes };
    this.#snapshot = new Snapshot(this.client, this.options.batch ? demand : undefined);
    this.#snapshot.prefetch();
    // Expectations count once. Otherwise a run of deletions would read every list again after each.
    this.#expected = new Map();
    return this.#snapshot;
  }

  drop(): void {
    this.#snapshot = undefined;
  }
}
