import { wordsOf } from '../../base/items.ts';
import { type Fields, isEmpty, isMap } from '../../base/values.ts';
import { type Catalog, UNIFIED } from '../../catalog/index.ts';
import type { Ref } from '../../params/index.ts';
import type { Estate, EstateObject } from '../index.ts';

/** Orders texts by code point, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** The names in a natural key, outermost first, such as an organization, its inventory and a host. */
export function namesIn(catalog: Catalog, key: Fields): string[] {
  const kind = catalog.ofType(key.type);
  const outer = Object.entries(kind?.parents ?? {})
    .reverse()
    .flatMap(([field, endpoint]) => {
      const parent = key[field];
      return isMap(parent) ? [...namesIn(catalog, parent), ...(endpoint === UNIFIED ? [String(parent.type)] : [])] : [];
    });
  return [...(typeof key.user === 'string' ? [key.user] : []), ...outer, catalog.nameOf(key, kind)];
}

/** Sorts objects by their keys, so that two servers with the same objects give the same dump. */
export async function inOrder({ catalog }: Estate, objects: readonly EstateObject[]): Promise<EstateObject[]> {
  const keyed = await Promise.all(
    objects.map(async (object) => ({ object, text: namesIn(catalog, await object.key()).join('\0') })),
  );
  return keyed.sort((a, b) => compareText(a.text, b.text)).map(({ object }) => object);
}

/** The parts of a key that can tell an object from its namesakes, outermost first. */
function partsOf(endpoint: string, { kind }: EstateObject): string[] {
  return [...(endpoint === UNIFIED ? ['type'] : []), ...kind.qualifiers, ...Object.keys(kind.parents).reverse()];
}

/**
 * A reference to `object` at `endpoint` that stays right whatever other organizations name their objects. In the
 * organization `near`, where references are sought first, it is the name, with as much of the key as that organization's
 * namesakes call for. Anywhere else it is the whole key.
 */
export async function refTo(
  estate: Estate,
  endpoint: string,
  object: EstateObject,
  near?: number | null,
): Promise<Ref> {
  const { name, row, kind } = object;
  const local = Boolean(near) && object.organization === near;
  const namesakes = await estate.anywhere(endpoint, { [kind.nameField]: name });
  // An object that the login cannot see is known only by name and id. Its name keeps meaning it, except beside a near one.
  const isRival = (other: EstateObject): boolean => (local || row.hidden ? other.organization === near : true);
  let others = namesakes.filter((other) => other.row.id !== row.id && isRival(other));
  const whole = !local && (endpoint === UNIFIED || !isEmpty(kind.parents));

  const key: Fields = { name };
  for (const field of row.hidden ? [] : partsOf(endpoint, object)) {
    if (!whole && others.every((other) => other.row[field] === row[field])) continue;
    others = others.filter((other) => other.row[field] === row[field]);
    const of = kind.parents[field];
    const parent = of && (await object.linked(field, of));
    key[field] = of && parent ? await refTo(estate, of, parent) : row[field];
  }
  if (!others.length) return Object.keys(key).length > 1 ? key : name;
  estate.reader.server.warn(
    `Only its id tells the ${wordsOf(row.type)} "${name}" from another, so references to it use that id, and will not work on another server. Rename one of them.`,
  );
  return { name, id: row.id };
}
