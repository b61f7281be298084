/** `set` makes the members exactly those that are given. `add` and `remove` leave the other members alone. */
export type AssociationMode = 'set' | 'add' | 'remove';

/** The members to detach, and then those to attach. Detaching comes first, as a job has one credential of each type. */
export function memberSteps<T extends { id: number }>(
  { ordered }: { ordered: boolean },
  current: readonly T[],
  given: readonly T[],
  mode: AssociationMode,
): { detach: T[]; attach: T[] } {
  const wanted = new Map(given.map((member) => [member.id, member]));
  if (mode === 'remove') return { detach: current.filter(({ id }) => wanted.has(id)), attach: [] };
  const order = [...wanted.keys()];
  const kept = new Set<number>();
  for (const { id } of current) {
    // The server appends each member that is attached. To turn A, C into A, B, C, only A can therefore stay.
    if (mode === 'add' || (ordered ? order[kept.size] === id : wanted.has(id))) kept.add(id);
  }
  return {
    detach: current.filter(({ id }) => !kept.has(id)),
    attach: [...wanted.values()].filter(({ id }) => !kept.has(id)),
  };
}
