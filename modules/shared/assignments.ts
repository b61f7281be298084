import {
  type Args,
  type Item,
  type Module,
  NotFoundError,
  nameOf,
  p,
  type Ref,
  type Result,
  type TowerModule,
} from '../../src/kit.ts';

export const assignment = {
  role_definition: p.ref('role_definitions', { required: true, help: 'The role.' }),
  object_id: p.integer({ help: 'Id of the object that it is on, which is of the kind that the role names.' }),
  object_ansible_id: p.string({ help: "Instead of object_id, an organization's or team's id across the platform." }),
  state: p.choice(['present', 'absent'], { default: 'present', help: 'present grants the role, absent revokes it.' }),
};

/** The holder and the object are each named in exactly one way. */
export function assignmentRules(type: 'user' | 'team'): Module['rules'] {
  const ways = [
    [type, `${type}_ansible_id`],
    ['object_id', 'object_ansible_id'],
  ];
  return { exclusive: ways, needs: ways.map((oneOf) => ({ oneOf })) };
}

async function byAnsibleId(module: TowerModule, type: string, id: string | undefined): Promise<Item> {
  const item = await module.get_one(`${type}s`, { resource__ansible_id: id });
  if (!item) throw new NotFoundError(`No ${type} has the ansible id ${id}.`);
  return item;
}

/** Grants or revokes a role definition for a user or team, named by a reference or by its ansible id. */
export async function assign(
  module: TowerModule,
  type: 'user' | 'team',
  { ref, ansibleId }: { ref: Ref | null | undefined; ansibleId: string | undefined },
  args: Args<typeof assignment>,
): Promise<Result> {
  const endpoint = `role_${type}_assignments`;
  try {
    const role = await module.resolve('role_definitions', args.role_definition);
    const holder = await (ref ? module.resolve(`${type}s`, ref) : byAnsibleId(module, type, ansibleId));
    const kind = String(role.content_type).replace(/.*\./, '');
    const object_id = args.object_id ?? (await byAnsibleId(module, kind, args.object_ansible_id)).id;
    const fields = { role_definition: role, [type]: holder, object_id };
    const find = (): Promise<Item | null> => module.get_one(endpoint, fields);
    const [existing, name] = [await find(), `${role.name} for ${nameOf(holder)}`];
    return await (args.state === 'absent'
      ? module.delete_if_needed(endpoint, existing && { ...existing, name })
      : module.create_if_needed(endpoint, existing, fields, { find, name }));
  } catch (error) {
    // An assignment goes with its role, its holder or its object.
    if (error instanceof NotFoundError && args.state === 'absent') return module.finish();
    throw error;
  }
}
