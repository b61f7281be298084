// How the rows of one service become those of another.
import { own } from '../../base/values.ts';
import { pick, type Row, type Store } from '../engine/schema.ts';
import { insert, remove } from '../engine/writes.ts';
import { assign, tableOf } from '../models/role-definitions.ts';
import { ansibleIdOf, copyIn, platformOf } from './shared.ts';

/** The fields that are the same in every service, by table. Teams come after the organizations that they are in. */
export const SHARED: Record<string, readonly string[]> = {
  organizations: ['name', 'description'],
  teams: ['name', 'description', 'organization'],
  users: ['username', 'email', 'first_name', 'last_name'],
};

export const MEMBERSHIPS = ['Organization Member', 'Organization Admin', 'Team Member', 'Team Admin'];

/** The roles that a user's login tells a service about. */
const PLATFORM_ROLES = [...MEMBERSHIPS, 'Platform Auditor'];

export const isAssignment = ({ table }: Row): boolean => /^role_(user|team)_assignments$/.test(table);

export const roleNameOf = (store: Store, assignment: Row): string =>
  String(store.follow(assignment, 'role_definition')?.name);

/** Creates, updates or deletes a service's copy of an organization, team or user. Unless `create`, one that is missing stays so. */
export function copyObject(from: Store, to: Store, row: Row, create = true): Row | undefined {
  const copy = copyIn(to, row);
  if (!own(to.models, row.table) || (!copy && !create)) return undefined;
  if (!from.exists(row)) return copy && void remove(to, copy);
  const flags = platformOf(from).version === '2.5' ? [] : ['is_superuser'];
  const values = pick(row, [...(SHARED[row.table] ?? []), ...flags]);
  const organization = from.follow(row, 'organization');
  if (organization) values.organization = copyIn(to, organization)?.id;
  if (organization && !values.organization) return undefined;
  if (!copy) return insert(to, row.table, { ...values, ansible_id: ansibleIdOf(from, row) });
  to.update(copy, { ...values, modified: to.clock.stamp() });
  return copy;
}

/** A service's definition of the same name. The controller makes the auditor's, and custom ones, when they are first used. */
function definitionIn(to: Store, definition: Row): Row {
  const { name, content_type, managed } = definition;
  const permissions =
    (name === 'Platform Auditor' && to.find('role_definitions', { name: 'System Auditor' })?.permissions) ||
    definition.permissions;
  return (
    to.find('role_definitions', { name }) ??
    insert(to, 'role_definitions', { name, content_type, managed, permissions })
  );
}

/** Makes or ends an assignment in another service, if that has its holder and its object. */
export function copyAssignment(from: Store, to: Store, row: Row): void {
  const [definition, held] = [from.follow(row, 'role_definition'), from.follow(row, row.team ? 'team' : 'user')];
  if (!definition || !held) return;
  const table = tableOf(platformOf(from).controller, definition.content_type);
  if (!table && definition.name !== 'Platform Auditor') return;
  const holder = copyIn(to, held);
  const resource = row.resource ? copyIn(to, row.resource as Row) : table ? to.get(table, Number(row.object_id)) : null;
  if (!holder || resource === undefined) return;
  const copy = assign(to, definitionIn(to, definition), holder, resource, holder);
  if (!from.exists(row)) remove(to, copy);
}

/** What a service learns when a user calls it. Gives its row for that user. */
export function welcome(gateway: Store, service: Store, user: Row): Row {
  const copy = copyIn(service, user) ?? (copyObject(gateway, service, user) as Row);
  // A login never takes the right away.
  if (user.is_superuser && !copy.is_superuser)
    service.update(copy, { is_superuser: true, modified: service.clock.stamp() });
  if (service !== platformOf(gateway).controller) return copy;
  const platformRoles = (store: Store, { id }: Row): Row[] =>
    store.where('role_user_assignments', { user: id }).filter((row) => PLATFORM_ROLES.includes(roleNameOf(store, row)));
  const keyOf = (store: Store, row: Row): string =>
    `${roleNameOf(store, row)} ${(row.resource as Row | null)?.ansible_id}`;
  const held = platformRoles(gateway, user);
  for (const row of platformRoles(service, copy))
    if (!held.some((one) => keyOf(gateway, one) === keyOf(service, row))) remove(service, row);
  for (const row of held) copyAssignment(gateway, service, row);
  return copy;
}
