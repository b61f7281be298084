import type { Fields } from '../base/values.ts';
import type { Catalog } from './catalog.ts';
import { CONTROLLER, type Kind } from './kind.ts';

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

/** The endpoint of the controller's assignments of users or of teams. */
export function assignmentsAt(grantee: Grantee): string {
  return `role_${grantee}_assignments`;
}

export type AssignmentKind = Kind & Required<Pick<Kind, 'assigns'>>;

/** The kinds of role assignment. Each service that keeps roles has one for users and one for teams. */
export function assignmentKinds({ kinds }: Catalog): AssignmentKind[] {
  return kinds.filter((kind): kind is AssignmentKind => kind.assigns !== undefined);
}

/** The kinds of role definition, one for each service that keeps roles. */
export function definitionKinds(catalog: Catalog): Kind[] {
  return [...new Set(assignmentKinds(catalog).map(({ assigns }) => catalog.kind(assigns.definitions)))];
}

/** True for the name of a module that grants roles, be it the older ones or role definitions. */
export function grantsRoles(catalog: Catalog, module: string): boolean {
  return module === 'role' || assignmentKinds(catalog).some((kind) => catalog.moduleOf(kind) === module);
}

/** A content type or permission without the service's prefix, which the server ignores. */
export function withoutService(name: unknown): string {
  return String(name).replace(/.*\./, '');
}

/** How definitions and assignments name a kind: `jobtemplate`, or `eventstream` for `eda:event-streams`. */
export function modelOf({ type, service, endpoint, model }: Kind): string {
  return model ?? (service === CONTROLLER ? type : endpoint.replace(/^.*:|s$/g, '')).replace(/[_-]/g, '');
}

/** True if a role definition can be assigned on objects of this kind. */
export function isAssignable({ roles, assignable }: Kind): boolean {
  return Boolean(roles ?? assignable);
}

/** The kind of object that a definition or an assignment is on. It is undefined for a role on the whole system. */
export function kindAssigned(catalog: Catalog, { content_type }: Fields): Kind | undefined {
  const { kinds } = catalog;
  // `eda.project` is not `awx.project`. The controller's kinds have several prefixes, none of which names a service.
  const service = kinds.find((kind) => String(content_type).startsWith(`${kind.service}.`))?.service ?? CONTROLLER;
  const model = withoutService(content_type);
  return kinds.find((kind) => kind.service === service && isAssignable(kind) && modelOf(kind) === model);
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
