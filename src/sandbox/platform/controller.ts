import { filterValues, mapValues, own } from '../../base/values.ts';
import { controllerService } from '../api/router.ts';
import type { Service } from '../api/service.ts';
import { toInteger } from '../engine/decode.ts';
import { roleOf } from '../engine/relations.ts';
import { forbid, refuse } from '../engine/replies.ts';
import { type Call, type Model, type Models, newStore, pick, type Row, type Store } from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';
import { MODELS } from '../models/index.ts';
import { managedNameOf } from '../models/role-definitions.ts';
import { preload } from '../preload.ts';
import { MEMBERSHIPS, roleNameOf, SHARED } from './copies.ts';
import { type Version, withAnsibleId } from './shared.ts';

/** The endpoints, lists and fields that are the gateway's alone. */
const MOVED = ['tokens', 'personal_tokens', 'applications', 'ldap_dn', 'external_account', 'auth'];

/** AAP's installer adds these, and configurations refer to them by name. */
const ENVIRONMENTS = { 'Default execution environment': 'ee-supported', 'Minimal execution environment': 'ee-minimal' };

const stays = <T>(_: T, name: string): boolean => !MOVED.includes(name);

function shared(table: string): Models {
  const { fields, relations = {}, ...rest } = MODELS[table] as Model;
  const model = { ...rest, fields: filterValues(fields, stays), relations: filterValues(relations, stays) };
  return { [table]: withAnsibleId(model) };
}

/** Refuses what the controller of AAP 2.5 leaves to the gateway. */
function refuseShared({ store, body }: Call, method: string, [endpoint = '', key, list]: readonly string[]): void {
  const row = store.get(endpoint, toInteger(key));
  const fields = list ? undefined : own(SHARED, endpoint);
  if (fields && (method === 'POST' || method === 'DELETE')) forbid('These are created and deleted at the gateway.');
  const changed = fields?.find((field) => field in body && body[field] !== row?.[field]);
  if (changed) refuse({ [changed]: 'This field is changed at the gateway.' }, 403);
  if (method !== 'POST') return;
  if (own(SHARED, endpoint) && own(SHARED, list === 'admins' ? 'users' : String(list)) && !body.id)
    forbid('These are created at the gateway.');
  const role = own(
    { 'users/roles': store.get('roles', toInteger(body.id)), 'roles/users': row },
    `${endpoint}/${list}`,
  );
  if (role && MEMBERSHIPS.includes(managedNameOf(store, role)))
    refuse({ msg: 'Memberships are changed at the gateway.' }, 403);
  const definition = store.get('role_definitions', toInteger(body.role_definition));
  if (endpoint.endsWith('_assignments') && MEMBERSHIPS.includes(String(definition?.name)))
    refuse(['This role is assigned at the gateway.']);
}

/** A controller that is newer than AWX 24.6.1 shows a user's assignment of a built-in definition as the older role too. */
export function mirror(store: Store, assignment: Row): void {
  const [resource, user] = [assignment.resource as Row | null, store.follow(assignment, 'user')];
  if (!resource || !user) return;
  const name = roleNameOf(store, assignment).replace(/^Controller /, '');
  for (const field of store.model(resource.table).roles ?? []) {
    const role = roleOf(store, resource, `${field}_role`);
    if (role && managedNameOf(store, role) === name)
      store[store.exists(assignment) ? 'link' : 'unlink'](role, 'members', user);
  }
}

/** A controller with the Demo objects, as it is behind a gateway. */
export function startController(version: Version): Service {
  const models = { ...filterValues(MODELS, stays), ...shared('organizations'), ...shared('teams'), ...shared('users') };
  const newerSettings = version === '2.5' ? {} : { SUBSCRIPTIONS_CLIENT_ID: '', SUBSCRIPTIONS_CLIENT_SECRET: '' };
  const store = newStore(models, { root: '/api/controller/v2/', newerSettings });
  preload(store);
  for (const [name, image] of Object.entries(ENVIRONMENTS))
    insert(store, 'execution_environments', { name, image: `registry.invalid/aap/${image}:latest` });
  const service = controllerService(store);
  if (version !== '2.5') return service;
  for (const name of MEMBERSHIPS) {
    const definition = pick(store.find('role_definitions', { name }) as Row, [
      'content_type',
      'permissions',
      'managed',
    ]);
    insert(store, 'role_definitions', { ...definition, name: `Controller ${name}` });
  }
  const route: Service['route'] = (call, segments) =>
    mapValues(service.route(call, segments), (handler, method) => () => {
      if (method !== 'GET' && method !== 'OPTIONS') refuseShared(call, method, segments);
      return handler(call);
    });
  return { ...service, route };
}
