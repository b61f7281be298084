import { type Fields, isEmpty } from '../../base/values.ts';
import { may, ORGANIZATION_ADMINS } from '../engine/access.ts';
import { decode, mustBeList, toInteger } from '../engine/decode.ts';
import { children } from '../engine/relations.ts';
import { forbid, invalid, ok, refuse } from '../engine/replies.ts';
import {
  type Call,
  column,
  each,
  fixed,
  flag,
  internal,
  json,
  type Model,
  type Models,
  NAMED,
  parent,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { briefOf, created, titleOf } from '../engine/views.ts';
import { insert, remove } from '../engine/writes.ts';

/** What can be permitted on each kind of object, beside change and delete. */
const ACTIONS: Record<string, string[]> = {
  credentials: ['add', 'view', 'use'],
  execution_environments: ['add'],
  instance_groups: ['view', 'use'],
  inventories: ['add', 'view', 'use', 'adhoc', 'update'],
  job_templates: ['view', 'execute'],
  notification_templates: ['add', 'view'],
  organizations: ['view', 'member', 'audit'],
  projects: ['add', 'view', 'use', 'update'],
  teams: ['add', 'view', 'member'],
  workflow_job_templates: ['add', 'view', 'execute', 'approve'],
};
const TABLES = Object.keys(ACTIONS);
const ROLE_ACTIONS: Record<string, string> = { approval: 'approve', auditor: 'audit' };

export const modelName = (store: Store, table: string): string => titleOf(store.model(table).type).replaceAll(' ', '');

function contentType(store: Store, table: string, action?: string): string {
  const service = ['organizations', 'teams'].includes(table) ? 'shared' : 'awx';
  return `${service}.${action ? `${action}_` : ''}${modelName(store, table).toLowerCase()}`;
}

function permissionsOn(
  store: Store,
  table: string,
  actions = ['change', 'delete', ...(ACTIONS[table] ?? [])],
): string[] {
  return actions.map((action) => contentType(store, table, action));
}

/** What a definition may allow, by content type. Only an organization has anything to add objects to. */
export function allowedPermissions(store: Store): Record<string, string[]> {
  const inOrganization = TABLES.filter((table) => table !== 'instance_groups');
  const allowed = (table: string): string[] =>
    table === 'organizations'
      ? inOrganization.flatMap((held) => permissionsOn(store, held))
      : permissionsOn(store, table).filter((permission) => !permission.includes('.add_'));
  return Object.fromEntries(TABLES.map((table) => [contentType(store, table), allowed(table)]));
}

export function managedDefinitions(store: Store): Fields[] {
  const define = (name: string, table: string | null, permissions: string[]): Fields => {
    return { name, content_type: table && contentType(store, table), permissions, managed: true };
  };
  const allowed = allowedPermissions(store);
  const everything = allowed['shared.organization'] ?? [];
  const views = everything.filter((permission) => permission.includes('.view_'));
  const perTable = TABLES.flatMap((table) => {
    const name = modelName(store, table);
    const all = permissionsOn(store, table);
    const special = (ACTIONS[table] ?? []).filter((action) => !['add', 'view', 'audit'].includes(action));
    const inOrganization = define(`Organization ${name} Admin`, 'organizations', [...all, 'shared.view_organization']);
    return [
      define(`${name} Admin`, table, allowed[contentType(store, table)] ?? []),
      ...(ORGANIZATION_ADMINS[table] ? [inOrganization] : []),
      ...special.map((action) =>
        define(`${name} ${titleOf(action)}`, table, permissionsOn(store, table, [action, 'view'])),
      ),
    ];
  });
  return [
    ...perTable,
    define('Organization Audit', 'organizations', [...views, 'shared.audit_organization']),
    define('System Auditor', null, views),
  ];
}

/** What the old-style roles allow beyond viewing their own object, where no managed definition allows the same. */
const COMPAT: Record<string, Record<string, string[]>> = {
  'Inventory Adhoc': { inventories: ['adhoc', 'use'] },
  'Organization Approval': { workflow_job_templates: ['approve', 'view'] },
  'Organization Execute': { job_templates: ['execute', 'view'], workflow_job_templates: ['execute', 'view'] },
};

/** The name of the managed definition that would stand for an old-style role, such as `Inventory Use`. */
export function managedNameOf(store: Store, role: Row): string {
  const action = String(role.role_field).replace(/_role$/, '');
  const administered = TABLES.find((other) => ORGANIZATION_ADMINS[other] === action);
  const title = administered ? `${modelName(store, administered)} Admin` : titleOf(ROLE_ACTIONS[action] ?? action);
  return `${modelName(store, (role.resource as Row).table)} ${title}`;
}

/**
 * The definition that stands for an old-style role. Where no managed one fits, AWX takes the oldest that has the same
 * permissions, even a custom one, and makes one on first use if there is none.
 */
export function definitionFor(store: Store, role: Row): Row {
  const { table } = role.resource as Row;
  const action = String(role.role_field).replace(/_role$/, '');
  const compat = `${modelName(store, table)} ${titleOf(action)}`;
  // The controller of AAP 2.5 has definitions of its own for memberships.
  const [managed] = ['Controller ', ''].flatMap((prefix) =>
    store.where('role_definitions', { name: prefix + managedNameOf(store, role), managed: true }),
  );
  if (managed && !COMPAT[compat]) return managed;
  const extra = Object.entries(COMPAT[compat] ?? {}).flatMap(([of, actions]) => permissionsOn(store, of, actions));
  const permissions = [...extra, contentType(store, table, 'view')].sort();
  return (
    store
      .all('role_definitions')
      .find((row) => (row.permissions as string[]).toSorted().join() === permissions.join()) ??
    insert(store, 'role_definitions', {
      name: `${compat} Compat`,
      description: `Stands for the older ${action} role.`,
      content_type: contentType(store, table),
      permissions,
      // No user may make a definition on teams, so AWX marks its own as managed.
      managed: table === 'teams',
    })
  );
}

export function assign(store: Store, definition: Row, holder: Row, resource: Row | null, by: Row): Row {
  const { type } = store.model(holder.table);
  const table = `role_${type}_assignments`;
  const key = { role_definition: definition.id, [type]: holder.id, resource };
  const values = {
    content_type: definition.content_type,
    object_id: resource && String(resource.id),
    created_by: by.id,
  };
  return store.find(table, key) ?? insert(store, table, { ...key, ...values });
}

const systemAuditor = (store: Store): Row => store.find('role_definitions', { name: 'System Auditor' }) as Row;

/** A user's `is_system_auditor` is only another view of one system-wide assignment. */
export function assignAuditor({ store, user: by }: Call, user: Row): void {
  const role_definition = systemAuditor(store);
  const held = store.find('role_user_assignments', { role_definition: role_definition.id, user: user.id });
  if (user.is_system_auditor) assign(store, role_definition, user, null, by);
  else if (held) store.delete(held);
}

function mayChange(store: Store, user: Row, organization: Row | undefined): boolean {
  const held = organization ? store.where('role_user_assignments', { user: user.id, resource: organization }) : [];
  return held.some((row) => String(store.follow(row, 'role_definition')?.permissions).includes('change_organization'));
}

function checkAssignment(store: Store, { permissions }: Row, holder: Row, resource: Row | null): void {
  const isTeam = holder.table === 'teams';
  if (isTeam && !resource) refuse(['A team cannot have a system-wide role.']);
  if (isTeam && (permissions as string[]).includes('shared.member_organization'))
    refuse(['A team cannot be a member of an organization.']);
  const organization = resource ? store.follow(resource, 'organization') : undefined;
  if (resource?.table === 'execution_environments' && !organization)
    invalid('object_id', 'An execution environment that is in no organization takes no roles.');
  if (resource?.table !== 'credentials') return;
  // Unlike an old-style role, for which membership is enough, AWX 24.6.1 gives this only to the organization's admins.
  const inside = isTeam
    ? holder.organization === organization?.id
    : holder.is_superuser || mayChange(store, holder, organization);
  if (!inside) refuse({ detail: `A credential's roles can be assigned only to its organization's teams and admins.` });
}

export const tableOf = (store: Store, content_type: unknown): string | undefined =>
  TABLES.find((table) => contentType(store, table) === content_type);

const MODEL = internal(column((_, { content_type }) => content_type && String(content_type).split('.')[1]));

function assignments(type: string): Model {
  const fields = {
    created_by: fixed(ref('users')),
    content_type: fixed(text()),
    content_type__model: MODEL,
    object_id: text({ initial: null }),
    object_ansible_id: fixed(json(null)),
    role_definition: parent('role_definitions'),
    [type]: parent(`${type}s`),
    [`${type}_ansible_id`]: fixed(json(null)),
  };
  return {
    type: `role_${type}_assignment`,
    fields,
    without: ['PUT', 'PATCH'],
    summary: (store, { resource }) => (resource ? { content_object: briefOf(store, resource as Row) } : {}),
    post(call) {
      const { store } = call;
      const values = decode(store, fields, call.body);
      const definition = store.get('role_definitions', values.role_definition) as Row;
      const table = tableOf(store, definition.content_type);
      const resource = table ? store.get(table, toInteger(values.object_id)) : null;
      if (resource === undefined) invalid('object_id', `Must be an id in ${table}.`);
      if (!table && values.object_id) invalid('object_id', 'A system-wide role takes no object.');
      if (!(resource ? may(call, 'admin', resource) : call.user.is_superuser)) forbid();
      const holder = store.get(`${type}s`, values[type]) as Row;
      checkAssignment(store, definition, holder, resource);
      if (definition === systemAuditor(store)) store.update(holder, { is_system_auditor: true });
      // AWX does not mirror an assignment as an old-style role, nor does its deletion end one.
      return created(call, assign(store, definition, holder, resource, call.user));
    },
    delete({ store }, row) {
      if (row.role_definition === systemAuditor(store).id)
        store.update(store.get('users', row.user) as Row, { is_system_auditor: false });
      remove(store, row);
      return ok(undefined, 204);
    },
  };
}

function checkPermissions(store: Store, { permissions, content_type }: Fields): void {
  const sent = permissions as string[];
  const known = TABLES.flatMap((table) => permissionsOn(store, table));
  const unknown = sent.flatMap((name, at) => (known.includes(name) ? [] : [[at, [`${name} is not a permission.`]]]));
  if (!isEmpty(unknown)) refuse({ permissions: Object.fromEntries(unknown) });
  const scope = tableOf(store, content_type);
  if (!scope) invalid('content_type', 'A custom role cannot be system-wide.');
  if (sent.some((name) => name.endsWith('_team'))) invalid('__all__', 'A custom role cannot allow anything on teams.');
  for (const table of TABLES) {
    const used = permissionsOn(store, table).filter((name) => sent.includes(name));
    const view = contentType(store, table, 'view');
    if (used.length && scope !== 'organizations' && scope !== table) {
      invalid('permissions', `${used.join(', ')} cannot be given on ${content_type}.`);
    }
    if (used.some((name) => !name.includes('.add_')) && known.includes(view) && !used.includes(view)) {
      invalid('permissions', `${used.join(', ')} must come with ${view}.`);
    }
  }
}

function checkUnmanaged(definition?: Row): void {
  if (definition?.managed) refuse(['A built-in role definition cannot be changed.']);
}

export const ROLE_DEFINITIONS: Models = {
  role_definitions: {
    type: 'role_definition',
    fields: {
      ...NAMED,
      permissions: json([], { required: true, check: mustBeList }),
      content_type: text({
        initial: null,
        check: (value, store) => (tableOf(store, value) ? undefined : `${value} is not a content type.`),
      }),
      content_type__model: MODEL,
      managed: fixed(flag()),
      ...each('created_by modified_by', fixed(ref('users'))),
    },
    unique: ['name'],
    brief: ['managed'],
    relations: {
      user_assignments: children('role_user_assignments', 'role_definition'),
      team_assignments: children('role_team_assignments', 'role_definition'),
    },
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
