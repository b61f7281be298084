import { dig } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import type { Method, Reply, RequestOptions, Send } from '../types.ts';
import { serverUrl, under } from '../urls.ts';
import { addressOf, type Platform } from './address.ts';
import { Bridge, type Side } from './bridge.ts';
import { Directory } from './directory.ts';
import { enrol, grant } from './membership.ts';
import { sendOauth } from './oauth.ts';
import { linksOf, sendTranslated } from './references.ts';
import { deleteShared, type Shared, writeShared } from './shared.ts';

const OAUTH = /^(tokens|applications)(\/|$)/;
const SHARED = /^(organizations|teams|users)(?:\/([^/]+))?$/;
const MEMBERS = /^(organizations\/\d+\/(users|admins)|teams\/\d+\/users)$/;
const GRANTS = /^(users\/\d+\/roles|roles\/\d+\/users)$/;
const TEAMS = /^organizations\/(\d+)\/teams$/;

async function createMember(bridge: Bridge, path: string, options: RequestOptions): Promise<Reply> {
  const reply = await writeShared(bridge, 'POST', 'users', undefined, options);
  await enrol(bridge, path, { body: { id: reply.body.id } });
  return reply;
}

/** Undefined for a write that is the controller's alone. */
function write(bridge: Bridge, method: Method, path: string, options: RequestOptions): Promise<Reply> | undefined {
  const [, endpoint, id] = (SHARED.exec(path) ?? []) as [string?, Shared?, string?];
  if (endpoint && id && method === 'DELETE') return deleteShared(bridge, endpoint, id);
  if (endpoint && (id ? ['PATCH', 'PUT'] : ['POST']).includes(method)) {
    return writeShared(bridge, method, endpoint, id, options);
  }
  if (method !== 'POST') return undefined;
  const attaches = dig(options.body, 'id') !== undefined;
  if (GRANTS.test(path)) return grant(bridge, path, options);
  if (MEMBERS.test(path)) return attaches ? enrol(bridge, path, options) : createMember(bridge, path, options);
  const organization = TEAMS.exec(path)?.[1];
  if (!organization || attaches) return undefined;
  const body = { ...(options.body as Fields), organization };
  return writeShared(bridge, method, 'teams', undefined, { ...options, body });
}

/** Makes a controller behind an AAP gateway look like one that stands alone: its paths, its ids, its objects. */
export function throughGateway(send: Send, platform: Platform): Send {
  const { host, pacing } = platform;
  const roots = platform.roots as Record<Side, string>;
  const bridge = new Bridge(send, roots, pacing);
  const directory = new Directory(send);
  return async <T>(method: Method, target: string, options: RequestOptions<T> = {}): Promise<Reply<T>> => {
    const address = addressOf(platform, target, options.query);
    const links = address && linksOf(address, platform.references);
    if (address && links) return sendTranslated(directory, address, links, method, options) as Promise<Reply<T>>;
    if (/^[a-z_]+:(?!\/)/.test(target)) return send(method, target, options);
    const { pathname, searchParams } = serverUrl(host, under(roots.controller, target), options.query);
    const [controller, gateway] = [roots.controller, roots.gateway].map((root) => {
      const start = serverUrl(host, root).pathname;
      return pathname.startsWith(start) ? pathname.slice(start.length, -1) : '';
    }) as [string, string];
    const oauth = [controller, gateway].find((path) => OAUTH.test(path));
    const routed = oauth
      ? sendOauth(bridge, method, oauth, searchParams, options)
      : write(bridge, method, controller, options);
    return (routed as Promise<Reply<T>> | undefined) ?? send(method, target, options);
  };
}
