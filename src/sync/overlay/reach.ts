// The base files say how far `--prune` reaches. An overlay holds only differences, so it never widens that.
import { formatProblem } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { locate } from '../../base/yaml.ts';
import { variableOf } from '../../catalog/index.ts';
import type { Module } from '../../core/index.ts';
import { type Draft, moduleOf } from '../drafts.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import type { UncheckedItem } from '../findings.ts';
import type { Part } from '../input.ts';
import { NODE_LISTS } from '../layers.ts';

function listsNodes(item: unknown): boolean {
  return [...NODE_LISTS.map((key) => dig(item, key)), dig(item, 'related', 'workflow_nodes')].some(Array.isArray);
}

/** True for an organization that only an overlay declares, and for a workflow whose nodes only an overlay lists. */
export function widensPrune({ item, added, layers }: Draft, { resource }: Module): boolean {
  if (resource?.endpoint === 'organizations') return Boolean(added);
  return listsNodes(item) && Boolean(added || (layers && !listsNodes(layers[0]?.item)));
}

interface Scope {
  entries: readonly ConfigEntry[];
  /** The modules whose lists are pruned. */
  listed: ReadonlySet<string>;
  organization?: string | undefined;
}

/** Says which lists, organizations and workflows are not pruned because only an overlay has them. */
export function leftUnpruned({ entries, listed, organization }: Scope, overlays: readonly Part[]): UncheckedItem[] {
  const lists = overlays
    .filter(({ list }) => !listed.has(moduleOf(list)) && list.module !== 'organization' && !list.stage)
    .map(({ list, name, holder }) => {
      const location = locate(holder, name);
      const message = `is not pruned, because only an overlay gives it. To prune it, write ${name}: [] in the base files.`;
      return {
        what: 'list to prune',
        item: variableOf(list),
        location,
        msg: formatProblem({ location, path: [name], message }),
      };
    });
  const objects = entries
    .filter(({ unpruned, args }) => unpruned && args.state !== 'absent')
    // A run that keeps to an organization prunes that one, declared or not.
    .filter(({ kind }) => (kind === 'organization' ? organization === undefined : listed.has(kind)))
    .map((entry) => {
      const what = entry.kind === 'organization' ? 'declares it' : 'lists its nodes';
      const message = `nothing in the ${titleOf(entry)} is pruned, because only an overlay ${what}.`;
      const problem = problemAt(entry, { message });
      return { what: 'object to prune', item: titleOf(entry), location: problem.location, msg: formatProblem(problem) };
    });
  return [...lists, ...objects];
}
