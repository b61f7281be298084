import type { Fields } from '../../base/values.ts';
import { type Grant, grantsIn } from '../../core/grants.ts';
import { endpointOfType, type Item, isPending, keyOf, type Module, nameOf } from '../../core/index.ts';
import { grantOf, idOf } from '../claims.ts';
import type { Scope } from './scope.ts';

async function grantsOf({ module }: Scope, grantee: Item): Promise<Grant[]> {
  const roles = await module.get_members(`${grantee.type}s`, grantee, 'roles');
  return grantsIn(roles, (endpoint, id) => module.get_all(endpoint, { id }));
}

/** The members and admins of the declared organizations and the users that the files name, less the one logged in. */
export async function usersIn({ module, organizations, claims }: Scope): Promise<Item[]> {
  const lists = organizations.flatMap(({ id }) =>
    ['users', 'admins'].map((of) => module.get_all(`organizations/${id}/${of}`)),
  );
  const ids = [...claims.declared.keys(), ...claims.used.keys()].flatMap((key) => /^user\/(\d+)$/.exec(key)?.[1] ?? []);
  const [me, ...members] = await Promise.all([module.get_all('me'), ...lists]);
  const others = new Set([...members.flat().map(({ id }) => id), ...ids.map(Number)]);
  for (const { id } of me) others.delete(id);
  return (await Promise.all([...others].map((id) => module.get_all('users', { id })))).flat();
}

/** The plain local users who hold roles nowhere else. */
export async function prunableUsers(scope: Scope, users: readonly Item[]): Promise<Item[]> {
  const plain = users.filter(
    (user) =>
      scope.isStray(user) &&
      !['is_superuser', 'is_system_auditor', 'ldap_dn', 'external_account'].some((mark) => user[mark]),
  );
  const grants = await Promise.all(plain.map((user) => grantsOf(scope, user)));
  return plain.filter((_, index) => grants[index]?.every(({ resource }) => scope.holds(resource)));
}

/** True for the roles that come with a user's `organization` and a credential's `user` or `team`. */
function isImplied({ claims }: Scope, grantee: Item, role: string, resource: Item): boolean {
  const names = (item: Item, option: string, other: Item): boolean => {
    const ref = claims.declared.get(idOf(item))?.args[option];
    return ref !== undefined && [undefined, nameOf(other), String(other.id)].includes(keyOf(ref)?.split('++')[0]);
  };
  if (resource.type === 'organization')
    return role === 'member' && grantee.type === 'user' && names(grantee, 'organization', resource);
  return resource.type === 'credential' && role === 'admin' && names(resource, String(grantee.type), grantee);
}

/** The options with which the role module revokes each grant that the files do not make. */
export async function revocations(
  scope: Scope,
  users: readonly Item[],
  { params }: Module,
): Promise<{ label: string; args: Fields }[]> {
  const grantees = [...users, ...(await scope.list('teams'))].filter(
    (one) => !scope.isDoomed(one) && !isPending(one.id),
  );
  const lists = grantees.map(async (grantee) =>
    (await grantsOf(scope, grantee)).flatMap(({ role, resource }) => {
      if (!resource || !role || !scope.holds(resource) || scope.isDoomed(resource)) return [];
      if (scope.claims.grants.has(grantOf(grantee, role, resource)) || isImplied(scope, grantee, role, resource))
        return [];
      const on = Object.keys(params).findLast(
        (name) => params[name]?.element?.endpoint === endpointOfType(resource.type),
      );
      const args = { role, [`${grantee.type}s`]: [{ id: grantee.id }], [on ?? '']: [{ id: resource.id }] };
      return on ? [{ label: `${role} of ${nameOf(grantee)} on ${nameOf(resource)}`, args }] : [];
    }),
  );
  return (await Promise.all(lists)).flat();
}
