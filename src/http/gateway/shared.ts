// Writes organizations, teams and users: their shared fields to the gateway, and the rest to the controller.
import { TowerError } from '../../base/errors.ts';
import { nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, withoutUndefined } from '../../base/values.ts';
import { deleteAt, hasValues, sendUnlessDone } from '../confirm.ts';
import type { Item, Method, Query, Reply, RequestOptions } from '../types.ts';
import { type Bridge, CATCHING_UP } from './bridge.ts';
import { type Shared, STAND_IN } from './directory.ts';
import type { Memberships } from './memberships.ts';
import { ACCOUNT, COPIED, merged, readShared } from './objects.ts';

/** Once the gateway has taken a write, a later failure must not read as if nothing had happened. */
function accepted(error: unknown): never {
  if (error instanceof TowerError) error.message += ' The gateway has accepted its part.';
  throw error;
}

function warnOfDelay(bridge: Bridge, row: Item): void {
  bridge.warnOnce(
    `The change to "${nameOf(row)}" is made at the gateway, but has not reached the controller. ${CATCHING_UP}`,
  );
}

/** Waits a while for the controller to show the gateway's values, then gives it the fields that only it has. */
async function settle(
  bridge: Bridge,
  endpoint: Shared,
  original: Item,
  { owned, rest }: Record<'owned' | 'rest', Fields>,
  { onStray }: RequestOptions,
): Promise<Item> {
  // The gateway's own values, since it may have tidied ours.
  const [wanted] = (await merged(bridge, endpoint, [[structuredClone(original), undefined]])) as [Item];
  const expected = COPIED[endpoint].filter((field) => field in owned);
  const ready = (copy?: Item): boolean => !!copy && expected.every((field) => copy[field] === wanted[field]);
  let copy = await bridge.copyOf(endpoint, original, ready);
  if (!ready(copy)) warnOfDelay(bridge, original);
  // AAP 2.5 never tells the controller that a user is no longer a superuser.
  const own = { ...rest, ...(owned.is_superuser === false && { is_superuser: false }) };
  const body = filterValues(own, (value, field) => value !== (copy ?? wanted)[field]);
  if (!isEmpty(body)) {
    const path = `controller:${endpoint}/${copy?.id ?? (await bridge.realId(endpoint, STAND_IN + original.id))}`;
    const recover = hasValues(bridge.send, path, body);
    copy = (await sendUnlessDone(bridge.send, 'PATCH', path, { body, recover, onStray })).body as Item;
  }
  return (await merged(bridge, endpoint, [[original, copy]]))[0] as Item;
}

/** Creates an object, or with `key` updates one. The reply is the object as a read gives it. */
export async function writeShared(
  { bridge, memberships }: { bridge: Bridge; memberships: Memberships },
  method: Method,
  endpoint: Shared,
  key: string | undefined,
  options: RequestOptions,
): Promise<Reply<Item>> {
  const { directory, send } = bridge;
  const fields = withoutUndefined((options.body ?? {}) as Fields);
  const owned = filterValues(fields, (_, field) => [...COPIED[endpoint], ...ACCOUNT, 'password'].includes(field));
  const rest = filterValues(fields, (_, field) => !Object.hasOwn(owned, field));
  const id = key && (/^\d+$/.test(key) ? Number(key) : (await readShared(bridge, endpoint, key)).body.id);
  if (id && isEmpty(owned)) {
    const real = await bridge.realId(endpoint, id);
    const { status } = await send(method, `controller:${endpoint}/${real}`, options);
    return { ...(await readShared(bridge, endpoint, String(real))), status };
  }

  const { is_platform_auditor, ...body } = owned;
  if (body.organization) body.organization = await directory.idIn('gateway', 'organizations', body.organization);
  const path = `gateway:${endpoint}${id ? `/${await directory.idIn('gateway', endpoint, id)}` : ''}`;
  // The caller's look-up would give the controller's ids.
  const recover = async (): Promise<Reply<Item> | undefined> => {
    if (id) return hasValues<Item>(send, path, body)();
    const { name, username, organization } = body;
    const [found] = await directory.list('gateway', endpoint, { name, username, organization } as Query);
    return found && { status: 201, body: found };
  };
  const { status, body: original } = await (isEmpty(body) && id
    ? send<Item>('GET', path)
    : send<Item>(method, path, { ...options, body, recover: options.recover && recover }));
  directory.learn('gateway', endpoint, [original]);
  const finish = async (): Promise<Item> => {
    if (is_platform_auditor !== undefined && is_platform_auditor !== original.is_platform_auditor) {
      await memberships.setAuditor(original.id, Boolean(is_platform_auditor), options);
      original.is_platform_auditor = is_platform_auditor;
    }
    return settle(bridge, endpoint, original, { owned, rest }, options);
  };
  return { status, body: await finish().catch(accepted) };
}

export async function deleteShared(bridge: Bridge, endpoint: Shared, key: string): Promise<Reply> {
  const { body: row } = await readShared(bridge, endpoint, key);
  const gatewayId = dig(row, 'summary_fields', 'gateway', 'id');
  if (gatewayId) await deleteAt(bridge.send, `gateway:${endpoint}/${gatewayId}`);
  // Either someone has just deleted it at the gateway, or this login cannot see it there.
  else if (!(await bridge.seesEverything())) return bridge.send('DELETE', `controller:${endpoint}/${row.id}`);
  if (await bridge.copyOf(endpoint, row, (copy) => !copy).catch(accepted)) warnOfDelay(bridge, row);
  return { status: 204, body: null };
}
