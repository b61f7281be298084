import { own } from '../../base/values.ts';
import { resourceRoute } from '../api/resources.ts';
import { ME } from '../api/router.ts';
import type { Service } from '../api/service.ts';
import { noSuchPage } from '../engine/replies.ts';
import { type Call, newStore, type Route } from '../engine/schema.ts';
import { GATEWAY_MODELS, gatewayRoute } from '../gateway/index.ts';
import { GATEWAY_ACCESS } from './access.ts';
import { GATEWAY_ACCOUNTS } from './accounts.ts';
import type { Version } from './shared.ts';

const root = '/api/gateway/v1/';

function route(call: Call, segments: readonly string[]): Route {
  const [endpoint = '', key, name, ...rest] = segments;
  const special = segments.join('/') === 'me' ? ME : gatewayRoute(call, segments);
  if (special) return special;
  return own(call.store.models, endpoint) && !rest.length ? resourceRoute(call, endpoint, key, name) : noSuchPage();
}

/** An empty gateway. Its ids start high, so that an id of the controller's that is sent here finds nothing. */
export function startGateway(version: Version): Service {
  const models = { ...GATEWAY_ACCOUNTS, ...GATEWAY_MODELS };
  const store = newStore(models, { root, firstId: 1001, pageSize: 50, plainRows: true, access: GATEWAY_ACCESS });
  const index = Object.fromEntries(['me', 'ping', ...Object.keys(models)].map((name) => [name, `${root}${name}/`]));
  return { store, route, publicPages: { '': () => index, ping: () => ({ version, status: 'good' }) } };
}
