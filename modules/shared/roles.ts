import { dig, type Item, nameOf, type SideEffect, TaskError } from '../../src/kit.ts';

export const ORGANIZATION_ROLES = [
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

/** One of a resource's roles, as a member of a user's or team's roles. */
export function roleOn(resource: Item, role: Role): Item {
  const id = dig(resource, 'summary_fields', 'object_roles', `${role}_role`, 'id');
  if (typeof id !== 'number') throw new TaskError(`This server has no role ${role} on "${nameOf(resource)}".`);
  const summary_fields = { resource_name: nameOf(resource), resource_type: resource.type, resource_id: resource.id };
  return { id, name: role, summary_fields };
}

/** A role that the server grants by itself, such as a credential's `admin` to its owner. */
export function grantedRole(grantee: Item, resource: Item, role: Role): SideEffect {
  return { endpoint: `${grantee.type}s`, item: grantee, relation: 'roles', member: roleOn(resource, role) };
}
