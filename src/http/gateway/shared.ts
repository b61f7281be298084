import { TowerError } from '../../base/errors.ts';
import { type Fields, filterValues, isEmpty, withoutUndefined } from '../../base/values.ts';
import { hasValues } from '../confirm.ts';
import { hasStatus } from '../errors.ts';
import type { Item, Method, Query, Reply, RequestOptions } from '../types.ts';
import type { Bridge } from './bridge.ts';

export type Shared = 'organizations' | 'teams' | 'users';

/** The fields that the gateway owns and copies to the controller. */
const COPIED: Record<Shared, readonly string[]> = {
  organizations: ['name', 'description'],
  teams: ['name', 'description', 'organization'],
  users: ['username', 'email', 'first_name', 'last_name'],
};

/** It owns these too, but there is no copy to wait for. */
const KEPT = ['password', 'is_superuser'];

/** Once the gateway has taken a write, a later failure must not read as if nothing had happened. */
function accepted(error: unknown): never {
  if (error instanceof TowerError) error.message += ' The gateway has accepted its part; run again to finish.';
  throw error;
}

/** Waits until the controller shows what the gateway answered, then gives it the fields that only it has. */
async function settle(
  bridge: Bridge,
  endpoint: Shared,
  written: Item,
  owned: Fields,
  rest: Fields,
  { onStray }: RequestOptions,
): Promise<Item> {
  const expected = Object.keys(owned).filter((field) => COPIED[endpoint].includes(field));
  // The gateway's own value, since it may have tidied ours; but the controller's id for an organization.
  const wanted = (field: string): unknown => (field === 'organization' ? owned : written)[field];
  const ready = (copy?: Item): boolean => !!copy && expected.every((key) => `${copy[key]}` === `${wanted(key)}`);
  const copy = (await bridge.arrival(endpoint, written, ready)) as Item;
  const body = filterValues(rest, (value, field) => value !== copy[field]);
  if (isEmpty(body)) return copy;
  const path = bridge.path('controller', endpoint, copy.id);
  return (await bridge.send<Item>('PATCH', path, { body, recover: hasValues(bridge.send, path, body), onStray })).body;
}

/** Creates an object, or with `id` updates one. The reply is the controller's object. */
export async function writeShared(
  bridge: Bridge,
  method: Method,
  endpoint: Shared,
  id: string | undefined,
  options: RequestOptions,
): Promise<Reply<Item>> {
  const fields = withoutUndefined((options.body ?? {}) as Fields);
  const owned = filterValues(fields, (_, field) => COPIED[endpoint].includes(field) || KEPT.includes(field));
  const rest = filterValues(fields, (_, field) => !Object.hasOwn(owned, field));
  if (id && isEmpty(owned))
    return bridge.send(method, bridge.path('controller', endpoint, id), options as RequestOptions<Item>);

  const body = { ...owned };
  if (body.organization) body.organization = await bridge.idOn('gateway', 'organizations', body.organization);
  const gatewayId = id && (await bridge.idOn('gateway', endpoint, id));
  const path = bridge.path('gateway', endpoint, ...(gatewayId ? [gatewayId] : []));
  // The caller's look-up asks the controller, which may not have heard yet.
  const recover = async (): Promise<Reply<Item> | undefined> => {
    if (gatewayId) return hasValues<Item>(bridge.send, path, body)();
    const { name, username, organization } = body;
    const found = await bridge.find('gateway', endpoint, { name, username, organization } as Query);
    return found && { status: 201, body: found };
  };
  const reply = await bridge.send<Item>(method, path, { ...options, body, recover: options.recover && recover });
  return {
    status: reply.status,
    body: await settle(bridge, endpoint, reply.body, owned, rest, options).catch(accepted),
  };
}

export async function deleteShared(bridge: Bridge, endpoint: Shared, id: string): Promise<Reply> {
  const item = await bridge.read('controller', endpoint, id);
  const twin = await bridge.twin('gateway', endpoint, item);
  const removal = (): Promise<unknown> => bridge.arrival(endpoint, item, (copy) => !copy);
  if (twin) {
    await bridge.delete(endpoint, twin.id);
    await removal().catch(accepted);
  } else {
    await bridge.send('DELETE', bridge.path('controller', endpoint, item.id)).catch(async (error: unknown) => {
      // Someone may have just deleted it at the gateway, in which case the controller is about to follow.
      if (!hasStatus(error, 403)) throw error;
      await removal().catch(() => Promise.reject(error));
    });
  }
  return { status: 204, body: null };
}
