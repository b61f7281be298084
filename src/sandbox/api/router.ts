import { own } from '../../base/values.ts';
import { list } from '../engine/lists.ts';
import { noSuchPage, notSimulated, ok } from '../engine/replies.ts';
import type { Call, Reply, Route, Store } from '../engine/schema.ts';
import { allowedPermissions } from '../models/role-definitions.ts';
import { previewSchedule } from '../models/schedules.ts';
import { nameHistory } from './activity.ts';
import { BULK_ROUTES } from './bulk.ts';
import { CONFIG, INDEX, NOT_SIMULATED, PUBLIC_PAGES, VERSION } from './discovery.ts';
import { authenticate, type Incoming, logIn, logOut } from './login.ts';
import { resourceRoute } from './resources.ts';
import { pathOf, type Service, serve } from './service.ts';
import { settingsRoute } from './settings.ts';

/** A list whose only row is the user who is logged in. */
export const ME: Route = {
  GET: (call) => list(call, 'users', { row: call.user, relation: { table: 'users', rows: (_, me) => [me] } }),
};

const ROUTES: Record<string, Route> = {
  me: ME,
  activity_stream: { GET: nameHistory },
  config: { GET: () => ok(CONFIG), POST: () => notSimulated('subscriptions') },
  role_metadata: { GET: ({ store }) => ok({ allowed_permissions: allowedPermissions(store) }) },
  'schedules/preview': { POST: previewSchedule },
  ...BULK_ROUTES,
};

function routeOf(call: Call, segments: readonly string[]): Route {
  const [endpoint = '', key, name, ...rest] = segments;
  const path = segments.join('/');
  const route = own(ROUTES, path);
  if (route) return route;
  if (NOT_SIMULATED.includes(endpoint) || /^(config\/|schedules\/zoneinfo|settings\/logging\/)/.test(path)) {
    notSimulated(path);
  }
  if (endpoint === 'settings' && name === undefined) return settingsRoute(call, key);
  return own(call.store.models, endpoint) && !rest.length ? resourceRoute(call, endpoint, key, name) : noSuchPage();
}

export function controllerService(store: Store): Service {
  return { store, route: routeOf, publicPages: PUBLIC_PAGES, headers: { 'x-api-product-version': VERSION } };
}

/** A controller that stands alone, and so has the index and the login pages too. */
export function standAlone(store: Store): (request: Incoming) => Reply {
  const service = controllerService(store);
  return (request) => {
    store.clock.catchUp();
    const path = pathOf(request);
    if (path === '/api/') return ok(INDEX);
    if (path === '/api/login/') return logIn(store, request);
    if (path === '/api/logout/') return logOut(store, request);
    if (path.startsWith('/api/o/')) notSimulated('OAuth2 grants');
    return serve(service, request, () => authenticate(store, request));
  };
}
