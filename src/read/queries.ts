import type { Match } from '../catalog/index.ts';
import type { Query } from '../http/index.ts';

/** True if a query with these values stays within the address length that servers accept, even when fully escaped. */
export function fitsQuery(values: readonly unknown[]): boolean {
  return values.join().length < 400;
}

/** The values in groups that each fit into one query. A value that is too long by itself is left out. */
export function inQueries<T>(values: readonly T[]): T[][] {
  const groups: T[][] = [];
  for (const value of values.filter((one) => fitsQuery([one]))) {
    const last = groups.at(-1);
    if (last && fitsQuery([...last, value])) last.push(value);
    else groups.push([value]);
  }
  return groups;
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
