// What an item asks for beside its own object: roles on that object, and the labels that it names.
import { dig } from '../../base/paths.ts';
import { type Fields, isEmpty, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { roleOptionOf } from '../../catalog/index.ts';
import { keyOf, kindOf, type Module } from '../../core/index.ts';
import { checkOptions, isKnown, mentionsOf } from '../../params/index.ts';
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
    mentionsOf(module.params, checkOptions(module.params, args).args).flatMap(({ endpoint, ref }) => {
      const [name, organization] = [nameIn(ref), dig(ref, 'organization') ?? args.organization];
      if (endpoint !== 'labels' || !name || isEmpty(organization) || declared.has(keyFor(name, organization)))
        return [];
      declared.add(keyFor(name, organization));
      return { kind: 'label', module: label, args: { name, organization }, implied: true, list, path, location };
    }),
  );
}
