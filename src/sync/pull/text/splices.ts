// Turns edits of values into the smallest replacements of text. No comment is ever dropped, not even of a removed value.
import { rearrangeBlock } from './block.ts';
import { byMember, type Edit, isArrival } from './edit.ts';
import { rearrangeFlow } from './flow.ts';
import { type Member, memberAt, type Node } from './outline.ts';
import { type Arrival, isFlow, type Page, type Rearrangement } from './page.ts';
import { replace } from './replace.ts';

/** A map or list that is empty before or after its edits has no member to go by, so it is written anew. */
function asWhole({ members = [], isMap }: Partial<Node>, edits: readonly Edit[]): Edit | undefined {
  if (!edits.length || edits.some(({ path }) => path.length > 1)) return undefined;
  if (members.length) {
    const empties = edits.length === members.length && edits.every(({ action }) => action === 'remove');
    return empties ? { action: 'set', path: [], value: isMap ? {} : [] } : undefined;
  }
  const value = edits.some(({ action }) => action === 'insert')
    ? edits.map((edit) => edit.value)
    : Object.fromEntries(edits.map((edit) => [edit.path[0], edit.value]));
  return { action: 'set', path: [], value };
}

export function editMembers(page: Page, parent: Node, edits: readonly Edit[]): void {
  const members = parent.members ?? [];
  const change: Rearrangement = { removed: new Set(), moved: new Set(), arrivals: new Map() };
  const arrive = (index: number, arrival: Arrival): unknown =>
    change.arrivals.get(index)?.push(arrival) ?? change.arrivals.set(index, [arrival]);
  for (const [step, own] of byMember(edits)) {
    const member = memberAt(parent, step);
    for (const { value, from } of own.filter(isArrival)) {
      const moved = members[from ?? -1];
      arrive(Number(step), { value, moved });
      if (moved) for (const set of [change.moved, change.removed]) set.add(moved);
    }
    const others = own.filter((edit) => !isArrival(edit));
    const whole = others.find(({ path }) => !path.length) ?? asWhole(member?.node ?? {}, others);
    if (whole?.action === 'remove')
      // A key that is given twice goes twice, or its first value would count again.
      for (const one of parent.isMap ? members.filter(({ key }) => key === step) : [member])
        change.removed.add(one as Member);
    else if (whole && member) replace(page, parent, member, whole.value);
    else if (whole) arrive(members.length, { key: step, value: whole.value });
    else if (member && others.length) editMembers(page, member.node, others);
  }
  (isFlow(parent) ? rearrangeFlow : rearrangeBlock)(page, parent, change);
}
