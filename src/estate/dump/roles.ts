import type { Fields } from '../../base/values.ts';
import { roleOptionOf } from '../../catalog/index.ts';
import type { Estate, EstateObject } from '../index.ts';
import { byHome, type HomeOf, type Placed } from './homes.ts';
import { compareText, inOrder, refTo } from './names.ts';

/** Picks among the grants. `owns` marks the one that a credential's owner gets with the credential itself. */
type Keep = (grantee: EstateObject, resource: EstateObject, owns: boolean, role: string) => boolean;

/** One item for each role that a user or team has, with everything that the role is on. */
async function itemsOf(estate: Estate, grantee: EstateObject, keep: Keep): Promise<Fields[]> {
  const grants: { role: string; resource: EstateObject }[] = [];
  for (const { role, resource } of await grantee.grants()) {
    if (!role || !resource || !estate.covers(resource)) continue;
    const owner = role === 'admin' && grantee.kind.type === 'user' && (await resource.owner());
    if (keep(grantee, resource, Boolean(owner && owner.row.id === grantee.row.id), role))
      grants.push({ role, resource });
  }
  const grantees = grantee.kind.endpoint;
  const items: Fields[] = [];
  // A credential's roles go only to members of its organization, so the roles on organizations come first.
  for (const first of [true, false]) {
    const part = grants.filter(({ resource }) => (resource.kind.type === 'organization') === first);
    for (const role of [...new Set(part.map((grant) => grant.role))].sort()) {
      const item: Record<string, unknown[]> = { [grantees]: [await refTo(estate, grantees, grantee)] };
      const resources = await inOrder(
        estate,
        part.flatMap((grant) => (grant.role === role ? [grant.resource] : [])),
      );
      for (const resource of resources.sort((a, b) => compareText(a.kind.type, b.kind.type))) {
        const option = roleOptionOf(resource.kind) ?? resource.kind.endpoint;
        item[option] ??= [];
        item[option].push(await refTo(estate, resource.kind.endpoint, resource));
      }
      items.push({ role, ...item });
    }
  }
  return items;
}

const keyOf = ({ kind, row }: EstateObject): string => `${kind.type}/${row.id}`;

async function granteesOf(estate: Estate): Promise<EstateObject[]> {
  const lists = await Promise.all(['users', 'teams'].map(async (list) => inOrder(estate, await estate.anywhere(list))));
  return lists.flat();
}

/** The grants on the estate's objects, as items of the role module's list. */
export async function rolesOf(estate: Estate, keep: Keep): Promise<Fields[]> {
  return (await Promise.all((await granteesOf(estate)).map((grantee) => itemsOf(estate, grantee, keep)))).flat();
}

/** A dump's items of the role module's list. A grant goes where its object is. */
export async function dumpedRoles(estate: Estate, homeOf: HomeOf): Promise<Placed[]> {
  const placed = (await granteesOf(estate)).map(async (grantee) => {
    const objects = (await grantee.grants()).flatMap(({ resource }) => resource ?? []);
    return byHome(objects, homeOf, (share) => {
      const keys = new Set(share.map(keyOf));
      return itemsOf(estate, grantee, (_, resource, owns) => !owns && keys.has(keyOf(resource)));
    });
  });
  return (await Promise.all(placed)).flat();
}
