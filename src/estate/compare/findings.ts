import type { Secrets } from '../../base/secrets.ts';
import type { Unchecked } from '../../core/index.ts';

/** Something that each of the two servers has: first that of `from`, then that of `to`. */
export type Both<T> = readonly [T, T];

export function onBoth<T, U>([from, to]: Both<T>, work: (one: T, other: T) => Promise<U>): Promise<Both<U>> {
  return Promise.all([work(from, to), work(to, from)]);
}

/** Collects what a comparison cannot say, and the secrets that it meets. */
export class Findings {
  readonly unchecked: (Unchecked & { item: string })[] = [];
  readonly warnings = new Set<string>();

  constructor(readonly secrets: Secrets) {}

  /** Records what no two servers can be compared in, such as a stored secret. */
  skip(what: string, item: string, msg: string): void {
    this.unchecked.push({ what, item, msg });
  }

  /** Records what these two servers or logins keep from being compared, which is worth a warning too. */
  warn(what: string, item: string, msg: string): void {
    if (!this.warnings.has(msg)) this.skip(what, item, msg);
    this.warnings.add(msg);
  }
}
