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

/** Whether a user has one of these roles on an object, directly or through teams. */
export function holds(store: Store, user: Row, resource: Row | undefined, roles: readonly string[]): boolean {
  const granted = roles.flatMap((role) => (resource && roleOf(store, resource, `${role}_role`)) ?? []);
  const sources = reachable(granted, (role) => store.linked(role, 'parents'));
  return sources.some((role) => store.find('links', { from: role, name: 'members', to: user }));
}

/** A coarse form of AWX's rules. `role` is `read`, `admin` or another role's name. */
export function may({ store, user }: Pick<Call, 'store' | 'user'>, role: string, row: Row): boolean {
  const reading = role === 'read';
  if (user.is_superuser || row === user || (reading && user.is_system_auditor)) return true;
  const { roles, owner } = store.model(row.table);
  if (row.table === 'tokens') return row.user === user.id;
  // An assignment is seen and removed by those who may do so with its object.
  if (row.role_definition)
    return (reading && row.user === user.id) || (!!row.resource && may({ store, user }, role, row.resource as Row));
  if (!roles && !owner) return reading;
  // Whoever runs or audits an organization sees all teams, so as to grant them roles.
  const oversees = (): boolean =>
    store.all('organizations').some((one) => holds(store, user, one, ['admin', 'auditor']));
  if (reading && row.table === 'teams' && oversees()) return true;
  if (holds(store, user, row, reading ? (roles ?? []) : ['admin', role])) return true;
  const above = store.follow(row, owner ?? 'organization');
  if (above?.table !== 'organizations') return !!above && may({ store, user }, role, above);
  return holds(store, user, above, ['admin', ORGANIZATION_ADMINS[row.table] ?? '', reading ? 'auditor' : role]);
}

/** Creating takes the right to administer what would own the new object. */
export function mayCreate(call: Call, table: string): boolean {
  const { store, user, body } = call;
  if (user.is_superuser || table === 'tokens' || (table === 'credentials' && body.user === user.id)) return true;
  // The assignment's own handler checks the right to its object.
  if (table.endsWith('_assignments')) return true;
  const draft = { ...body, id: 0, table };
  const project = store.follow(draft, 'project');
  return may(call, 'admin', project ? { ...draft, organization: project.organization } : draft);
}
