import { formatProblem } from '../../base/errors.ts';
import { isPending } from '../../base/items.ts';
import { type Fields, mapValues } from '../../base/values.ts';
import { type Catalog, holderOf, type Kind, type List, titleOfTarget, variableOf } from '../../catalog/index.ts';
import { fieldOf, type Module, type Modules, type Task, TowerModule } from '../../core/index.ts';
import { Estate, type EstateObject, PlannedReader } from '../../estate/index.ts';
import type { Claims } from '../claims.ts';
import type { Config } from '../config.ts';
import type { ConfigEntry, UncheckedItem } from '../entry.ts';
import { revocations, strayUsers, usersIn } from './access.ts';
import { StrayFinder } from './objects.ts';
import { objectsToKeep, type Resolve } from './references.ts';

export { closeEdges } from './edges.ts';

/** The options with which a module picks out exactly this object. */
function optionsFor({ params, resource }: Module, { row }: EstateObject): Fields {
  return Object.fromEntries(
    (resource?.identity ?? []).map((option) => {
      const value = row[fieldOf(params, option)];
      return [option, params[option]?.endpoint && value !== null ? { id: value } : value];
    }),
  );
}

/** A module for deleting. It requires no option beside the identity, since the object may have no value for one. */
function forDeleting(module: Module): Module {
  const optional = (name: string): boolean => module.resource?.identity.includes(name) === false;
  return {
    ...module,
    params: mapValues(module.params, (one, name) => (optional(name) ? { ...one, required: false } : one)),
  };
}

/** How many holders lie between an object and its organization. For a host that is one, its inventory. */
function depthOf(catalog: Catalog, kind: Kind): number {
  const holder = holderOf(kind)?.endpoint;
  if (!holder || holder === 'organizations' || holder === kind.endpoint) return 0;
  return 1 + Math.max(...catalog.listedAt(holder).map((of) => depthOf(catalog, of)));
}

/** The kinds whose lists are given and the kinds that are written inside those, holders first, each with its module. */
function kindsToPrune(catalog: Catalog, modules: Modules, listed: ReadonlySet<string>): { name: string; kind: Kind }[] {
  const kinds = [...listed].flatMap((name) => {
    const endpoint = modules[name]?.resource?.endpoint;
    if (!endpoint) return [];
    const inline = catalog.heldBy(catalog.kind(endpoint)).filter((held) => held.inline);
    return [
      { name, kind: catalog.kind(endpoint) },
      ...inline.map((kind) => ({ name: catalog.moduleOf(kind) ?? '', kind })),
    ];
  });
  return kinds.sort((a, b) => depthOf(catalog, a.kind) - depthOf(catalog, b.kind));
}

/** Says why an item, or a whole list, is not pruned. */
export type Doubt = (unchecked: UncheckedItem) => void;

/** The names of the modules whose lists are known in whole. If any input was left out, there are none. */
export function listsToPrune(catalog: Catalog, { listed, omissions, incomplete }: Config, doubt: Doubt): Set<string> {
  const whole = new Set<string>();
  for (const name of listed) {
    const blank = incomplete.get(name);
    const item = variableOf(catalog.listOf(name) as List);
    const stopped = `Nothing is pruned, because the input was not read whole:\n  ${omissions.join('\n  ')}`;
    if (omissions.length) doubt({ what: 'list to prune', item, msg: stopped });
    else if (blank) doubt({ what: 'list to prune', item, location: blank.location, msg: formatProblem(blank) });
    else whole.add(name);
  }
  // The organizations only say where to prune, so those that are known are enough.
  return listed.has('organization') && !omissions.length ? whole.add('organization') : whole;
}

/** What a prune works from. `task` sees the plan of the files. */
export interface Pruning {
  task: Task;
  modules: Modules;
  /** The names of the modules whose lists are pruned. */
  listed: ReadonlySet<string>;
  claims: Claims;
  resolve: Resolve;
  doubt: Doubt;
}

/** The further entries that delete and revoke what the files do not declare. */
export async function prunings({ task, modules, listed, claims, resolve, doubt }: Pruning): Promise<ConfigEntry[]> {
  const { catalog } = task.connection;
  const reader = new PlannedReader(new TowerModule(task), task.view);
  const kinds = kindsToPrune(catalog, modules, listed);
  if (!kinds.some(({ kind }) => kind.endpoint === 'organizations'))
    task.warnings.push('Nothing is pruned: that is done only in the organizations of controller_organizations.');
  const declared = [...claims.named].flatMap(([key, { type, id }]) =>
    type === 'organization' && !isPending(id) && claims.declared.has(key) ? [id] : [],
  );
  if (!declared.length) return [];
  const organizations = await Promise.all(declared.map((id) => reader.where('organizations', { id })));
  const needed = await objectsToKeep(task.view, reader, claims, resolve);
  const finder = new StrayFinder(new Estate(reader, organizations.flat()), claims, needed, ({ kind, row }, msg) =>
    doubt({ what: 'object to prune', item: titleOfTarget(catalog, task.view.target(kind.endpoint, row)), msg }),
  );

  const entries: ConfigEntry[] = [];
  const deleters = mapValues(modules, forDeleting);
  const add = (name: string, args: Fields): void => {
    entries.push({ kind: name, module: deleters[name] as Module, args: { ...args, state: 'absent' }, path: ['prune'] });
  };
  const remove = (name: string, strays: readonly EstateObject[]): void => {
    for (const stray of strays) {
      finder.take(stray);
      add(name, optionsFor(modules[name] as Module, stray));
    }
  };
  for (const { name, kind } of kinds) remove(name, await finder.ofKind(kind));
  // Users are in no organization, so they are found through their roles.
  const accounts = kinds.find(({ kind }) => kind.endpoint === 'users');
  const users = accounts || listed.has('role') ? await usersIn(finder) : [];
  if (accounts) remove(accounts.name, await strayUsers(finder, users));
  if (listed.has('role')) for (const args of await revocations(finder, users)) add('role', args);
  return entries;
}
