import { unescape as percentDecode } from 'node:querystring';
import { messageOf } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { type Fields, isMap, own } from '../../base/values.ts';
import { noSuchPage, notSimulated, ok, Refusal, refuse } from '../engine/replies.ts';
import type { Call, Reply, Route, Row, Store } from '../engine/schema.ts';
import type { Incoming } from './login.ts';

/** One API under one root: the controller, the gateway or EDA. */
export interface Service {
  store: Store;
  /** The methods of a path, which comes as its segments under the root. It throws for a path that does not exist. */
  route(call: Call, segments: readonly string[]): Route;
  /** What can be read without logging in, by its path under the root. */
  publicPages?: Record<string, (store: Store) => Fields>;
  headers?: Reply['headers'];
}

const partsOf = ({ url }: Incoming): string[] => /^([^?]*)(.*)$/s.exec(url)?.slice(1) ?? [];

export const pathOf = (request: Incoming): string => partsOf(request)[0] ?? '';

function bodyOf({ text, headers }: Incoming): Fields {
  if (!text) return {};
  if (!headers['content-type']?.includes('json')) refuse({ detail: 'The body must be sent as application/json.' }, 415);
  const body = readJson(text);
  return isMap(body) ? body : refuse({ detail: 'The body must be a JSON object.' });
}

/** Answers a request to one service. `logIn` gives that service's row for the user, or throws a refusal. */
export function serve(service: Service, request: Incoming, logIn: () => Row): Reply {
  const { store, publicPages = {} } = service;
  const [path = '', search] = partsOf(request);
  if (!path.startsWith(store.api.root)) noSuchPage();
  const inner = path.slice(store.api.root.length, -1);
  const page = own(publicPages, inner);
  if (page) return ok(page(store));
  const call = { store, user: logIn(), path, query: new URLSearchParams(search), body: bodyOf(request) };
  const route = service.route(call, percentDecode(inner).split('/'));
  const handler = own(route, request.method === 'HEAD' ? 'GET' : request.method);
  if (!handler && request.method === 'OPTIONS') notSimulated('OPTIONS on anything but a top-level list');
  const allow = [...Object.keys(route).filter((name) => name !== 'OPTIONS'), 'HEAD', 'OPTIONS'].join(', ');
  const reply = handler?.(call) ?? ok({ detail: `${request.method} is not allowed here.` }, 405);
  return { ...reply, headers: { allow, ...service.headers, ...reply.headers } };
}

/** Passes a request for a path of the API to `dispatch`, and turns whatever that throws into a reply. */
export function answer(dispatch: (request: Incoming) => Reply, request: Incoming): Reply {
  try {
    const [path = '', search] = partsOf(request);
    if (!/^\/api(\/|$)/.test(path)) noSuchPage();
    return path.endsWith('/') ? dispatch(request) : { status: 301, headers: { location: `${path}/${search}` } };
  } catch (error) {
    return error instanceof Refusal ? error.reply : ok({ detail: `The sandbox failed: ${messageOf(error)}` }, 500);
  }
}
