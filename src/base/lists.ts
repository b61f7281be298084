/** Adds to a list in place. Unlike a spread into `push`, it does not overflow the stack when there are very many. */
export function append<T>(list: T[], more: Iterable<T>): void {
  for (const member of more) list.push(member);
}
