import { TaskError } from '../../base/errors.ts';
import { type Item, nameOf, organizationOf } from '../../base/items.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues } from '../../base/values.ts';
import { fateOf, type Kind } from '../../catalog/index.ts';
import { decodedOf, kindOf, scopeFor } from '../../core/index.ts';
import { checkOptions, type Mention, mentionsOf, type Param, type Ref } from '../../params/index.ts';
import { candidatesOf, type Reader, type View } from '../../read/index.ts';
import { type Claims, idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';

/** Replaces each `!env`, `!lookup` and other reference in a value with what it stands for. */
export type Resolve = (value: unknown) => Promise<unknown>;

function namesObjects({ endpoint, element, members = {} }: Param): boolean {
  return Boolean(endpoint) || [element ?? [], Object.values(members)].flat().some(namesObjects);
}

/** Every object that an entry's options may mean. `self` is the object that the entry manages. */
async function mentionedBy(view: View, entry: ConfigEntry, self: Item, resolve: Resolve): Promise<Item[]> {
  const { catalog } = view;
  const { params } = entry.module;
  const kind = kindOf(entry.module) as Kind;
  const naming = (_: unknown, name: string): boolean => name === 'copy_from' || namesObjects(params[name] as Param);
  const { args } = checkOptions(params, (await resolve(filterValues(decodedOf(entry).args, naming))) as Fields);
  const original = isEmpty(args.copy_from) ? [] : [{ path: [], endpoint: kind.endpoint, ref: args.copy_from as Ref }];
  const holders = mapValues(kind.parents, (_, field) => (typeof self[field] === 'number' ? { id: self[field] } : null));
  const around = { organization: organizationOf(self), parents: { ...holders, [kind.type]: self } };
  const lists = [...mentionsOf(params, args), ...original].map(({ endpoint, ref }: Mention) => {
    const of = catalog.kind(endpoint);
    // A reference that cannot be resolved might mean any object of its name.
    const byName = (): Promise<Item[]> => view.find(endpoint, { [of.nameField]: isMap(ref) ? nameOf(ref) : ref });
    return candidatesOf(view, endpoint, ref, scopeFor(of, around)).catch((error: unknown) =>
      error instanceof TaskError ? byName() : Promise.reject(error),
    );
  });
  return (await Promise.all(lists)).flat();
}

/**
 * Every object that prune must keep, by its type and id: what the files declare or refer to, and whatever would take
 * one of those along if it were deleted, such as the project of a declared inventory source.
 */
export async function objectsToKeep(
  view: View,
  reader: Reader,
  claims: Claims,
  resolve: Resolve,
): Promise<Set<string>> {
  const isAbsent = (key: string): boolean => claims.declared.get(key)?.args.state === 'absent';
  const kept = new Map([...claims.named].filter(([key]) => !isAbsent(key)));
  // A task does not resolve what it has no use for, which with `state: exists` or `copy_from` depends on the server.
  const lazy = [...claims.declared].filter(
    ([key, { args }]) => !isAbsent(key) && (args.state === 'exists' || args.copy_from),
  );
  const mentioned = lazy.map(([key, entry]) => mentionedBy(view, entry, claims.named.get(key) as Item, resolve));
  for (const row of (await Promise.all(mentioned)).flat()) kept.set(idOf(row), row);

  const followed = new Set<string>();
  // The map grows while it is walked.
  for (const row of kept.values()) {
    const kind = reader.kindOf(row);
    for (const [field, endpoint] of Object.entries(kind.references)) {
      const link = `${endpoint}/${row[field]}`;
      if (fateOf(kind, field) !== 'deleted' || endpoint === 'organizations' || followed.has(link)) continue;
      followed.add(link);
      const parent = await reader.linked(row, field, endpoint);
      if (parent && !kept.has(idOf(parent))) kept.set(idOf(parent), parent);
    }
  }
  return new Set(kept.keys());
}
