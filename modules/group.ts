import { defineResource, type Item, p, type Refuses, type Rows, type TowerModule } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';
import { fault, refusedInventory } from './shared/refusals.ts';
import { verifyWith } from './shared/verify.ts';

/** With a group, the server deletes the child groups and the hosts that are then in no group, at any depth. */
async function orphansOf(deleted: Item, rows: Rows): Promise<{ along: Item[] }> {
  const membersOf = async (row: Item): Promise<{ row: Item; members: Item[] }> => {
    const lists = await Promise.all(['children', 'hosts'].map((relation) => rows.members('groups', row, relation)));
    return { row, members: lists.flat() };
  };
  if (!(await membersOf(deleted)).members.length) return { along: [] };
  const groups = await Promise.all(
    (await rows.find('groups', { inventory: deleted.inventory as number })).map(membersOf),
  );
  const keyOf = ({ type, id }: Item): string => `${type}/${id}`;
  const parents = new Map<string, number>();
  for (const member of groups.flatMap(({ members }) => members))
    parents.set(keyOf(member), (parents.get(keyOf(member)) ?? 0) + 1);
  const contents = new Map(groups.map(({ row, members }) => [keyOf(row), members]));
  const doomed = [deleted];
  // The list grows while it is walked.
  for (const row of doomed)
    for (const member of contents.get(keyOf(row)) ?? []) {
      parents.set(keyOf(member), (parents.get(keyOf(member)) ?? 0) - 1);
      if (!parents.get(keyOf(member))) doomed.push(member);
    }
  return { along: doomed.slice(1) };
}

const refusedFields: Refuses = async (row, sent, rows) => [
  ...fault(sent.name === 'all' || sent.name === '_meta', 'name', `cannot be ${sent.name}, which Ansible reserves.`),
  ...(await refusedInventory(row, sent, rows)),
];

/** A group's other members that an inventory source has made. They belong to that source, not to the task. */
async function importedIn(module: TowerModule, group: Item, relation: string, wanted: Item[]): Promise<Item[]> {
  const ids = new Set(wanted.map(({ id }) => id));
  const others = (await module.get_members('groups', group, relation)).filter(({ id }) => !ids.has(id));
  if (others.every((one) => 'has_inventory_sources' in one)) return others.filter((one) => one.has_inventory_sources);
  const imported = await module.get_all(`groups/${group.id}/${relation}`, { inventory_sources__isnull: false });
  return imported.filter(({ id }) => !ids.has(id));
}

export const group = defineResource({
  endpoint: 'groups',
  summary: 'Create, update or delete a group of hosts.',
  identity: ['name', 'inventory'],
  list: {
    name: 'groups',
    rank: 190,
    roleAliases: ['host_groups'],
    tag: 'inventories',
    tags: ['host_groups'],
    braces: ['variables'],
  },
  traits: {
    copiedWithHolder: true,
    importable: true,
    deletedByDetaching: true,
    onDelete: orphansOf,
    refuses: { fields: refusedFields },
  },
  rules: { verify: verifyWith(refusedFields, 'name') },
  params: {
    name: p.name({ required: true, help: 'Name of the group.' }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it is in.' }),
    description: p.string({ help: 'Description of the group.' }),
    variables: p.map({ help: 'Variables for its hosts. This replaces the whole stored value.' }),
    update_secrets,
    hosts: p.refs('hosts', { help: 'Hosts that are directly in it.' }),
    children: p.refs('groups', { aliases: ['groups'], help: 'Groups that are directly in it.' }),
    preserve_existing_hosts: p.boolean({
      default: false,
      field: false,
      help: 'Keep the hosts that are already in the group, even if hosts does not list them.',
    }),
    preserve_existing_children: p.boolean({
      aliases: ['preserve_existing_groups'],
      default: false,
      field: false,
      help: 'Keep the groups that are already in the group, even if children does not list them.',
    }),
  },
  async run({ module, args, existing, exact, associations, converge }) {
    for (const relation of ['hosts', 'children'] as const) {
      const wanted = associations[relation] as Item[] | undefined;
      if (!wanted) continue;
      if (exact && existing)
        associations[relation] = [...wanted, ...(await importedIn(module, existing, relation, wanted))];
      else if (args[`preserve_existing_${relation}`]) associations[relation] = { add: wanted };
    }
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    { title: 'Put hosts in a group', args: { name: 'web', inventory: 'Production', hosts: ['web1.example.org'] } },
  ],
});
