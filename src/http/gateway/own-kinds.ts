// Where the gateway's own kinds differ from all others on the wire.
import { type Fields, isMap } from '../../base/values.ts';
import type { Method, Reply, RequestOptions, Send } from '../types.ts';
import { addressOf, type Platform } from './address.ts';

/** `type` says of every other row what kind of object it is. An authenticator has its plugin there. */
const PLUGIN = 'authenticator_type';

function renamed(row: unknown, from: string, to: string): unknown {
  if (!isMap(row) || !(from in row)) return row;
  const { [from]: value, ...rest } = row;
  return { ...rest, [to]: value };
}

async function sendAuthenticator(send: Send, method: Method, target: string, options: RequestOptions): Promise<Reply> {
  const reply = await send(method, target, { ...options, body: renamed(options.body, PLUGIN, 'type') });
  // What a look-up finds after a lost reply has been through here already.
  const read = (row: unknown): unknown => (isMap(row) && PLUGIN in row ? row : renamed(row, 'type', PLUGIN));
  const { results } = (reply.body ?? {}) as Fields;
  const body = Array.isArray(results) ? { ...(reply.body as Fields), results: results.map(read) } : read(reply.body);
  return { ...reply, body };
}

/** Lets the gateway's authenticators and settings be read and written like any other objects. */
export function withOwnKinds(send: Send, platform: Platform): Send {
  return <T>(method: Method, target: string, options: RequestOptions<T> = {}): Promise<Reply<T>> => {
    const address = addressOf(platform, target);
    const path = address?.service === 'gateway' ? address.path : '';
    if (/^authenticators(\/\d+)?$/.test(path))
      return sendAuthenticator(send, method, target, options) as Promise<Reply<T>>;
    // The settings take no PATCH, and their PUT may hold just some of them.
    return send(method === 'PATCH' && path.startsWith('settings/') ? 'PUT' : method, target, options);
  };
}
