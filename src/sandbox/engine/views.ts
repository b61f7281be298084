import { type Fields, own } from '../../base/values.ts';
import { may } from './access.ts';
import { namedUrl } from './names.ts';
import type { Call, Model, Reply, Row, Store } from './schema.ts';

const ROLE_NAMES: Record<string, string> = { adhoc_role: 'Ad Hoc', approval_role: 'Approve' };

export const urlOf = ({ api }: Store, row: Row, endpoint = row.table): string => `${api.root}${endpoint}/${row.id}/`;

export function titleOf(name: string): string {
  return name.replaceAll('_', ' ').replace(/\b\w/g, (letter) => letter.toUpperCase());
}

export function roleName({ role_field }: Fields): string {
  return ROLE_NAMES[String(role_field)] ?? titleOf(String(role_field).replace(/_role$/, ''));
}

export function roleDescription(role: Fields): string {
  return `${roleName(role)} access to this object`;
}

export function shown(store: Store, model: Model, row: Row, name: string): unknown {
  const show = own(model.fields, name)?.show;
  return show ? show(store, row) : row[name];
}

/** A row as summary_fields give it, where nulls are left out. */
export function briefOf(store: Store, row: Row, endpoint = row.table): Fields {
  const model = store.model(endpoint);
  const names = ['id', 'name', 'description', ...(model.brief ?? [])];
  return Object.fromEntries(
    names.map((name) => [name, shown(store, model, row, name.replace(/_id$/, '')) ?? undefined]),
  );
}

/** The first few of a list, and how many there are. */
export function capped(rows: readonly Row[], limit: number): Fields {
  return { count: rows.length, results: rows.slice(0, limit).map(({ id, name }) => ({ id, name })) };
}

function objectRoles(store: Store, row: Row): Fields {
  const entry = (role: Row): Fields => ({ description: roleDescription(role), name: roleName(role), id: role.id });
  return Object.fromEntries(store.where('roles', { resource: row }).map((role) => [role.role_field, entry(role)]));
}

function capabilities(call: Call, { actions = {}, relations = {}, roles }: Model, row: Row): Fields {
  const edit = may(call, 'admin', row);
  const start = (actions.launch || actions.update) && may(call, actions.launch ? 'execute' : 'update', row);
  return {
    edit,
    delete: edit,
    start,
    schedule: relations.schedules && start,
    copy: actions.copy && edit,
    adhoc: roles?.includes('adhoc') ? may(call, 'adhoc', row) : undefined,
  };
}

/** A row as the API shows it. Only a `detail` view has the named URL. */
export function view(call: Call, row: Row, detail = true, endpoint = row.table): Fields {
  const { store } = call;
  const model = store.model(endpoint);
  const home = urlOf(store, row);
  const related: Fields = {};
  const summary: Fields = {};
  // The newer role API does not say what its objects are.
  const type = store.api.plainRows || model.type.startsWith('role_') ? undefined : model.type;
  const result: Fields = { id: row.id, type, url: urlOf(store, row, endpoint), related, summary_fields: summary };
  if (detail && model.naming?.length) related.named_url = `${store.api.root}${endpoint}/${namedUrl(store, row)}/`;
  for (const [name, field] of Object.entries(model.fields)) {
    if (!field.hidden) result[name] = shown(store, model, row, name);
    const target = field.table && store.get(field.table, row[name]);
    if (!target) continue;
    related[name] = urlOf(store, target);
    summary[name] = briefOf(store, target, field.table);
  }
  for (const [name, { hidden }] of Object.entries(model.relations ?? {}))
    if (!hidden) related[name] = `${home}${name}/`;
  for (const name of Object.keys(model.actions ?? {})) related[name] = `${home}${name}/`;
  if (model.roles) {
    related.object_roles = `${home}object_roles/`;
    summary.object_roles = objectRoles(store, row);
  }
  if (!store.api.plainRows) summary.user_capabilities = capabilities(call, model, row);
  Object.assign(summary, model.summary?.(store, row));
  return result;
}

export function created(call: Call, row: Row, more: Fields = {}, status = 201, endpoint = row.table): Reply {
  return {
    status,
    body: { ...view(call, row, true, endpoint), ...more },
    headers: { location: urlOf(call.store, row, endpoint) },
  };
}
