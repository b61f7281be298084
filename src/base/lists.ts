/** Adds to a list in place. Unlike a spread into `push`, it does not overflow the stack when there are very many. */
export function append<T>(list: T[], more: Iterable<T>): void {
  for (const member of more) list.push(member);
}

/** The values in lists, by what `keyOf` gives for them. */
export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T, index: number) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  let index = 0;
  for (const value of values) entryOf(groups, keyOf(value, index++), () => []).push(value);
  return groups;
}

/** A map's value for a key. If it has none, it gets the one that `make` gives. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => NoInfer<V>): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}
