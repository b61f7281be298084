import { toInteger } from './decode.ts';
import { reachable, roleOf } from './relations.ts';
import type { Call, Row, Store } from './schema.ts';

/** The organization role that administers each kind of object. */
export const ORGANIZATION_ADMINS: Record<string, string> = {
  projects: 'project_admin',
  inventories: 'inventory_admin',
  credentials: 'credential_admin',
  workflow_job_templates: 'workflow_admin',
  notification_templates: 'notification_admin',
  job_templates: 'job_template_admin',
  execution_environments: 'execution_environment_admin',
};

/** The roles whose permission begins with another word. */
const ACTIONS: Record<string, string> = { admin: 'change', read: 'view', approval: 'approve', auditor: 'audit' };

/** Whether a user has one of these older roles on an object, directly or through teams. */
export function holds(store: Store, user: Row, resource: Row | undefined, roles: readonly string[]): boolean {
  const granted = roles.flatMap((role) => (resource && roleOf(store, resource, `${role}_role`)) ?? []);
  const sources = reachable(granted, (role) => store.linked(role, 'parents'));
  return sources.some((role) => store.find('links', { from: role, name: 'members', to: user }));
}

/** Whether an assignment on an object or its organization allows a user an action on the objects of `table`. */
function permitted(store: Store, user: Row, action: string, row: Row | undefined, table = row?.table): boolean {
  if (!row || !table) return false;
  const assigned = (type: string, permission: string, on: Row, to = {}): Row[] =>
    [on, store.follow(on, 'organization') ?? []]
      .flat()
      .flatMap((resource) => store.where(`role_${type}_assignments`, { resource, ...to }))
      .filter((one) => {
        const permissions = store.follow(one, 'role_definition')?.permissions as string[];
        return permissions.some((name) => name.endsWith(`.${permission}`));
      });
  const has = (permission: string, on: Row): boolean => assigned('user', permission, on, { user: user.id }).length > 0;
  const teamsWith = (permission: string, on: Row): Row[] =>
    assigned('team', permission, on).flatMap((one) => store.follow(one, 'team') ?? []);
  const wanted = `${action}_${store.model(table).type.replaceAll('_', '')}`;
  if (has(wanted, row)) return true;
  const teams = reachable(teamsWith(wanted, row), (team) => teamsWith('member_team', team));
  return teams.some((team) => has('member_team', team));
}

/** AWX's rules, which go by role assignments. `role` is `read`, `admin` or another role's name. */
export function may({ store, user }: Pick<Call, 'store' | 'user'>, role: string, row: Row): boolean {
  if (store.api.access) return store.api.access.may({ store, user }, role, row);
  const reading = role === 'read';
  if (user.is_superuser || row === user || (reading && user.is_system_auditor)) return true;
  const { roles, owner } = store.model(row.table);
  const allows = (action: string, on: Row | undefined): boolean => permitted(store, user, action, on);
  if (row.table === 'tokens') return row.user === user.id;
  // An assignment is seen and removed by those who may do so with its object.
  if (row.role_definition)
    return (reading && row.user === user.id) || (!!row.resource && may({ store, user }, role, row.resource as Row));
  const above = store.follow(row, owner ?? 'organization');
  if (reading && row.table === 'execution_environments') return !above || allows('view', above);
  if (row.table === 'teams') {
    if (!reading && store.settings.MANAGE_ORGANIZATION_AUTH === false) return false;
    // Whoever runs or audits an organization sees all teams, so as to grant them roles.
    const oversees = (): boolean =>
      store.settings.ORG_ADMINS_CAN_SEE_ALL_USERS !== false &&
      store.all('organizations').some((one) => allows('change', one) || allows('audit', one));
    if (reading && (allows('member', above) || oversees())) return true;
  }
  // What an object has no role for, such as cancelling a project's sync, is left to its admins.
  if (roles || ORGANIZATION_ADMINS[row.table])
    return allows(reading || roles?.includes(role) ? (ACTIONS[role] ?? role) : 'change', row);
  if (!owner) return reading;
  if (above?.table !== 'organizations') return !!above && may({ store, user }, role, above);
  return allows('change', above) || (reading && allows('audit', above));
}

/** Creating takes the permission to add to the organization, or the right to administer what would own the new object. */
export function mayCreate(call: Call, table: string): boolean {
  const { store, user, body } = call;
  if (store.api.access) return store.api.access.mayCreate(call, table);
  if (user.is_superuser || table === 'tokens' || (table === 'credentials' && body.user === user.id)) return true;
  // The assignment's own handler checks the right to its object.
  if (table.endsWith('_assignments')) return true;
  if (table === 'job_templates') {
    const [project, inventory] = [
      store.get('projects', toInteger(body.project)),
      store.get('inventories', toInteger(body.inventory)),
    ];
    return !!project && may(call, 'use', project) && (!inventory || may(call, 'use', inventory));
  }
  const draft = { ...body, id: 0, table };
  if (table === 'teams' && store.settings.MANAGE_ORGANIZATION_AUTH === false) return false;
  if (table !== 'teams' && !ORGANIZATION_ADMINS[table]) return may(call, 'admin', draft);
  return permitted(store, user, 'add', store.follow(draft, 'organization'), table);
}
