import { TaskError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, isEmpty, isMap, mapValues } from '../../base/values.ts';
import { type Catalog, holderOf, type Kind } from '../../catalog/index.ts';
import { decodedOf, keyOf, kindOf, type TowerModule } from '../../core/index.ts';
import { type Ref, spellingsOf } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';

/** The name of the organization that an entry's object is in. */
async function organizationNameOf(
  server: TowerModule,
  { endpoint }: Kind,
  { name, organization }: Fields,
): Promise<unknown> {
  const [of, ref] = isEmpty(organization) ? [endpoint, name] : ['organizations', organization];
  // What is wrong with the reference is reported when the entry is planned.
  const found =
    keyOf(ref) &&
    (await server
      .find(of, ref as Ref)
      .catch((error: unknown) => (error instanceof TaskError ? null : Promise.reject(error))));
  return of === endpoint ? dig(found, 'summary_fields', 'organization', 'name') : (dig(found, 'name') ?? keyOf(ref));
}

/** A node with `[]` for each kind of edge that it leaves out. */
function withAllEdges({ endpoint, relations }: Kind, node: unknown): unknown {
  const related = dig(node, 'related') ?? {};
  if (!isMap(node) || !isMap(related)) return node;
  const edges = Object.keys(relations).filter((name) => relations[name]?.endpoint === endpoint);
  return { ...node, related: { ...Object.fromEntries(edges.map((edge) => [edge, []])), ...related } };
}

/**
 * Makes each workflow that lists its nodes, in a declared organization, list all their edges too. That has to happen
 * before the workflow is planned, because an edge that is reversed would otherwise form a cycle with the old one.
 */
export async function closeEdges(
  catalog: Catalog,
  server: TowerModule,
  entries: readonly ConfigEntry[],
  organization: string | undefined,
): Promise<void> {
  const named = entries
    .filter(({ module }) => module.resource?.endpoint === 'organizations')
    .flatMap(({ args }) => [args.name, args.new_name].flatMap((name) => keyOf(name) ?? []));
  const declared = organization === undefined ? named : [organization];
  for (const inline of catalog.kinds.filter((kind) => kind.inline)) {
    for (const entry of entries.filter(({ module }) => module.resource?.endpoint === holderOf(inline)?.endpoint)) {
      const { params } = entry.module;
      const { args, problems, warnings } = decodedOf(entry);
      // A node's unknown key is only a warning, and may be a misspelt edge.
      if (!args[inline.inline ?? ''] || problems.length || warnings.length) continue;
      if (!declared.includes(String(await organizationNameOf(server, kindOf(entry.module) as Kind, args)))) continue;
      entry.args = mapValues(entry.args, (value, key) =>
        spellingsOf(params).get(key) === inline.inline && Array.isArray(value)
          ? value.map((node) => withAllEdges(inline, node))
          : value,
      );
    }
  }
}
