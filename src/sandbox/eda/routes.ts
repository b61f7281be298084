import { type Fields, filterValues, mapValues, own } from '../../base/values.ts';
import { forbid, missing, noSuchPage, notSimulated, ok } from '../engine/replies.ts';
import type { Action, Call, Method, Reply, Route, Row } from '../engine/schema.ts';
import { create, remove, update } from '../engine/writes.ts';
import { matching, pageOf } from './lists.ts';
import { listRulebooks } from './projects.ts';
import { type EdaModel, viewOf } from './schema.ts';

const TOKENS = 'users/me/awx-tokens';

const NOT_SIMULATED = /^(teams|role_\w+|audit-rules|activation-instances|credential-input-sources|config)$/;

/** EDA's roles are not simulated: superusers see and do all, and others only have their own tokens. */
function sees({ user }: Call, row: Row): boolean {
  if (row.table === TOKENS) return row.user_id === user.id;
  return Boolean(user.is_superuser) || row.table === 'credential-types' || row === user;
}

function list(call: Call, table: string): Reply {
  if (table === 'rulebooks') listRulebooks(call);
  const rows = matching(call, table).filter((row) => sees(call, row));
  return pageOf(call, rows, (row) => viewOf(call.store, row));
}

function objectRoute(model: EdaModel): Action {
  const described = (names: readonly string[]): Fields =>
    Object.fromEntries(names.map((name) => [name, { type: model.fields[name]?.kind }]));
  const writable = Object.keys(filterValues(model.fields, ({ readOnly }) => !readOnly));
  return {
    GET: ({ store }, row) => ok(viewOf(store, row, true)),
    OPTIONS: () => ok({ actions: model.without?.includes('PATCH') ? {} : { PATCH: described(writable) } }),
    PATCH(call, row): Reply {
      update(call, row);
      return ok(viewOf(call.store, row, row.table === 'activations'));
    },
    DELETE(call, row): Reply {
      if (model.delete) return model.delete(call, row);
      remove(call.store, row);
      return ok(undefined, 204);
    },
  };
}

function routeOf(call: Call, table: string, id: string | undefined, name: string | undefined): Route {
  const { store } = call;
  const model = store.model(table) as EdaModel;
  if (id === undefined) {
    const POST = (): Reply => ok(viewOf(store, create(call, table), table === 'activations'), 201);
    return { GET: () => list(call, table), POST };
  }
  const action = name === undefined ? objectRoute(model) : (own(model.actions ?? {}, name) ?? noSuchPage());
  const row = store.get(table, Number(id));
  if (!row || !sees(call, row)) missing(model.type);
  return mapValues(action, (handler) => () => handler(call, row));
}

/** The methods of a path under EDA's root. */
export function edaRoute(call: Call, segments: readonly string[]): Route {
  const path = segments.join('/');
  if (path === 'users/me') return { GET: () => ok(viewOf(call.store, call.user)) };
  const [, table = '', id, name] = /^(.+?)(?:\/(\d+)(?:\/([^/]+))?)?$/.exec(path) ?? [];
  if (NOT_SIMULATED.test(table)) notSimulated(`EDA's ${table}`);
  const model = own(call.store.models, table) ?? noSuchPage();
  const route = filterValues(routeOf(call, table, id, name), (_, method) => !model.without?.includes(method as Method));
  const mayWrite = call.user.is_superuser || table === TOKENS;
  return mapValues(route, (handler, method) => (mayWrite || /^(GET|OPTIONS)$/.test(method) ? handler : () => forbid()));
}
