import { diffArrays } from 'diff';
import type { Edit } from './text/index.ts';

/** For each member of a file's list, the index of the same member in the server's list, if it has one. */
export type Matches = (number | undefined)[];

/** Matches members whose keys are equal. Of several with one key, the first goes with the first. */
export function matchByKey(given: readonly string[], stored: readonly string[]): Matches {
  const waiting = new Map<string, number[]>();
  for (const [index, key] of stored.entries()) if (!waiting.get(key)?.push(index)) waiting.set(key, [index]);
  return given.map((key) => waiting.get(key)?.shift());
}

/** The indexes in the server's list that nothing matches. */
export function unmatched(matches: Matches, length: number): number[] {
  const taken = new Set(matches);
  return Array.from({ length }, (_, index) => index).filter((index) => !taken.has(index));
}

/** The fewest insertions and moves that give a file's list the members of the server's, in the server's order. */
export function arrivals(matches: Matches, values: readonly unknown[]): Edit[] {
  const places = new Map(matches.map((match, index) => [match, index]));
  const order = matches.filter((match) => match !== undefined);
  const parts = diffArrays(
    order,
    order.toSorted((a, b) => a - b),
  );
  const staying = new Set(parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)));
  let next = 0;
  return values.flatMap((value, index): Edit[] => {
    const from = places.get(index);
    if (from === undefined) return [{ action: 'insert', path: [next], value }];
    if (!staying.has(index)) return [{ action: 'move', path: [next], from }];
    next = from + 1;
    return [];
  });
}
