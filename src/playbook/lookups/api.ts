import { TaskError } from '../../base/errors.ts';
import { type Fields, isMap, mapValues } from '../../base/values.ts';
import type { Item, Query } from '../../http/index.ts';
import { decodeOptions, p, toText } from '../../params/index.ts';
import { withGatewayVariables } from '../gateway-environment.ts';
import { ANY, FLAG, ON, PLAIN } from '../kinds.ts';
import { listOf } from '../model.ts';
import type { LookupPlugin } from './lookup.ts';

const PARAMS = {
  query_params: p.map({ ...PLAIN, aliases: ['query', 'data', 'filter', 'params'] }),
  expect_objects: p.boolean({ ...PLAIN, aliases: ['expect_object'] }),
  expect_one: FLAG,
  return_objects: ON,
  return_all: FLAG,
  return_ids: p.boolean({ ...PLAIN, aliases: ['return_id'] }),
  max_objects: p.integer({ ...PLAIN, default: 1000 }),
  host: ANY,
  username: ANY,
  password: ANY,
  oauth_token: ANY,
  verify_ssl: p.raw({ ...PLAIN, aliases: ['validate_certs'] }),
  request_timeout: ANY,
};

/** Reads any endpoint. It asks the server each time, and so never sees a cache or a check run's plan. */
async function readEndpoint(
  service: 'controller' | 'gateway',
  ...[
    terms,
    given,
    {
      options: { runner },
      environment,
      variables,
    },
  ]: Parameters<LookupPlugin>
): Promise<unknown[]> {
  if (terms.length !== 1)
    throw new TaskError(`${service}_api takes exactly one endpoint, and was given ${terms.length}.`);
  const endpoint = toText(terms[0]);
  const ofTask = await environment(variables);
  const env = service === 'gateway' ? withGatewayVariables(ofTask, runner.options.env) : ofTask;
  const options = decodeOptions(PARAMS, given);
  const login = {
    controller_host: options.host,
    controller_username: options.username,
    controller_password: options.password,
    controller_oauthtoken: options.oauth_token,
    validate_certs: options.verify_ssl,
    request_timeout: options.request_timeout,
  };
  const { client } = (await runner.open(login, { env })).connection;
  const filter = (await runner.resolve(options.query_params ?? {}, login, { env })) as Fields;
  const query: Query = mapValues(filter, (value) => (value === null ? null : listOf(value).map(toText)));
  const root = service === 'gateway' ? 'gateway:' : '';
  const path = /^(\/api\/|https?:)/.test(endpoint) ? endpoint : root + endpoint.replace(/^\/+/, '');
  const { body } = await client.request('GET', path, { query });
  const reply = isMap(body) ? body : {};
  const isList = Array.isArray(reply.results);
  if ((options.expect_objects || options.expect_one) && !isList && reply.id === undefined)
    throw new TaskError(`${endpoint} is neither a list nor an object, and expect_objects or expect_one is set.`);
  if (!isList) return [options.return_ids && reply.id !== undefined ? String(reply.id) : body];
  let results = reply.results as Item[];
  const count = Number(reply.count ?? results.length);
  if (options.expect_one && results.length !== 1)
    throw new TaskError(`Expected one object from endpoint ${endpoint}, but there are ${count}.`);
  if (options.return_all && count > options.max_objects)
    throw new TaskError(`${endpoint} has ${count} objects, which is more than max_objects (${options.max_objects}).`);
  // The server's links are followed, rather than `client.list`, to keep the server's order.
  for (let next = options.return_all && reply.next; typeof next === 'string' && results.length < count; ) {
    const page = await client.page(next);
    results = [...results, ...page.results];
    next = page.results.length > 0 && page.next;
  }
  const found = options.return_ids ? results.map(({ id }) => String(id)) : results;
  return options.return_objects ? found : [{ ...reply, results: found, ...(options.return_all && { next: null }) }];
}

export const controller_api: LookupPlugin = (...call) => readEndpoint('controller', ...call);
export const gateway_api: LookupPlugin = (...call) => readEndpoint('gateway', ...call);
