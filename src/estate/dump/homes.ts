import { groupBy } from '../../base/lists.ts';
import type { Fields } from '../../base/values.ts';
import { holderOf } from '../../catalog/index.ts';
import type { EstateObject } from '../index.ts';

/** The name of the organization that something is in, if any. */
export type Home = string | undefined;

export type HomeOf = (object: EstateObject) => Promise<Home>;

/** An item of a dump, with the organization into whose folder it goes. */
export interface Placed {
  home: Home;
  item: Fields;
}

/** An object is where its holder is: a schedule, for example, is in its template's organization. */
export async function homeOf(object: EstateObject): Promise<Home> {
  const { kind, name } = object;
  if (kind.endpoint === 'organizations') return name;
  const holder =
    'organization' in kind.references ? { field: 'organization', endpoint: 'organizations' } : holderOf(kind);
  const parent = holder && (await object.linked(holder.field, holder.endpoint));
  return parent ? homeOf(parent) : undefined;
}

/** Divides grants by the homes of their objects, and makes the items of each share. */
export async function byHome<T>(
  all: readonly T[],
  homeOfOne: (one: T) => Promise<Home>,
  itemsOf: (share: T[]) => Promise<Fields[]>,
): Promise<Placed[]> {
  const homes = await Promise.all(all.map(homeOfOne));
  const shares = groupBy(all, (_, index) => homes[index]);
  const placed = [...shares.keys()]
    .sort()
    .map(async (home) => (await itemsOf(shares.get(home) ?? [])).map((item) => ({ home, item })));
  return (await Promise.all(placed)).flat();
}
