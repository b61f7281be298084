import { type Item, nameOf } from '../base/items.ts';
import type { Target } from '../catalog/index.ts';
import { type Association, type AssociationMode, memberSteps } from '../diff/index.ts';
import type { View } from '../read/index.ts';

/** Objects, earlier results or ids. */
export type Members = readonly (number | { id?: number | undefined })[];

/** By relation: all its members, or some to add or remove. A relation that is undefined is not managed. */
export type Associations = Record<string, Members | { add: Members } | { remove: Members } | undefined>;

export interface AssociationPlan {
  operations: Association[];
  /** The members that the operations are about, by endpoint and id. */
  members: Map<string, Item>;
}

/**
 * The fullest row that there is for a member. A node's row gives its edges as bare ids, so those are looked up.
 * So is a member that gives way to a namesake, so that a diff can tell the two apart.
 */
async function rowOf(view: View, endpoint: string, member: Item, hasNamesake: boolean): Promise<Item> {
  if (nameOf(member) !== String(member.id) && !hasNamesake) return member;
  const [found] =
    (member.type || hasNamesake) && view.catalog.has(endpoint) ? await view.find(endpoint, { id: member.id }) : [];
  return found ?? view.known(endpoint, member.id) ?? member;
}

/**
 * The operations that give `item` these members. `target` names the object in them.
 * With `additive`, a relation that is given whole gains members and loses none.
 */
export async function compareAssociations(
  view: View,
  target: Target,
  item: Item,
  associations: Associations = {},
  additive = false,
): Promise<AssociationPlan> {
  const plan: AssociationPlan = { operations: [], members: new Map() };
  for (const [relation, given] of Object.entries(associations)) {
    if (given === undefined) continue;
    // The server allows one credential of each type, so there a new one has to replace the old.
    const whole = additive && relation !== 'credentials' ? 'add' : 'set';
    const [mode, members]: [AssociationMode, Members] =
      'add' in given ? ['add', given.add] : 'remove' in given ? ['remove', given.remove] : [whole, given];
    const wanted = members.map((member) => (typeof member === 'number' ? { id: member } : member) as Item);
    if (!wanted.length && mode !== 'set') continue;

    const byId = new Map(wanted.map((member) => [member.id, member]));
    const current = await view.members(target.kind, item, relation, mode === 'set' ? undefined : [...byId.keys()]);
    const declared = view.catalog.relation(view.catalog.kind(target.kind), relation);
    const steps = memberSteps(declared, current, wanted, mode);
    const names = new Set(wanted.map(nameOf));
    for (const action of ['detach', 'attach'] as const) {
      for (const step of steps[action]) {
        const row = await rowOf(
          view,
          declared.endpoint,
          byId.get(step.id) ?? step,
          !byId.has(step.id) && names.has(nameOf(step)),
        );
        plan.members.set(`${declared.endpoint}/${row.id}`, row);
        plan.operations.push({ ...target, action, relation, member: view.target(declared.endpoint, row) });
      }
    }
  }
  return plan;
}
