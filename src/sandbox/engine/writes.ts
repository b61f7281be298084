import { type Fields, mapValues, withoutUndefined } from '../../base/values.ts';
import { decode, toInteger } from './decode.ts';
import { invalid, refuse } from './replies.ts';
import { type Call, type Model, pick, type Row, type Store } from './schema.ts';

/** The stored row with the same unique key. As in SQL a null matches nothing, except among templates. */
export function twinOf(store: Store, table: string, values: Fields): Row | undefined {
  const { unique, family } = store.model(table);
  if (!unique || (!family && unique.some((name) => values[name] === null))) return undefined;
  return store.find(table, Object.fromEntries(unique.map((name) => [name, values[name]])));
}

export function checkUnique(store: Store, table: string, values: Fields, old?: Row): void {
  const twin = twinOf(store, table, values);
  if (!twin || twin === old) return;
  const { type, unique = [] } = store.model(table);
  const message = `Another ${type.replaceAll('_', ' ')} with this ${unique.join(' and ')} already exists.`;
  invalid(unique.length === 1 ? String(unique[0]) : '__all__', message);
}

function initialValues(model: Model): Fields {
  return withoutUndefined(mapValues(model.fields, (field) => field.initial));
}

/** Stores a row without checking it, with defaults and its roles. */
export function insert(store: Store, table: string, values: Fields): Row {
  const model = store.model(table);
  const now = store.clock.stamp();
  const row = store.insert(table, { ...initialValues(model), ...values, created: now, modified: now });
  for (const role of model.roles ?? []) {
    store.insert('roles', { role_field: `${role}_role`, resource: row, object_id: row.id });
  }
  return row;
}

/** The row that `call.body` would make, once it has passed every check. */
export function draftOf(call: Call, endpoint: string): Fields {
  const { store, user } = call;
  const model = store.model(endpoint);
  const values = decode(store, model.fields, call.body);
  const draft = { ...initialValues(model), ...values, created_by: user.id, modified_by: user.id };
  model.check?.(call, draft);
  checkUnique(store, model.viewOf ?? endpoint, draft);
  return draft;
}

export function create(call: Call, endpoint: string): Row {
  const model = call.store.model(endpoint);
  const row = insert(call.store, model.viewOf ?? endpoint, draftOf(call, endpoint));
  model.saved?.(call, row);
  return row;
}

export function update(call: Call, row: Row, partial = true, endpoint = row.table): void {
  const { store, body } = call;
  const model = store.model(endpoint);
  // AWX checks access to referenced objects first, so a bad id hides every other mistake.
  for (const [name, { table, readOnly }] of Object.entries(model.fields)) {
    if (!table || readOnly || !body[name] || store.get(table, toInteger(body[name]))) continue;
    refuse({ detail: `${name}: ${JSON.stringify(body[name])} is not an id in ${table}.` });
  }
  const old = { ...row };
  const draft: Fields = { ...row, ...decode(store, model.fields, body, partial) };
  model.check?.(call, draft, row);
  checkUnique(store, row.table, draft, row);
  if (draft.name !== old.name) draft.former_names = [...((old.former_names ?? []) as unknown[]), old.name];
  store.update(row, { ...draft, modified: store.clock.stamp(), modified_by: call.user.id });
  model.saved?.(call, row, old);
}

const referrers = new WeakMap<Model, { table: string; name: string; cascade: boolean }[]>();

function referrersOf(store: Store, target: string): { table: string; name: string; cascade: boolean }[] {
  const model = store.model(target);
  const found =
    referrers.get(model) ??
    Object.entries(store.models).flatMap(([table, { fields }]) =>
      Object.entries(fields)
        .filter(([, field]) => field.table && [target, model.family].includes(field.table))
        .map(([name, { cascade = false }]) => ({ table, name, cascade })),
    );
  referrers.set(model, found);
  return found;
}

/** Deletes a row with what belongs to it, and clears other references to it. */
export function remove(store: Store, row: Row): void {
  if (!store.exists(row)) return;
  store.model(row.table).removing?.(store, row);
  store.delete(row);
  store.model(row.table).removed?.(store, row);
  for (const role of store.where('roles', { resource: row })) store.delete(role);
  for (const table of ['role_user_assignments', 'role_team_assignments']) {
    for (const assignment of store.where(table, { resource: row })) store.delete(assignment);
  }
  for (const { table, name, cascade } of referrersOf(store, row.table)) {
    for (const other of store.where(table, { [name]: row.id })) {
      if (cascade) remove(store, other);
      else store.update(other, { [name]: null });
    }
  }
}

/** The values of the fields that a client can write. */
export function writableValues(store: Store, row: Row): Fields {
  const fields = Object.entries(store.model(row.table).fields).filter(([, field]) => !field.readOnly);
  return pick(
    row,
    fields.map(([name]) => name),
  );
}
