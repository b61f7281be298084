/** Adds to a list in place. Unlike a spread into `push`, it does not overflow the stack when there are very many. */
export function append<T>(list: T[], more: Iterable<T>): void {
  for (const member of more) list.push(member);
}

/** The values in lists, by what `keyOf` gives for them. */
export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T, index: number) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const [index, value] of [...values].entries()) {
    const key = keyOf(value, index);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
