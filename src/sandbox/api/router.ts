import { unescape as percentDecode } from 'node:querystring';
import { messageOf } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { type Fields, isMap, own } from '../../base/values.ts';
import { list } from '../engine/lists.ts';
import { noSuchPage, notSimulated, ok, Refusal, refuse } from '../engine/replies.ts';
import type { Call, Reply, Route, Store } from '../engine/schema.ts';
import { API } from '../engine/views.ts';
import { allowedPermissions } from '../models/role-definitions.ts';
import { previewSchedule } from '../models/schedules.ts';
import { nameHistory } from './activity.ts';
import { BULK_ROUTES } from './bulk.ts';
import { CONFIG, NOT_SIMULATED, PUBLIC_PAGES, VERSION } from './discovery.ts';
import { authenticate, type Incoming, logIn, logOut } from './login.ts';
import { resourceRoute } from './resources.ts';
import { settingsRoute } from './settings.ts';

const ROUTES: Record<string, Route> = {
  me: { GET: (call) => list(call, 'users', { row: call.user, relation: { table: 'users', rows: (_, me) => [me] } }) },
  activity_stream: { GET: nameHistory },
  config: { GET: () => ok(CONFIG), POST: () => notSimulated('subscriptions') },
  role_metadata: { GET: ({ store }) => ok({ allowed_permissions: allowedPermissions(store) }) },
  'schedules/preview': { POST: previewSchedule },
  ...BULK_ROUTES,
};

function bodyOf({ text, headers }: Incoming): Fields {
  if (!text) return {};
  if (!headers['content-type']?.includes('json')) refuse({ detail: 'The body must be sent as application/json.' }, 415);
  const body = readJson(text);
  return isMap(body) ? body : refuse({ detail: 'The body must be a JSON object.' });
}

function routeOf(call: Call, segments: readonly string[]): Route {
  const [endpoint = '', key, name, ...rest] = segments;
  const path = segments.join('/');
  const route = own(ROUTES, path);
  if (route) return route;
  if (NOT_SIMULATED.includes(endpoint) || /^(config\/|schedules\/zoneinfo|settings\/logging\/)/.test(path)) {
    notSimulated(path);
  }
  if (endpoint === 'settings' && name === undefined) return settingsRoute(key);
  return own(call.store.models, endpoint) && !rest.length ? resourceRoute(call, endpoint, key, name) : noSuchPage();
}

function dispatch(store: Store, request: Incoming): Reply {
  const [, path = '', search = ''] = /^([^?]*)(.*)$/s.exec(request.url) ?? [];
  if (!/^\/api(\/|$)/.test(path)) noSuchPage();
  if (!path.endsWith('/')) return { status: 301, headers: { location: `${path}/${search}` } };
  const page = own(PUBLIC_PAGES, path);
  if (page) return ok(page(store));
  if (path === '/api/login/') return logIn(store, request);
  if (path === '/api/logout/') return logOut(store, request);
  if (path.startsWith('/api/o/')) notSimulated('OAuth2 grants');
  if (!path.startsWith(API)) noSuchPage();
  const user = authenticate(store, request);
  const call = { store, user, path, query: new URLSearchParams(search), body: bodyOf(request) };
  const route = routeOf(call, percentDecode(path.slice(API.length, -1)).split('/'));
  const handler = own(route, request.method === 'HEAD' ? 'GET' : request.method);
  if (!handler && request.method === 'OPTIONS') notSimulated('OPTIONS on anything but a top-level list');
  const allow = [...new Set([...Object.keys(route).filter((name) => name !== 'OPTIONS'), 'HEAD', 'OPTIONS'])].join(
    ', ',
  );
  const reply = handler?.(call) ?? ok({ detail: `${request.method} is not allowed here.` }, 405);
  return { ...reply, headers: { allow, 'x-api-product-version': VERSION, ...reply.headers } };
}

export function answer(store: Store, request: Incoming): Reply {
  try {
    store.clock.catchUp();
    return dispatch(store, request);
  } catch (error) {
    return error instanceof Refusal ? error.reply : ok({ detail: `The sandbox failed: ${messageOf(error)}` }, 500);
  }
}
