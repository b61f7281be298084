import { type Fields, isEmpty, own } from '../../base/values.ts';
import { may } from '../engine/access.ts';
import { decode, mustBeList, toInteger } from '../engine/decode.ts';
import { forbid, invalid, ok, refuse } from '../engine/replies.ts';
import {
  type Call,
  column,
  fixed,
  flag,
  internal,
  json,
  type Model,
  type Models,
  NAMED,
  type Row,
  type Store,
  text,
} from '../engine/schema.ts';
import { briefOf, created } from '../engine/views.ts';
import { insert, remove } from '../engine/writes.ts';
import { ROLE_DEFINITIONS } from '../models/role-definitions.ts';
import { allowedPermissions, managedDefinitions, objectOf } from './permissions.ts';

export function preloadRoles(store: Store): void {
  for (const definition of managedDefinitions(store)) insert(store, 'role_definitions', definition);
}

/** The organization or team that a role is given on. It is null for the whole system, and undefined for a service's object. */
function resourceOf({ store }: Call, { content_type }: Row, id: unknown): Row | null | undefined {
  if (!content_type) return id ? invalid('object_id', 'A system-wide role takes no object.') : null;
  const object =
    objectOf(store, content_type, toInteger(id)) ?? invalid('object_id', `Must be an id of ${content_type}.`);
  return store.exists(object) ? object : undefined;
}

/** A row holds the result of `resourceOf` as `resource`. */
function assignments(type: string): Model {
  const table = `role_${type}_assignments`;
  const { fields } = ROLE_DEFINITIONS[table] as Model;
  return {
    type: `role_${type}_assignment`,
    fields: { ...fields, content_type__api_slug: internal(column((_, row) => row.content_type)) },
    without: ['PUT', 'PATCH'],
    summary: (store, { resource }) => (resource ? { content_object: briefOf(store, resource as Row) } : {}),
    post(call) {
      const { store, user } = call;
      const values = decode(store, fields, call.body);
      const definition = store.get('role_definitions', values.role_definition) as Row;
      const resource = resourceOf(call, definition, values.object_id);
      if (!(resource ? may(call, 'admin', resource) : user.is_superuser)) forbid();
      const { id: role_definition, content_type, permissions } = definition;
      if (type === 'team' && (!content_type || (permissions as string[]).includes('shared.member_organization')))
        refuse(['A team cannot have this role.']);
      const key = { role_definition, [type]: values[type], object_id: content_type && values.object_id };
      const row =
        store.find(table, key) ?? insert(store, table, { ...key, content_type, resource, created_by: user.id });
      return created(call, row);
    },
  };
}

function checkPermissions(store: Store, { content_type, permissions }: Fields): void {
  const sent = permissions as string[];
  // A system-wide role may hold only the hub's permissions, and there is no hub.
  const allowed = own(allowedPermissions(store), String(content_type)) ?? [];
  const refused = sent.filter((name) => !allowed.includes(name));
  if (!isEmpty(refused)) invalid('permissions', `${refused.join(', ')} cannot be given on ${content_type}.`);
  for (const name of sent.filter((one) => !one.includes('.add_'))) {
    const view = name.replace(/\.[a-z]+_/, '.view_');
    if (allowed.includes(view) && !sent.includes(view)) invalid('permissions', `${name} must come with ${view}.`);
  }
}

function checkUnmanaged(definition?: Row): void {
  if (definition?.managed) refuse(['A built-in role definition cannot be changed.']);
}

export const GATEWAY_ROLES: Models = {
  role_definitions: {
    type: 'role_definition',
    fields: {
      ...NAMED,
      permissions: json([], { required: true, check: mustBeList }),
      content_type: text({
        initial: null,
        check: (value, store) => (own(allowedPermissions(store), String(value)) ? undefined : 'No such content type.'),
      }),
      managed: fixed(flag()),
    },
    unique: ['name'],
    brief: ['managed'],
    check({ store }, draft, old) {
      checkUnmanaged(old);
      if (old) draft.content_type = old.content_type;
      checkPermissions(store, draft);
    },
    delete({ store }, row) {
      checkUnmanaged(row);
      remove(store, row);
      return ok(undefined, 204);
    },
  },
  role_user_assignments: assignments('user'),
  role_team_assignments: assignments('team'),
};
