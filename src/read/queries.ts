import type { Match } from '../catalog/index.ts';
import type { Query } from '../http/index.ts';

/** As many ids as one page has rows. */
export const IDS_PER_REQUEST = 200;

/** True if a query with these values stays within the address length that servers accept, even when fully escaped. */
export function fitsQuery(values: readonly unknown[]): boolean {
  return values.join().length < 400;
}

/** A match as the server's list filters. */
export function queryOf(match: Match): Query {
  return Object.fromEntries(
    Object.entries(match).map(([field, value]) => (value === null ? [`${field}__isnull`, true] : [field, value])),
  );
}

/** A text that is the same for the same question, whatever the order of its fields. */
export function keyOfQuery(endpoint: string, match: Match): string {
  return `${endpoint}?${JSON.stringify(match, Object.keys(match).sort())}`;
}
