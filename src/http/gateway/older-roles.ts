// The controller's older paths for memberships, such as `users/3/roles` and `teams/2/users`, answered from the gateway.
import { nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { hasStatus } from '../errors.ts';
import { PAGE_SIZE, readAll } from '../paging.ts';
import type { Item, Page, Reply, RequestOptions } from '../types.ts';
import { filtersOf, queryFrom, wholePage } from './address.ts';
import type { Bridge } from './bridge.ts';
import { isStandIn, type Shared } from './directory.ts';
import type { Membership, Memberships } from './memberships.ts';
import { listShared } from './objects.ts';
import { type Role, roleOfRow } from './role-ids.ts';

const DONE: Reply = { status: 204, body: null };

interface Context {
  bridge: Bridge;
  memberships: Memberships;
}

/** Gives a test for the roles on objects that the login can see at the gateway, which therefore has the say on them. */
export async function ruledByGateway(
  { directory }: Bridge,
  roles: readonly (Role | undefined)[],
): Promise<(role: Role | undefined) => boolean> {
  const seen = (endpoint: Shared): Promise<Map<number, number>> => {
    const ids = roles.flatMap((role) => (role?.endpoint === endpoint ? [role.object] : []));
    return directory.translate(endpoint, ids, 'controller', 'gateway');
  };
  const [organizations, teams] = await Promise.all([seen('organizations'), seen('teams')]);
  return (role) => !!role && (role.endpoint === 'teams' ? teams : organizations).has(role.object);
}

function rowOf({ roles }: Bridge, membership: Membership): Item[] {
  const { endpoint, object, name, row } = membership;
  const [id, resource_name] = [roles.idOf(membership), nameOf(dig(row, 'summary_fields', 'content_object'))];
  const summary_fields = { resource_name, resource_type: endpoint.slice(0, -1), resource_id: object };
  return id ? [{ id, type: 'role', name, summary_fields }] : [];
}

/** The list `users/N/roles`. A filter on anything but ids is for the controller alone to answer. */
export async function rolesOfUser(
  { bridge, memberships }: Context,
  user: number,
  search: URLSearchParams,
): Promise<Page> {
  const { id, id__in, ...others } = filtersOf(search);
  const among = (id ?? id__in)?.toString().split(',').map(Number);
  const query = { ...queryFrom(search), page: undefined, page_size: undefined };
  const stored = isStandIn(user) ? [] : await readAll(bridge.send, `controller:users/${user}/roles`, query);
  if (Object.keys(others).length) return wholePage(stored);
  const [held, isRuled] = await Promise.all([
    among ? memberships.read({ user }) : memberships.of(user),
    ruledByGateway(bridge, stored.map(roleOfRow)),
  ]);
  const added = held.flatMap((one) => rowOf(bridge, one)).filter((row) => among?.includes(row.id) ?? true);
  const rows = new Map([...stored.filter((row) => !isRuled(roleOfRow(row))), ...added].map((row) => [row.id, row]));
  return wholePage([...rows.values()].sort((a, b) => a.id - b.id));
}

/** The list of users with the filter `roles__isnull=false`. */
export function usersWithRoles({ bridge, memberships }: Context, search: URLSearchParams): Promise<Page> {
  return listShared(bridge, 'users', search, async () => {
    const users = (await memberships.read()).map(({ user }) => user);
    const ids = await bridge.directory.translate('users', users, 'controller', 'gateway');
    return bridge.directory.having('gateway', 'users', 'id', [...ids.values()]);
  });
}

/** The users who have a role, as at `teams/N/users`. Undefined if the login cannot see the object at the gateway. */
export async function holdersOf(
  { bridge, memberships }: Context,
  role: Role,
  search: URLSearchParams,
): Promise<Page | undefined> {
  if (!(await ruledByGateway(bridge, [role]))(role)) return undefined;
  const { id, id__in, ...filters } = filtersOf(search);
  const among = (id ?? id__in)?.toString().split(',').map(Number);
  const held = await memberships.read({ role });
  const ids = [...new Set(held.map(({ user }) => user))].filter((user) => among?.includes(user) ?? true);
  const rows: Item[] = [];
  for (let at = 0; at < ids.length; at += PAGE_SIZE) {
    const query = new URLSearchParams([...search].filter(([key]) => key in filters));
    query.set('id__in', ids.slice(at, at + PAGE_SIZE).join());
    query.set('page_size', String(PAGE_SIZE));
    for (const row of (await listShared(bridge, 'users', query)).results) rows.push(row);
  }
  return wholePage(rows.sort((a, b) => a.id - b.id));
}

export async function setMembership(
  { memberships }: Context,
  user: number,
  role: Role,
  options: RequestOptions,
): Promise<Reply> {
  if (dig(options.body, 'disassociate') === undefined) await memberships.grant(user, role, options);
  else await memberships.revoke(user, role);
  return DONE;
}

/** A write to `users/N/roles` or `roles/N/users`. `atController` sends it as it is. */
export async function grant(
  context: Context,
  [user, roleId]: [number, unknown],
  options: RequestOptions,
  atController: () => Promise<Reply>,
): Promise<Reply> {
  const { roles, send } = context.bridge;
  const known = roles.role(roleId);
  if (known) return setMembership(context, user, known, options);
  // The caller has not read the role's object, so only a refusal shows that this may be a membership.
  return atController().catch(async (error: unknown) => {
    const reading = hasStatus(error, 403) ? send<Item>('GET', `controller:roles/${roleId}`) : undefined;
    const role = await reading?.then(
      ({ body }) => roleOfRow(body),
      () => undefined,
    );
    return role ? setMembership(context, user, role, options) : Promise.reject(error);
  });
}

/** Makes a new user a member, as a create at `organizations/N/users` does. */
export async function enrol(
  context: Context,
  path: string,
  user: number,
  role: Role,
  options: RequestOptions,
): Promise<void> {
  await context.memberships.grant(user, role, options);
  if (isStandIn(user) || isStandIn(role.object) || !(await context.memberships.hasLocalOnes())) return;
  // This controller hears of it only when the user next logs in, and until then would refuse to share credentials.
  await context.bridge
    .send('POST', `controller:${path}`, { body: { id: user }, repeatable: true })
    .catch((error: unknown) => (hasStatus(error, 403) ? undefined : Promise.reject(error)));
}
