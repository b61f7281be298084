import { type Item, nameOf } from '../../base/items.ts';
import type { Fields } from '../../base/values.ts';
import { roleOptionOf } from '../../catalog/index.ts';
import { keyOf } from '../../core/index.ts';
import type { EstateObject } from '../../estate/index.ts';
import { type Claims, grantOf, idOf } from '../claims.ts';
import type { StrayFinder } from './objects.ts';

/** The members and admins of the declared organizations and the users that the files name, less the one logged in. */
export async function usersIn({ estate, claims }: StrayFinder): Promise<EstateObject[]> {
  const paths = (estate.organizations ?? []).flatMap(({ id }) => [
    `organizations/${id}/users`,
    `organizations/${id}/admins`,
  ]);
  const [me = [], ...members] = await Promise.all(['me', ...paths].map((path) => estate.reader.list(path)));
  const named = [...claims.named.values()].filter(({ type }) => type === 'user');
  const ids = new Set([...members.flat(), ...named].map(({ id }) => id));
  for (const { id } of me) ids.delete(id);
  return (await Promise.all([...ids].map((id) => estate.anywhere('users', { id })))).flat();
}

/** The users whom the files do not name, and who hold no role outside the declared organizations. */
export async function strayUsers(finder: StrayFinder, users: readonly EstateObject[]): Promise<EstateObject[]> {
  const strays = await finder.among(users);
  const grants = await Promise.all(strays.map((user) => user.grants()));
  return strays.filter((_, index) => grants[index]?.every(({ resource }) => finder.estate.covers(resource)));
}

/** True for the roles that come with a user's `organization` and with a credential's `user` or `team`. */
function isImplied(claims: Claims, grantee: Item, role: string, resource: Item): boolean {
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
  { estate, claims, isTaken }: StrayFinder,
  users: readonly EstateObject[],
): Promise<{ label: string; args: Fields }[]> {
  const grantees = [...users, ...(await estate.objects(estate.catalog.kind('teams')))].filter((one) => !isTaken(one));
  const lists = grantees.map(async (grantee) =>
    (await grantee.grants()).flatMap(({ role, resource }) => {
      const option = roleOptionOf(resource?.kind);
      if (!resource || !role || !option || !estate.covers(resource) || isTaken(resource)) return [];
      const grant = [grantee.row, role, resource.row] as const;
      if (claims.grants.has(grantOf(...grant)) || isImplied(claims, ...grant)) return [];
      const args = { role, [grantee.kind.endpoint]: [{ id: grantee.row.id }], [option]: [{ id: resource.row.id }] };
      return [{ label: `${role} of ${grantee.name} on ${resource.name}`, args }];
    }),
  );
  return (await Promise.all(lists)).flat();
}
