import { TaskError } from '../../base/errors.ts';
import { type Item, nameOf } from '../../base/items.ts';
import type { Fields } from '../../base/values.ts';
import { kindAssigned, roleOptionOf } from '../../catalog/index.ts';
import { keyOf } from '../../core/index.ts';
import { type Estate, type EstateObject, isCreatorsRole } from '../../estate/index.ts';
import { hasStatus } from '../../http/index.ts';
import { seesEverything } from '../../read/index.ts';
import { type Claims, grantOf, idOf } from '../claims.ts';
import { LEFT_ALONE, type StrayFinder } from './objects.ts';

/** The members and admins of the declared organizations and the users that the files name, or else `everyone`. */
export async function usersIn({ estate, claims }: StrayFinder, everyone: boolean): Promise<EstateObject[]> {
  if (everyone) return estate.anywhere('users');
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

/** Why it cannot be known whether users hold roles elsewhere, if it cannot. */
async function blindSpot({ reader }: Estate): Promise<string | undefined> {
  const [me] = await reader.list('me');
  if (!me || !seesEverything(me)) return 'this login cannot see their roles in other organizations';
  // Without a gateway there is no such service, which is a TaskError and costs no request.
  const gateway = await reader.server
    .get_endpoint('gateway:me')
    .catch((error: unknown) => !(error instanceof TaskError));
  return gateway ? 'their roles in other services, and how they log in, are known only to the gateway' : undefined;
}

/** True if all of a user's roles, custom ones too, are on objects of the estate. */
async function holdsRolesOnlyIn({ estate, exact }: StrayFinder, user: EstateObject): Promise<boolean> {
  // A server that has no custom roles lacks this list.
  const assignments = await estate.reader
    .list('role_user_assignments', { user: user.row.id })
    .catch((error: unknown) => (hasStatus(error, 404) ? [] : Promise.reject(error)));
  const assigned = assignments.map(async (row) => {
    const kind = kindAssigned(estate.catalog, row);
    return (kind && (await estate.anywhere(kind.endpoint, { id: Number(row.object_id) }))[0]) ?? null;
  });
  const resources = [...(await user.grants()).map(({ resource }) => resource), ...(await Promise.all(assigned))];
  // A role without an object is on the whole system, which only an exact plan reaches.
  return resources.every((resource) => (resource ? estate.covers(resource) : exact));
}

/** The users whom the files do not name, and who surely hold no role outside the declared organizations. */
export async function strayUsers(finder: StrayFinder, users: readonly EstateObject[]): Promise<EstateObject[]> {
  const candidates = await finder.among(users);
  const [me] = candidates.length ? await finder.estate.reader.list('me') : [];
  const inside = await Promise.all(candidates.map((user) => user.row.id !== me?.id && holdsRolesOnlyIn(finder, user)));
  const strays = candidates.filter((_, index) => inside[index]);
  for (const user of finder.exact ? candidates.filter((_, index) => !inside[index]) : [])
    finder.spare(
      user,
      user.row.id === me?.id ? LEFT_ALONE : 'The user has roles in an organization that is not declared.',
    );
  const doubt = strays.length ? await blindSpot(finder.estate) : undefined;
  if (!doubt) return strays;
  for (const user of strays)
    finder.spare(user, `The user "${user.name}" is not pruned: ${doubt}. Use state: absent to delete the account.`);
  return [];
}

/** True for the roles that come with a user's `organization` or `organizations`, and with a credential's `user` or `team`. */
export function isImplied(claims: Claims, grantee: Item, role: string, resource: Item): boolean {
  const names = (item: Item, option: string, other: Item): boolean => {
    const refs = [claims.declared.get(idOf(item))?.args[option]].flat().filter((ref) => ref !== undefined);
    return refs.some((ref) => [undefined, nameOf(other), String(other.id)].includes(keyOf(ref)?.split('++')[0]));
  };
  // A personal credential that the files only refer to keeps its owner.
  if (resource.type === 'credential' && resource.organization === null && !claims.declared.has(idOf(resource)))
    return role === 'admin';
  if (resource.type === 'organization')
    return (
      role === 'member' &&
      grantee.type === 'user' &&
      ['organization', 'organizations'].some((option) => names(grantee, option, resource))
    );
  const owning = role === 'admin' || (role === 'use' && grantee.type === 'team');
  return resource.type === 'credential' && owning && names(resource, String(grantee.type), grantee);
}

/** The options with which the role module revokes each grant that the files do not make. */
export async function revocations(
  { estate, claims, isTaken, isLeftAlone }: StrayFinder,
  users: readonly EstateObject[],
  everyone: boolean,
): Promise<Fields[]> {
  const [me] = await estate.reader.list('me');
  const teams = await (everyone ? estate.anywhere('teams') : estate.objects(estate.catalog.kind('teams')));
  // Without its roles a login could not go on, and the server grants it one on everything that it creates.
  const others = users.filter(({ row }) => row.id !== me?.id || row.is_superuser);
  const grantees = [...others, ...teams].filter((one) => !isTaken(one));
  const lists = grantees.map(async (grantee) => {
    const found = (await grantee.grants()).map(async ({ role, resource }): Promise<Fields[]> => {
      const option = roleOptionOf(resource?.kind);
      if (!resource || !role || !option || !estate.covers(resource) || isTaken(resource) || isLeftAlone(resource))
        return [];
      const grant = [grantee.row, role, resource.row] as const;
      if (claims.grants.has(grantOf(...grant)) || isImplied(claims, ...grant)) return [];
      if (await isCreatorsRole(estate, grantee, role, resource)) return [];
      return [{ role, [grantee.kind.endpoint]: [{ id: grantee.row.id }], [option]: [{ id: resource.row.id }] }];
    });
    return Promise.all(found);
  });
  return (await Promise.all(lists)).flat(2);
}
