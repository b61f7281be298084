import { type Fields, filterValues, mapValues, own } from '../../base/values.ts';
import { may, mayCreate } from '../engine/access.ts';
import { decode, toInteger } from '../engine/decode.ts';
import { list } from '../engine/lists.ts';
import { findByNamedUrl } from '../engine/names.ts';
import { roleOf } from '../engine/relations.ts';
import { forbid, missing, noSuchPage, notSimulated, ok, refuse } from '../engine/replies.ts';
import type { Action, Call, Method, Model, Relation, Reply, Route, Row } from '../engine/schema.ts';
import { created, view } from '../engine/views.ts';
import { create, remove, twinOf, update } from '../engine/writes.ts';
import { grant } from '../models/roles.ts';
import { isActive } from '../runs/lifecycle.ts';

const NOT_SIMULATED =
  /^(access_list|activity_stream|ansible_facts|callback|create_schedule|health_check|install_bundle|inventor(y_files|ies)|job_events|job_host_summaries|notifications|smart_inventories|test|tree|webhook_key|github|gitlab|bitbucket_dc|slice_workflow_jobs|potential_children)$/;

/** The role that a write to a sub-resource takes, where it is not `admin`. */
const ACTION_ROLES: Record<string, string> = {
  launch: 'execute',
  relaunch: 'execute',
  cancel: 'execute',
  update: 'update',
  approve: 'approval',
  deny: 'approval',
};

/** The lists to which only something that the user may use can be added. */
const USED_WHEN_ATTACHED = ['credentials', 'instance_groups'];

const OBJECT_ROLES: Relation = { table: 'roles', rows: (store, resource) => store.where('roles', { resource }) };

function allowed<T>({ without = [] }: Model, methods: Partial<Record<Method, T>>): Partial<Record<Method, T>> {
  return filterValues(methods, (_, method) => !without.includes(method as Method));
}

function describe(call: Call, endpoint: string): Reply {
  const { fields, without } = call.store.model(endpoint);
  const all = mapValues(fields, ({ kind, required = false, max, initial, choices }) => ({
    type: choices ? 'choice' : kind,
    required,
    [kind === 'string' ? 'max_length' : 'max_value']: max,
    default: required ? undefined : initial,
    choices: choices?.map((value) => [value, String(value)]),
  }));
  const writable = filterValues(all, (_, name) => !fields[name]?.readOnly);
  const POST = !without?.includes('POST') && mayCreate(call, endpoint) ? writable : undefined;
  return ok({ name: endpoint, actions: { POST, GET: filterValues(all, (_, name) => !fields[name]?.hidden) } });
}

function post(call: Call, endpoint: string, then?: (row: Row) => void): Reply {
  const model = call.store.model(endpoint);
  if (!mayCreate(call, model.viewOf ?? endpoint)) forbid();
  if (model.post) return model.post(call);
  const row = create(call, endpoint);
  then?.(row);
  // Whoever creates an object can administer it afterwards.
  const admin = roleOf(call.store, row, 'admin_role');
  if (admin && !may(call, 'admin', row)) grant(call, admin, call.user);
  return created(call, row, {}, 201, endpoint);
}

function destroy(call: Call, row: Row): Reply {
  const { store } = call;
  const model = store.model(row.table);
  const reason = model.undeletable?.(store, row);
  if (reason) forbid(reason);
  const holders = (model.heldBy ?? []).flatMap((field) => store.where('unified_jobs', { [field]: row.id }));
  const active_jobs = [...new Set(holders)]
    .filter(isActive)
    .map(({ id, table }) => ({ id, type: store.model(table).type }));
  if (active_jobs.length) refuse({ error: 'Jobs that use this object have not finished.', active_jobs }, 409);
  if (model.delete) return model.delete(call, row);
  remove(store, row);
  return ok(undefined, 204);
}

function detail(model: Model, endpoint: string): Action {
  const write = (partial: boolean) => (call: Call, row: Row) => {
    update(call, row, partial, endpoint);
    return ok(view(call, row, true, endpoint));
  };
  const GET = (call: Call, row: Row): Reply => ok(view(call, row, true, endpoint));
  return allowed(model, { GET, PUT: write(false), PATCH: write(true), DELETE: destroy });
}

/** A POST to a list under an object attaches, detaches or creates a member. */
function postMember(call: Call, row: Row, relation: string, { table, attach, detach, preset, reuse }: Relation): Reply {
  const { store } = call;
  const body: Fields = { ...call.body, ...preset?.(row) };
  const model = store.model(table);
  // The key counts, whatever its value.
  const change = detach && Object.hasOwn(body, 'disassociate') ? detach : attach;
  if (change && (body.id || change === detach || model.without?.includes('POST'))) {
    if (!body.id) refuse({ msg: 'The id of the member must be given.' });
    const member = store.get(table, toInteger(body.id));
    if (member && change === attach && USED_WHEN_ATTACHED.includes(relation) && !may(call, 'use', member)) forbid();
    change(call, row, member ?? refuse({ detail: `${JSON.stringify(body.id)} is not an id in ${table}.` }));
    return ok(undefined, 204);
  }
  const twin = reuse && twinOf(store, table, decode(store, model.fields, body));
  if (!twin) return post({ ...call, body }, table, (member) => attach?.(call, row, member));
  attach?.(call, row, twin);
  return ok(undefined, 204);
}

function subResource(call: Call, model: Model, name: string): Action {
  const action = own(model.actions ?? {}, name);
  if (action) return action;
  const relation = name === 'object_roles' && model.roles ? OBJECT_ROLES : own(model.relations ?? {}, name);
  if (!relation || relation.hidden) return NOT_SIMULATED.test(name) ? notSimulated(name) : noSuchPage();
  const creates = relation.preset && !call.store.model(relation.table).without?.includes('POST');
  return {
    GET: (call, row) => list(call, relation.table, { row, relation }),
    ...((relation.attach || creates) && { POST: (call, row) => postMember(call, row, name, relation) }),
  };
}

/** The methods of `endpoint/`, `endpoint/key/` or `endpoint/key/name/`, where the key is an id or a named URL. */
export function resourceRoute(call: Call, endpoint: string, key?: string, name?: string): Route {
  const { store } = call;
  const model = store.model(endpoint);
  if (model.only === (key === undefined ? 'details' : 'list')) noSuchPage();
  if (key === undefined) {
    return allowed(model, {
      GET: () => list(call, endpoint),
      POST: () => post(call, endpoint),
      OPTIONS: () => describe(call, endpoint),
    });
  }
  const action = name === undefined ? detail(model, endpoint) : subResource(call, model, name);
  const table = model.viewOf ?? endpoint;
  const byId = /^\d+$/.test(key);
  const row = byId ? store.get(table, Number(key)) : findByNamedUrl(store, table, key);
  if (!row || model.listed?.(row) === false || (!byId && !may(call, 'read', row))) missing(model.type);
  return mapValues(action, (handler, method) => () => {
    const role = method === 'GET' ? 'read' : (own(ACTION_ROLES, name ?? '') ?? 'admin');
    // A grant is posted to the role or to its holder, but it is the role's object that must allow it.
    const granted = name === 'roles' ? store.get('roles', toInteger(call.body.id)) : row;
    return may(call, role, granted?.table === 'roles' ? (granted.resource as Row) : row)
      ? handler(call, row)
      : forbid();
  });
}
