/** Relations whose members the server keeps in the order in which they were attached. */
const ORDERED = new Set(['instance_groups', 'galaxy_credentials', 'input_inventories']);

export function isOrdered(relation: string): boolean {
  return ORDERED.has(relation);
}

/** `set` makes the members exactly these; `add` and `remove` leave the others alone. */
export type AssociationMode = 'set' | 'add' | 'remove';

/** The members to detach, and then to attach. Detaching comes first, as the server allows one credential of a kind. */
export function memberSteps<T extends { id: number }>(
  relation: string,
  current: readonly T[],
  given: readonly T[],
  mode: AssociationMode,
): { detach: T[]; attach: T[] } {
  const wanted = new Map(given.map((member) => [member.id, member]));
  if (mode === 'remove') return { detach: current.filter(({ id }) => wanted.has(id)), attach: [] };
  const order = [...wanted.keys()];
  const kept = new Set<number>();
  for (const { id } of current) {
    // Attaching appends, so in an ordered list only the members that already begin the wanted order can stay.
    if (mode === 'add' || (ORDERED.has(relation) ? order[kept.size] === id : wanted.has(id))) kept.add(id);
  }
  return {
    detach: current.filter(({ id }) => !kept.has(id)),
    attach: [...wanted.values()].filter(({ id }) => !kept.has(id)),
  };
}
