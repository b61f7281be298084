import { defineResource, type Fields, type Form, isEmpty, type Problem, p, type TowerModule } from '../../src/kit.ts';
import { fault } from '../shared/refusals.ts';
import { atGateway, state } from './common.ts';

const MAPS = 'gateway:authenticator_maps';
const AUTHENTICATORS = 'gateway:authenticators';
const DEFINITIONS = 'gateway:role_definitions';

/** The server checks these fields against each other, and looks only at those that a request has. */
const OUTCOME = ['map_type', 'role', 'organization', 'team'];
const together: Form = { sentWith: OUTCOME };

/** The options that each type of map cannot do without. */
const NEEDED: Record<string, string[]> = {
  team: ['role', 'organization', 'team'],
  organization: ['role', 'organization'],
  role: ['role'],
};

function problemsOf(row: Fields): Problem[] {
  const type = String(row.map_type ?? 'team');
  const needed = NEEDED[type];
  if (!needed) return fault(row.role, 'role', `cannot be given for the map type ${type}.`);
  return needed.flatMap((option) => fault(isEmpty(row[option]), option, `is needed for the map type ${type}.`));
}

/** A map keeps its role as a name. Newer gateways also take a pattern, which they fill in at each login. */
async function roleName(module: TowerModule, role: string | number | Fields | null): Promise<unknown> {
  if (role === null || (typeof role === 'string' && role.includes('{%'))) return role;
  return (await module.resolve(DEFINITIONS, role)).name;
}

export const gateway_authenticator_map = defineResource({
  ...atGateway,
  endpoint: 'authenticator_maps',
  summary: 'Create, update or delete a rule that gives people access or a role when they log in.',
  identity: ['name', 'authenticator'],
  neededToCreate: ['triggers'],
  list: { name: 'authenticator_maps', rank: 6, perEnvironment: true },
  traits: {
    forms: Object.fromEntries(OUTCOME.map((field) => [field, together])),
    derivedOptions: async ({ role }) => ({ role: role || undefined }),
    guards: ['role'],
    refuses: { fields: (row, sent) => (row.id === undefined || 'map_type' in sent ? problemsOf(row) : []) },
  },
  rows: {} as { 'gateway:authenticator_maps': Record<'role' | 'organization' | 'team', string | null> },
  params: {
    name: p.name({ required: true, help: 'Name of the map.' }),
    authenticator: p.ref(AUTHENTICATORS, { required: true, help: 'Authenticator that it belongs to.' }),
    new_authenticator: p.ref(AUTHENTICATORS, { field: false, help: 'Authenticator to move it to.' }),
    map_type: p.choice(['allow', 'is_superuser', 'team', 'organization', 'role'], {
      initial: 'team',
      help: 'What it gives: the login itself, superuser rights, or a role on a team, an organization or the system.',
    }),
    role: p.ref(DEFINITIONS, { field: false, help: 'Role that it gives, such as Team Member.' }),
    organization: p.string({ help: 'Name of the organization that the role is in. It need not exist yet.' }),
    team: p.string({ help: 'Name of the team that the role is on. It need not exist yet.' }),
    triggers: p.map({ help: 'Whom it applies to: always, never, groups or attributes.' }),
    revoke: p.boolean({ help: 'Also revoke that access from users who do not match the triggers.' }),
    order: p.integer({ help: 'Position in which the map is evaluated, lowest first.' }),
    state,
  },
  // A map that has been moved already is found at its new authenticator, so that the move can be run again.
  async prepare(args, module) {
    const { name, new_name, authenticator, new_authenticator } = args as typeof args & { new_name?: string };
    if (!new_authenticator) return args;
    const old = await module.find(AUTHENTICATORS, authenticator);
    for (const one of old ? [name, new_name ?? name] : [])
      if (await module.find(MAPS, one, { within: { authenticator: old?.id ?? null } })) return args;
    return { ...args, authenticator: new_authenticator };
  },
  async run({ module, args, exact, fields, converge }) {
    // A map that changes to a type without a role loses the one that it had.
    const roleless = args.map_type && !NEEDED[args.map_type];
    const role = args.role ?? (exact || roleless || args.role === null ? null : undefined);
    if (role !== undefined) fields.role = await roleName(module, role);
    if (args.new_authenticator) fields.authenticator = await module.resolve(AUTHENTICATORS, args.new_authenticator);
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Make the members of a group members of an organization',
      args: {
        name: 'Staff',
        authenticator: 'GitHub',
        map_type: 'organization',
        role: 'Organization Member',
        organization: 'Default',
        triggers: { groups: { has_or: ['staff'] } },
      },
    },
  ],
});
