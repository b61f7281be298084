// What an item asks for beside its own object: roles on it, its labels, and a constructed inventory's source.
import { formatProblem } from '../../base/errors.ts';
import { groupBy } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { roleOptionOf } from '../../catalog/index.ts';
import { decodedOf, keyOf, kindOf, type Module } from '../../core/index.ts';
import { isKnown, mentionsOf } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';
import { nameIn } from '../names.ts';
import type { Origin } from '../reader.ts';

/** One key of an item's `roles`. Without an `item` of the roles list, it is not written as it has to be. */
interface Grant {
  origin: Origin & Pick<ConfigEntry, 'layers'>;
  item?: Fields;
}

export const MALFORMED_GRANT = 'must map each role to its users and teams, as in {use: {teams: [Ops]}}.';

/** The grants that `roles: {use: {teams: [Ops]}}` makes on an entry's object. */
export function grantsOf(entry: ConfigEntry, roles: unknown): Grant[] {
  const { module, args } = entry;
  const at = (...keys: string[]): Grant['origin'] => {
    const { path, written, location } = entry.layers?.findLast(({ item }) => dig(item, ...keys)) ?? entry;
    const here = { written: dig(written, ...keys), location: locate(written, ...keys) ?? location };
    return { ...here, path: [...path, ...keys], layers: undefined };
  };
  if (!isMap(roles)) return isEmpty(roles) || !isKnown(roles) ? [] : [{ origin: at('roles') }];
  const object = {
    [roleOptionOf(kindOf(module)) ?? '']: [args.new_name ?? args.name],
    lookup_organization: args.organization,
  };
  return Object.entries(roles).flatMap(([role, holders]): Grant[] => {
    const origin = at('roles', role);
    if (isEmpty(holders)) return [];
    if (!isMap(holders) || Object.keys(holders).some((key) => key !== 'users' && key !== 'teams')) return [{ origin }];
    return Object.values(holders).every(isEmpty)
      ? []
      : [{ origin, item: { ...holders, ...object, role, state: 'present' } }];
  });
}

/** An entry for each label that a template or workflow names, in its organization, and that no item declares. */
export function impliedLabels(entries: readonly ConfigEntry[], label: Module): ConfigEntry[] {
  const keyFor = (name: unknown, organization: unknown): unknown => keyOf({ name, organization });
  const declared = new Set(
    entries.flatMap(({ kind, args }) =>
      kind === 'label' ? keyFor(args.new_name ?? args.name, args.organization) : [],
    ),
  );
  const carriers = entries.filter(({ module, args }) => kindOf(module)?.launches && args.state !== 'absent');
  return carriers.flatMap(({ module, args, list, path, location }) =>
    mentionsOf(module.params, decodedOf({ module, args }).args).flatMap(({ endpoint, ref }) => {
      const [name, organization] = [nameIn(ref), dig(ref, 'organization') ?? args.organization];
      if (endpoint !== 'labels' || !name || isEmpty(organization) || declared.has(keyFor(name, organization)))
        return [];
      declared.add(keyFor(name, organization));
      return { kind: 'label', module: label, args: { name, organization }, implied: true, list, path, location };
    }),
  );
}

/** The server shows these on a constructed inventory, so `filetree_create` writes them there. They are its source's. */
const OF_SOURCE = ['source_vars', 'limit', 'verbosity', 'update_cache_timeout'];

/** An inventory's item without those keys and, if it has any, an item for the source that the server gives it. */
export function splitConstructed(item: Fields): [inventory: Fields, source?: Fields] {
  const given = filterValues(item, (_, key) => OF_SOURCE.includes(key));
  if (item.kind !== 'constructed' || isEmpty(given)) return [item];
  const { name, new_name: inventory = name, organization, state } = item;
  const source = { ...given, name: `Auto-created source for: ${nameIn(inventory)}`, inventory, organization, state };
  return [filterValues(item, (_, key) => !OF_SOURCE.includes(key)), source];
}

/** The entries without each source that an inventory's item implies and that another item declares in full. */
export function withoutRedeclaredSources(entries: readonly ConfigEntry[], warn: (text: string) => void): ConfigEntry[] {
  const sources = entries.filter(({ kind }) => kind === 'inventory_source');
  const declared = groupBy(
    sources.filter(({ implied }) => !implied),
    ({ args }) => nameIn(args.inventory),
  );
  // An item that names no organization may mean an inventory in any.
  const isRedeclared = ({ inventory, organization }: Fields): boolean =>
    (declared.get(nameIn(inventory)) ?? []).some(({ args }) => {
      const homes = [organization, args.organization ?? dig(args.inventory, 'organization')].map(nameIn);
      return homes.includes(undefined) || homes[0] === homes[1];
    });
  const surplus = sources.filter(({ implied, args }) => implied && isRedeclared(args));
  const message = `its ${OF_SOURCE.join(', ')} are ignored, because its source has an item of its own.`;
  for (const { path, location } of surplus) warn(formatProblem({ path, location, message }));
  return entries.filter((entry) => !surplus.includes(entry));
}
