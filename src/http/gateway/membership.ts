import { NotFoundError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { hasStatus } from '../errors.ts';
import type { Reply, RequestOptions } from '../types.ts';
import type { Bridge } from './bridge.ts';

const DONE: Reply = { status: 204, body: null };

/** In the controller's ids. */
interface Membership {
  endpoint: string;
  id: unknown;
  user: unknown;
  role: unknown;
  remove: boolean;
}

function removes(body: unknown): boolean {
  return dig(body, 'disassociate') !== undefined;
}

async function assign(
  bridge: Bridge,
  { endpoint, id, user, role, remove }: Membership,
  { onStray }: RequestOptions,
): Promise<Reply> {
  const name = `${endpoint === 'teams' ? 'Team' : 'Organization'} ${role}`;
  const definition = await bridge.find('gateway', 'role_definitions', { name });
  if (!definition) throw new NotFoundError(`The gateway has no role "${name}".`);
  const body = {
    role_definition: definition.id,
    user: await bridge.idOn('gateway', 'users', user),
    object_id: await bridge.idOn('gateway', endpoint, id),
  };
  const assignments = 'role_user_assignments';
  if (remove) {
    const existing = await bridge.find('gateway', assignments, body);
    if (existing) await bridge.delete(assignments, existing.id);
  } else {
    const recover = async (): Promise<Reply | undefined> => (await bridge.find('gateway', assignments, body)) && DONE;
    await bridge.send('POST', bridge.path('gateway', assignments), { body, recover, onStray });
  }
  return DONE;
}

/** A write to `users/N/roles` or `roles/N/users`. Some controllers take memberships; the others say that they do not. */
export async function grant(bridge: Bridge, path: string, options: RequestOptions): Promise<Reply> {
  try {
    return await bridge.send('POST', bridge.path('controller', path), options);
  } catch (error) {
    if (!hasStatus(error, 403) || !/shared resource management/i.test(error.message)) throw error;
  }
  const [endpoint, parent] = path.split('/');
  const member = dig(options.body, 'id');
  const [user, roleId] = endpoint === 'users' ? [parent, member] : [member, parent];
  const role = await bridge.read('controller', 'roles', roleId);
  return assign(
    bridge,
    {
      endpoint: `${dig(role, 'summary_fields', 'resource_type')}s`,
      id: dig(role, 'summary_fields', 'resource_id'),
      user,
      role: role.name,
      remove: removes(options.body),
    },
    options,
  );
}

/** Adds a user to, or removes one from, `organizations/N/users`, `organizations/N/admins` or `teams/N/users`. */
export async function enrol(bridge: Bridge, path: string, options: RequestOptions): Promise<Reply> {
  const { body } = options;
  const [endpoint = '', id, list] = path.split('/');
  const role = list === 'admins' ? 'Admin' : 'Member';
  await assign(bridge, { endpoint, id, user: dig(body, 'id'), role, remove: removes(body) }, options);
  // Otherwise the controller may learn of it only when that user next logs in.
  return bridge
    .send('POST', bridge.path('controller', path), { ...options, repeatable: true })
    .catch((error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      return DONE;
    });
}
