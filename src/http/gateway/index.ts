import { dig } from '../../base/paths.ts';
import { type Fields, isMap } from '../../base/values.ts';
import type { Item, Method, Page, Reply, RequestOptions, Send } from '../types.ts';
import { type Address, addressOf, filtersOf, type Platform, wholePage } from './address.ts';
import { createAssignment, listAssignments } from './assignments.ts';
import { Bridge } from './bridge.ts';
import { isShared, isStandIn, STAND_IN } from './directory.ts';
import { ASSIGNMENTS, Memberships } from './memberships.ts';
import { listShared, readShared } from './objects.ts';
import { enrol, grant, holdersOf, rolesOfUser, setMembership, usersWithRoles } from './older-roles.ts';
import { linksOf, sendTranslated } from './references.ts';
import type { Role } from './role-ids.ts';
import { deleteShared, writeShared } from './shared.ts';

const OAUTH = /^(tokens|applications)(\/|$)/;
const MEMBERS = /^(organizations\/\d+\/(users|admins)|teams\/\d+\/users)$/;

const listed = (body: Page): Reply => ({ status: 200, body });

/** Makes a controller behind an AAP gateway look like one that stands alone: its paths, its ids, its objects. */
export class Gateway {
  readonly bridge: Bridge;
  readonly memberships: Memberships;

  constructor(send: Send, platform: Platform) {
    this.bridge = new Bridge(send, platform);
    this.memberships = new Memberships(this.bridge);
  }

  readonly send: Send = async <T>(method: Method, target: string, options: RequestOptions<T> = {}) => {
    const { platform, send } = this.bridge;
    const address = addressOf(platform, target, options.query);
    const links = address && linksOf(address, platform.references);
    if (method !== 'GET' && address?.service === 'gateway') this.memberships.forget();
    if (address && links) return (await sendTranslated(this.bridge, address, links, method, options)) as Reply<T>;
    if (address?.service !== 'controller') return send(method, target, options);
    if (OAUTH.test(address.path)) return (await this.#oauth(method, address, options)) as Reply<T>;
    const routed = await (method === 'GET' ? this.#read(address) : this.#write(method, address, options));
    return (routed ?? (await this.#atController(method, address, options))) as Reply<T>;
  };

  /** Tokens and applications exist at the gateway alone, so they keep its ids. */
  async #oauth(method: Method, address: Address, options: RequestOptions): Promise<Reply> {
    const links = { organization: 'organizations', user: 'users' } as const;
    const reply = await sendTranslated(this.bridge, { ...address, service: 'gateway' }, links, method, options);
    if (!isMap(reply.body) || method === 'OPTIONS') return reply;
    const type = address.path.includes('tokens') ? 'o_auth2_access_token' : 'o_auth2_application';
    const { results, next } = reply.body as Partial<Page>;
    for (const row of results ?? [reply.body]) row.type = type;
    if (next) reply.body.next = next.replace(/^gateway:/, '');
    return reply;
  }

  /** The role whose holders a path such as `teams/2/users` lists. */
  #roleAt(path: string): Role | undefined {
    const [endpoint, id, list] = path.split('/');
    if (endpoint === 'roles') return list === 'users' ? this.bridge.roles.role(id) : undefined;
    if (!MEMBERS.test(path) || !isShared(endpoint)) return undefined;
    return { endpoint, object: Number(id), name: list === 'admins' ? 'Admin' : 'Member' };
  }

  /** Undefined for a read that is the controller's alone. */
  async #read({ path, search }: Address): Promise<Reply | undefined> {
    const [endpoint, key, list] = path.split('/');
    const role = this.#roleAt(path);
    const holders = role && (await holdersOf(this, role, search));
    if (holders) return listed(holders);
    if (path === ASSIGNMENTS) return listed(await listAssignments(this, search));
    if (endpoint === ASSIGNMENTS && isStandIn(key)) return this.#assignment('GET', key);
    if (!isShared(endpoint)) return undefined;
    if (/^users\/\d+\/roles$/.test(path)) return listed(await rolesOfUser(this, Number(key), search));
    if (list) return isStandIn(key) ? listed(wholePage([])) : undefined;
    if (key) return readShared(this.bridge, endpoint, key);
    const withRoles = endpoint === 'users' && JSON.stringify(filtersOf(search)) === '{"roles__isnull":["false"]}';
    return listed(await (withRoles ? usersWithRoles(this, search) : listShared(this.bridge, endpoint, search)));
  }

  /** Undefined for a write that is the controller's alone. */
  async #write(method: Method, address: Address, options: RequestOptions): Promise<Reply | undefined> {
    const { path } = address;
    const [endpoint, key, list] = path.split('/');
    if (method === 'DELETE') this.memberships.forget();
    if (method === 'DELETE' && endpoint === ASSIGNMENTS && isStandIn(key))
      return this.#assignment(method, key, options);
    if (isShared(endpoint) && !list) {
      if (key && method === 'DELETE') return deleteShared(this.bridge, endpoint, key);
      const writes = (key ? ['PATCH', 'PUT'] : ['POST']).includes(method);
      return writes ? writeShared(this, method, endpoint, key, options) : undefined;
    }
    if (method !== 'POST') return undefined;
    if (path === ASSIGNMENTS) return createAssignment(this, options);
    const member = dig(options.body, 'id');
    const asItIs = (): Promise<Reply> => this.#atController(method, address, options);
    if (/^users\/\d+\/roles$/.test(path)) return grant(this, [Number(key), member], options, asItIs);
    if (/^roles\/\d+\/users$/.test(path)) return grant(this, [Number(member), key], options, asItIs);
    if (/^organizations\/\d+\/teams$/.test(path) && !member) {
      const body = { ...(options.body as Fields), organization: Number(key) };
      return writeShared(this, method, 'teams', undefined, { ...options, body });
    }
    const role = this.#roleAt(path);
    if (!role || member) return role && setMembership(this, Number(member), role, options);
    const reply = await writeShared(this, method, 'users', undefined, options);
    await enrol(this, path, reply.body.id, role, options);
    return reply;
  }

  #assignment(method: Method, key: string | undefined, options?: RequestOptions): Promise<Reply> {
    return this.send(method, `gateway:${ASSIGNMENTS}/${Number(key) - STAND_IN}`, options);
  }

  /** The controller cannot take a write that refers to an object before that object has arrived there. */
  async #atController(method: Method, { path, search }: Address, options: RequestOptions): Promise<Reply> {
    const { bridge } = this;
    const steps: unknown[] = path.split('/');
    if (isShared(steps[0]) && isStandIn(steps[1])) steps[1] = await bridge.realId(steps[0], Number(steps[1]));
    let { body } = options;
    for (const field of ['organization', 'team', 'user'] as const) {
      const id = dig(body, field);
      if (typeof id === 'number' && isStandIn(id))
        body = { ...(body as Item), [field]: await bridge.realId(`${field}s`, id) };
    }
    return bridge.send(method, `controller:${steps.join('/')}?${search}`, { ...options, query: undefined, body });
  }
}
