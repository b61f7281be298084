import type { Fields } from '../base/values.ts';
import type { Catalog } from './catalog.ts';
import type { Kind } from './kind.ts';

export const DEFINITIONS = 'role_definitions';

/** The types of object that can hold a role. Each is also the field in which an assignment has its holder. */
export const GRANTEES = ['user', 'team'] as const;

export type Grantee = (typeof GRANTEES)[number];

/** The older roles that a built-in definition words in another way. Null stands for none: the older `adhoc` allows more. */
const OLDER_NAMES: Readonly<Record<string, string | null>> = {
  adhoc: null,
  approve: 'approval',
  audit: 'auditor',
  executionenvironment_admin: 'execution_environment_admin',
  jobtemplate_admin: 'job_template_admin',
  notificationtemplate_admin: 'notification_admin',
  workflowjobtemplate_admin: 'workflow_admin',
};

/** The endpoint of the assignments of users or of teams. */
export function assignmentsAt(grantee: Grantee): string {
  return `role_${grantee}_assignments`;
}

/** A content type or permission without the service's prefix, which the server ignores. */
export function withoutService(name: unknown): string {
  return String(name).replace(/.*\./, '');
}

/** How definitions and assignments name a kind: `jobtemplate`. */
export function modelOf({ type }: Kind): string {
  return type.replaceAll('_', '');
}

/** True if a role definition can be assigned on objects of this kind. */
export function isAssignable({ roles, assignable }: Kind): boolean {
  return Boolean(roles ?? assignable);
}

/** The kind of object that a definition or an assignment is on. It is undefined for a role on the whole system. */
export function kindAssigned(catalog: Catalog, { content_type }: Fields): Kind | undefined {
  return catalog.kinds.find((kind) => isAssignable(kind) && modelOf(kind) === withoutService(content_type));
}

/**
 * The role of the role module that a built-in definition stands for, such as `use` for Inventory Use and `read` for
 * Project Read Compat. The server mirrors each grant of that role as an assignment of the definition.
 */
export function roleMirrored(catalog: Catalog, definition: Fields): string | undefined {
  const [, words = '', compat] = /^(?:Controller )?\S+ (.+?)( Compat)?$/.exec(String(definition.name)) ?? [];
  if (!compat && !definition.managed) return undefined;
  const action = words.toLowerCase().replaceAll(' ', '_');
  const role = !compat && Object.hasOwn(OLDER_NAMES, action) ? OLDER_NAMES[action] : action;
  return kindAssigned(catalog, definition)?.roles?.find((one) => one === role);
}

/** True if an assignment of this definition to such a grantee is what a user's `is_system_auditor` shows and sets. */
export function setsAuditorFlag({ name, content_type }: Fields, grantee: string): boolean {
  return grantee === 'user' && !content_type && String(name).endsWith('System Auditor');
}
