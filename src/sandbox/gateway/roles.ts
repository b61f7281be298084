import { may } from '../engine/access.ts';
import { decode, mustBeList, toInteger } from '../engine/decode.ts';
import { forbid, invalid } from '../engine/replies.ts';
import {
  fixed,
  flag,
  json,
  type Model,
  type Models,
  NAMED,
  READ_ONLY,
  type Row,
  type Store,
  text,
} from '../engine/schema.ts';
import { briefOf, created } from '../engine/views.ts';
import { insert } from '../engine/writes.ts';
import { assign, ROLE_DEFINITIONS } from '../models/role-definitions.ts';

const TABLES: Record<string, string> = { 'shared.organization': 'organizations', 'shared.team': 'teams' };

/** Name, content type and permissions. */
const MANAGED: [string, string | null, string][] = [
  ['Platform Auditor', null, 'view_organization view_team'],
  ['Team Member', 'shared.team', 'view_team member_team'],
  ['Team Admin', 'shared.team', 'view_team member_team change_team delete_team'],
  ['Organization Member', 'shared.organization', 'view_organization member_organization'],
  [
    'Organization Admin',
    'shared.organization',
    'view_organization member_organization change_organization delete_organization add_team view_team member_team change_team delete_team',
  ],
];

export function preloadRoles(store: Store): void {
  for (const [name, content_type, actions] of MANAGED) {
    const permissions = actions.split(' ').map((action) => `shared.${action}`);
    insert(store, 'role_definitions', { name, content_type, permissions, managed: true });
  }
}

/** A row holds its organization or team as `resource`, which is null for a role on the whole system. */
function assignments(type: string): Model {
  const { fields } = ROLE_DEFINITIONS[`role_${type}_assignments`] as Model;
  return {
    type: `role_${type}_assignment`,
    fields,
    without: ['PUT', 'PATCH'],
    summary: (store, { resource }) => (resource ? { content_object: briefOf(store, resource as Row) } : {}),
    post(call) {
      const { store } = call;
      const values = decode(store, fields, call.body);
      const definition = store.get('role_definitions', values.role_definition) as Row;
      const table = TABLES[String(definition.content_type)];
      const resource = table ? store.get(table, toInteger(values.object_id)) : null;
      if (resource === undefined) invalid('object_id', `Must be an id in ${table}.`);
      if (!(resource ? may(call, 'admin', resource) : call.user.is_superuser)) forbid();
      return created(call, assign(store, definition, store.get(`${type}s`, values[type]) as Row, resource, call.user));
    },
  };
}

export const GATEWAY_ROLES: Models = {
  role_definitions: {
    type: 'role_definition',
    fields: {
      ...NAMED,
      permissions: json([], { required: true, check: mustBeList }),
      content_type: text({ initial: null }),
      managed: fixed(flag()),
    },
    unique: ['name'],
    brief: ['managed'],
    without: READ_ONLY,
  },
  role_user_assignments: assignments('user'),
  role_team_assignments: assignments('team'),
};
