import type { Fields } from '../../base/values.ts';
import { endpointOf, endpointOfType, type Item, nameOf, organizationOf, wordsOf } from '../../core/index.ts';
import { LAUNCHED_FROM, type Reader } from '../../core/reader.ts';
import type { Ref } from '../../params/index.ts';

function parentsOf(item: Item): [field: string, endpoint: string][] {
  return Object.entries(endpointOf(endpointOfType(item.type) ?? '').parents);
}

/** By code point, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** The names that lead to an object, outermost first. Unlike its id, they are the same on every server. */
export async function trailOf(reader: Reader, item: Item): Promise<string[]> {
  const owner = await reader.owner(item);
  const trail = owner ? [nameOf(owner)] : [];
  for (const [field, endpoint] of parentsOf(item).reverse()) {
    const parent = await reader.linked(item, field, endpoint);
    if (parent) trail.push(...(await trailOf(reader, parent)));
    if (parent && endpoint === 'unified_job_templates') trail.push(String(parent.type));
  }
  return [...trail, nameOf(item)];
}

export async function inOrder(reader: Reader, items: readonly Item[]): Promise<Item[]> {
  const keyed = await Promise.all(items.map(async (item) => ({ item, key: (await trailOf(reader, item)).join('\0') })));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ item }) => item);
}

/** The shortest reference that means only `item` among those of `endpoint`, when sought in the organization `near` first. */
export async function refTo(reader: Reader, endpoint: string, item: Item, near?: number | null): Promise<Ref> {
  const name = nameOf(item);
  const lists = endpoint === 'unified_job_templates' ? Object.values(LAUNCHED_FROM) : [endpoint];
  const named = await Promise.all(lists.map((list) => reader.where(list, endpointOf(list).nameField, name)));
  let others = named.flat().filter(({ id }) => id !== item.id);
  const isNear = (one: Item): boolean => Boolean(near) && organizationOf(one) === near;
  if (!others.length || (isNear(item) && !others.some(isNear))) return name;

  const key: Fields = { name };
  const kind = endpoint === 'credential_types' ? 'kind' : 'type';
  for (const [field, of] of [[kind, undefined] as const, ...parentsOf(item).reverse()]) {
    if (others.every((other) => other[field] === item[field])) continue;
    others = others.filter((other) => other[field] === item[field]);
    const parent = of && (await reader.linked(item, field, of));
    key[field] = of && parent ? await refTo(reader, of, parent) : item[field];
  }
  if (!others.length) return key;
  reader.task.warnings.push(
    `Only its id tells the ${wordsOf(item.type)} "${name}" from another, so references to it fit this server alone. Rename one of them.`,
  );
  return { name, id: item.id };
}
