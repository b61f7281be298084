import { holds, ORGANIZATION_ADMINS } from '../engine/access.ts';
import { roleOf } from '../engine/relations.ts';
import { refuse } from '../engine/replies.ts';
import {
  type Call,
  column,
  computed,
  each,
  integer,
  internal,
  type Models,
  READ_ONLY,
  type Relation,
  type Row,
  type Store,
  text,
} from '../engine/schema.ts';
import { roleDescription, roleName, titleOf } from '../engine/views.ts';
import { assign, definitionFor, modelName } from './role-definitions.ts';

const resourceOf = (role: Row): Row => role.resource as Row;

/** A user is a member of a role. A team holds one by having its own member role among that role's parents. */
function linkTo(store: Store, holder: Row): [string, Row] {
  return holder.table === 'users' ? ['members', holder] : ['parents', roleOf(store, holder, 'member_role') as Row];
}

function checkGrant(store: Store, role: Row, holder: Row): void {
  const resource = resourceOf(role);
  const organization = store.follow(resource, 'organization');
  const isTeam = holder.table === 'teams';
  if (isTeam && resource.table === 'organizations' && /^(member|admin)_role$/.test(String(role.role_field))) {
    refuse({ msg: 'A team cannot be a member or an admin of an organization.' });
  }
  if (resource.table !== 'credentials') return;
  const inside = isTeam
    ? holder.organization === organization?.id
    : !organization || holder.is_superuser || holds(store, holder, organization, ['member', 'admin']);
  if (!inside) refuse({ msg: `A credential's roles can be granted only within its organization.` });
}

/** Grants show in the newer API too, as assignments. Repeating one does nothing, even if its assignment is gone. */
export function grant({ store, user }: Call, role: Row, holder: Row): void {
  const [name, to] = linkTo(store, holder);
  if (store.find('links', { from: role, name, to })) return;
  store.link(role, name, to);
  assign(store, definitionFor(store, role), holder, resourceOf(role), user);
}

function checkedGrant(call: Call, role: Row, holder: Row): void {
  checkGrant(call.store, role, holder);
  grant(call, role, holder);
}

function revoke({ store }: Call, role: Row, holder: Row): void {
  store.unlink(role, ...linkTo(store, holder));
  const { type } = store.model(holder.table);
  const key = { resource: role.resource, [type]: holder.id, role_definition: definitionFor(store, role).id };
  for (const assignment of store.where(`role_${type}_assignments`, key)) store.delete(assignment);
}

function rolesHeld(store: Store, holder: Row): Row[] {
  const [name, end] = linkTo(store, holder);
  return store.linking(end, name);
}

/** The roles of a user or team. */
export const GRANTED_ROLES: Relation = {
  table: 'roles',
  rows: rolesHeld,
  attach: (call, holder, role) => checkedGrant(call, role, holder),
  detach: (call, holder, role) => revoke(call, role, holder),
};

/** The users who hold one role of the parent. */
export function holdersOf(field: string): Relation {
  const role = (store: Store, row: Row): Row => roleOf(store, row, field) as Row;
  return {
    table: 'users',
    rows: (store, row) => store.linked(role(store, row), 'members'),
    attach: (call, row, user) => grant(call, role(call.store, row), user),
    detach: (call, row, user) => revoke(call, role(call.store, row), user),
  };
}

/** The objects in `table` on which a user or team holds one of these roles, or any role. */
export function resourcesOf(table: string, ...fields: string[]): Relation['rows'] {
  return (store, holder) => {
    const roles = rolesHeld(store, holder).filter((role) => !fields.length || fields.includes(String(role.role_field)));
    return [...new Set(roles.map(resourceOf))].filter((resource) => resource.table === table);
  };
}

/** The roles that include a role without any grant: others on its object, and some on the object's organization. */
function implicitParents(store: Store, role: Row): Row[] {
  const resource = resourceOf(role);
  const name = String(role.role_field).replace(/_role$/, '');
  const { roles = [] } = store.model(resource.table);
  const own: Record<string, readonly string[]> = {
    admin: [],
    auditor: [],
    read: roles.filter((other) => other !== 'read'),
    use: roles.includes('adhoc') ? ['adhoc'] : ['admin'],
  };
  const inherited: Record<string, string> = {
    admin: ORGANIZATION_ADMINS[resource.table] ?? 'admin',
    read: 'auditor',
    execute: 'execute',
    approval: 'approval',
  };
  const organization = store.follow(resource, 'organization');
  return [
    ...(own[name] ?? ['admin']).flatMap((other) => roleOf(store, resource, `${other}_role`) ?? []),
    ...[(organization && roleOf(store, organization, `${inherited[name]}_role`)) ?? []].flat(),
  ];
}

export const ROLES: Models = {
  roles: {
    type: 'role',
    fields: {
      name: computed((_, role) => roleName(role)),
      description: computed((_, role) => roleDescription(role)),
      ...each('created modified role_field', internal(text())),
      object_id: internal(integer()),
      content_type__model: internal(column((store, role) => modelName(store, resourceOf(role).table).toLowerCase())),
    },
    without: READ_ONLY,
    relations: {
      users: {
        table: 'users',
        rows: (store, role) => store.linked(role, 'members'),
        attach: checkedGrant,
        detach: revoke,
      },
      teams: {
        table: 'teams',
        rows: (store, role) => store.linked(role, 'parents').map(resourceOf),
        attach: checkedGrant,
        detach: revoke,
      },
      members: { table: 'users', rows: (store, role) => store.linked(role, 'members'), hidden: true },
      parents: {
        table: 'roles',
        rows: (store, role) => [...implicitParents(store, role), ...store.linked(role, 'parents')],
      },
      children: { table: 'roles', rows: (store, role) => store.linking(role, 'parents'), hidden: true },
    },
    summary(store, role) {
      const { id, name, table } = resourceOf(role);
      const { type } = store.model(table);
      return { resource_name: name, resource_type: type, resource_type_display_name: titleOf(type), resource_id: id };
    },
  },
};
