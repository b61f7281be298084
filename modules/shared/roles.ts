import { dig, type Item, isPending, nameOf, TaskError, type TowerModule, taskOf } from '../../src/kit.ts';

const ORGANIZATION_ROLES = [
  'admin',
  'read',
  'member',
  'execute',
  'approval',
  'auditor',
  'project_admin',
  'inventory_admin',
  'credential_admin',
  'workflow_admin',
  'notification_admin',
  'job_template_admin',
  'execution_environment_admin',
] as const;

export const ROLES = [...ORGANIZATION_ROLES, 'adhoc', 'update', 'use'] as const;

export type Role = (typeof ROLES)[number];

/** What a role can be granted on: by the role module's list option, its endpoint, single option and roles. */
export const ROLE_TARGETS = {
  credentials: { endpoint: 'credentials', single: 'credential', roles: ['admin', 'read', 'use'] },
  instance_groups: { endpoint: 'instance_groups', single: undefined, roles: ['admin', 'read', 'use'] },
  inventories: { endpoint: 'inventories', single: 'inventory', roles: ['admin', 'read', 'use', 'adhoc', 'update'] },
  job_templates: { endpoint: 'job_templates', single: 'job_template', roles: ['admin', 'read', 'execute'] },
  organizations: { endpoint: 'organizations', single: 'organization', roles: ORGANIZATION_ROLES },
  projects: { endpoint: 'projects', single: 'project', roles: ['admin', 'read', 'use', 'update'] },
  target_teams: { endpoint: 'teams', single: 'target_team', roles: ['admin', 'read', 'member'] },
  workflows: {
    endpoint: 'workflow_job_templates',
    single: 'workflow',
    roles: ['admin', 'read', 'execute', 'approval'],
  },
} as const;

/** Notes a role that the server grants with a create, so that a check run does not plan it a second time. */
export function expectRole(module: TowerModule, holder: Item, role: Item): void {
  taskOf(module).overlay.members.put(`${holder.type}s`, holder.id, 'roles', role);
}

/** One of a resource's roles, as a member of a user's or team's roles. */
export function roleOn(resource: Item, role: Role): Item {
  // A planned resource has no roles yet, so each gets a pending id of its own.
  const planned = isPending(resource.id) ? resource.id * ROLES.length - ROLES.indexOf(role) : undefined;
  const id = planned ?? dig(resource, 'summary_fields', 'object_roles', `${role}_role`, 'id');
  if (typeof id !== 'number') throw new TaskError(`This server has no role ${role} on "${nameOf(resource)}".`);
  return { id, name: role, summary_fields: { resource_name: nameOf(resource), resource_type: resource.type } };
}
