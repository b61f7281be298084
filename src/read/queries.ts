import type { Match } from '../catalog/index.ts';
import type { Query } from '../http/index.ts';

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
