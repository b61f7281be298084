import { dig } from '../../base/paths.ts';
import { type Fields, isMap } from '../../base/values.ts';
import type { Method, Reply, RequestOptions } from '../types.ts';
import type { Bridge, Side } from './bridge.ts';

const OWNER = /^(organization|user)(_id|__id)?$/;

/** A copy of a body, query or object with the ids of its organization and user as `side` knows them. */
async function translated(bridge: Bridge, side: Side, fields: Fields): Promise<Fields> {
  const copy = { ...fields };
  for (const [key, value] of Object.entries(fields)) {
    const owner = OWNER.exec(key)?.[1];
    if (owner && /^\d+$/.test(String(value))) copy[key] = await bridge.idOn(side, `${owner}s`, value);
  }
  return copy;
}

async function asController(bridge: Bridge, type: string, item: Fields): Promise<Fields> {
  const copy: Fields = { type, ...(await translated(bridge, 'controller', item)) };
  for (const owner of ['organization', 'user']) {
    const summary = dig(copy, 'summary_fields', owner);
    if (isMap(summary)) summary.id = copy[owner];
  }
  return copy;
}

/** Tokens and applications exist at the gateway alone, so they are read there too and keep its ids. */
export async function sendOauth(
  bridge: Bridge,
  method: Method,
  path: string,
  search: URLSearchParams,
  options: RequestOptions,
): Promise<Reply> {
  const query = new URLSearchParams();
  for (const [key, value] of search)
    query.append(key, `${(await translated(bridge, 'gateway', { [key]: value }))[key]}`);
  const body = isMap(options.body) ? await translated(bridge, 'gateway', options.body) : options.body;
  // What the caller's look-up finds has the controller's ids already.
  let recovered: Reply | undefined;
  const recover = async (): Promise<Reply | undefined> => {
    recovered = await options.recover?.();
    return recovered;
  };
  const target = `${bridge.path('gateway', path)}?${query}`;
  const reply = await bridge.send(method, target, {
    ...options,
    query: undefined,
    body,
    recover: options.recover && recover,
  });
  if (recovered || !isMap(reply.body) || method === 'OPTIONS') return reply;

  const type = path.includes('tokens') ? 'o_auth2_access_token' : 'o_auth2_application';
  const { results, next } = reply.body;
  if (!Array.isArray(results)) return { ...reply, body: await asController(bridge, type, reply.body) };
  const items: Fields[] = [];
  for (const item of results) items.push(await asController(bridge, type, item));
  // The gateway's link holds translated ids, which would be translated again.
  const following = new URLSearchParams(search);
  following.set('page', String(Number(search.get('page') ?? 1) + 1));
  return {
    ...reply,
    body: { ...reply.body, results: items, next: next && `${bridge.path('controller', path)}/?${following}` },
  };
}
