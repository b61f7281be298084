import { catalogOf, defineModule, type Fields, InputError, type Item, p, type Ref, roleOptionOf } from '../src/kit.ts';
import { ROLES, roleOn } from './shared/roles.ts';

export const role = defineModule({
  summary: 'Grant a role on resources to users and teams, or revoke it.',
  joins: { SOURCE: 'the grantee', TARGET: 'the resource' },
  returns: { role: 'The role that was granted or revoked.' },
  list: {
    name: 'roles',
    rank: 230,
    renames: { workflow_job_templates: 'workflows', workflow_job_template: 'workflow' },
  },
  params: {
    role: p.choice(ROLES, {
      required: true,
      help: 'The role to grant. Which roles exist depends on the kind of resource.',
    }),
    users: p.refs('users', { help: 'Users who get the role.' }),
    teams: p.refs('teams', { help: 'Teams that get the role.' }),
    credentials: p.refs('credentials', { help: 'Credentials to grant the role on.' }),
    instance_groups: p.refs('instance_groups', { help: 'Instance groups to grant the role on.' }),
    inventories: p.refs('inventories', { help: 'Inventories to grant the role on.' }),
    job_templates: p.refs('job_templates', { help: 'Job templates to grant the role on.' }),
    organizations: p.refs('organizations', { help: 'Organizations to grant the role on.' }),
    projects: p.refs('projects', { help: 'Projects to grant the role on.' }),
    target_teams: p.refs('teams', { help: 'Teams to grant the role on.' }),
    workflows: p.refs('workflow_job_templates', { help: 'Workflows to grant the role on.' }),
    user: p.ref('users', { help: 'A single user. It can be combined with users.' }),
    team: p.ref('teams', { help: 'A single team. It can be combined with teams.' }),
    credential: p.ref('credentials', { help: 'A single credential. It can be combined with credentials.' }),
    inventory: p.ref('inventories', { help: 'A single inventory. It can be combined with inventories.' }),
    job_template: p.ref('job_templates', { help: 'A single job template. It can be combined with job_templates.' }),
    organization: p.ref('organizations', { help: 'A single organization. It can be combined with organizations.' }),
    project: p.ref('projects', { help: 'A single project. It can be combined with projects.' }),
    target_team: p.ref('teams', { help: 'A single target team. It can be combined with target_teams.' }),
    workflow: p.ref('workflow_job_templates', { help: 'A single workflow. It can be combined with workflows.' }),
    lookup_organization: p.ref('organizations', {
      help: 'Organization in which names are looked up first. When a role is revoked, they are looked up only there.',
    }),
    state: p.choice(['present', 'absent'], { default: 'present', help: 'present grants the role, absent revokes it.' }),
  },
  async run(module, args) {
    const catalog = catalogOf(module.get_modules());
    const granting = args.state === 'present';
    const seek = granting ? module.resolve.bind(module) : module.find.bind(module);
    const home = args.lookup_organization ? await seek('organizations', args.lookup_organization) : undefined;
    const all = async (endpoint: string, many: Ref[] = [], one?: Ref | null): Promise<Item[]> => {
      // Never take a role away from a namesake in another organization.
      const bound = !granting && home !== undefined && 'organization' in catalog.kind(endpoint).parents;
      if (bound && !home) return [];
      const scope = bound ? { within: { organization: home?.id ?? null } } : { organization: home?.id };
      const found = await Promise.all([...many, ...(one ? [one] : [])].map((ref) => seek(endpoint, ref, scope)));
      return found.filter((item) => item !== null);
    };
    const targets = catalog.kinds.map(async (kind) => {
      const { endpoint, roles = [] } = kind;
      const option = roleOptionOf(kind) ?? '';
      const single = option.replace(/ies$/, 'y').replace(/s$/, '');
      const [many, one] = [(args as Fields)[option], (args as Fields)[single]] as [Ref[]?, Ref?];
      const message = `${option} have no role ${args.role}, only ${roles.join(', ')}.`;
      if ((many?.length || one) && !roles.includes(args.role)) throw new InputError([{ path: ['role'], message }]);
      return all(endpoint, many, one);
    });
    const [users, teams, ...rest] = await Promise.all([
      all('users', args.users, args.user),
      all('teams', args.teams, args.team),
      ...targets,
    ]);
    const resources = rest.flat();
    if (granting && !(resources.length && users.length + teams.length))
      module.warn('No role is granted: name a user or team, and a resource.');
    const roles = resources.map((resource) => roleOn(resource, args.role));
    for (const grantee of [...users, ...teams]) {
      await module.associate_if_needed(`${grantee.type}s`, grantee, {
        roles: granting ? { add: roles } : { remove: roles },
      });
    }
    module.offer({ SOURCE: [...users, ...teams], TARGET: resources });
    return module.finish({ role: args.role });
  },
  examples: [
    {
      title: 'Let a team run a template',
      args: { role: 'execute', teams: ['Operators'], job_templates: ['Say hello'] },
    },
    { title: 'Put a user in a team', args: { role: 'member', users: ['deploy'], target_teams: ['Operators'] } },
  ],
});
