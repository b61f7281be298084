import { formatProblem } from '../../base/errors.ts';
import { type Item, isPending, organizationOf } from '../../base/items.ts';
import { type Fields, mapValues } from '../../base/values.ts';
import {
  assignmentKinds,
  type Catalog,
  CONTROLLER,
  definitionKinds,
  grantsRoles,
  holderOf,
  type Kind,
  type List,
  titleOfTarget,
  variableOf,
} from '../../catalog/index.ts';
import { fieldOf, type Module, type Modules, type Task, TowerModule } from '../../core/index.ts';
import { Estate, type EstateObject, PlannedReader } from '../../estate/index.ts';
import type { Claims } from '../claims.ts';
import type { Config } from '../config.ts';
import type { ConfigEntry } from '../entry.ts';
import type { UncheckedItem, Undeclared } from '../findings.ts';
import { revocations, strayUsers, usersIn } from './access.ts';
import { assignmentRevocations, claimMirroredRoles, strayDefinitions } from './assignments.ts';
import { StrayFinder } from './objects.ts';
import { objectsToKeep, type Resolve } from './references.ts';
import { neededOutside, undeclaredOrganizations } from './undeclared.ts';

export { closeEdges } from './edges.ts';
export { changedElsewhere } from './undeclared.ts';

/** True for an object that belongs to the whole server, such as a credential type or a personal credential. */
function isShared(kind: Kind, row: Item): boolean {
  return [undefined, 'organizations'].includes(holderOf(kind)?.endpoint) && organizationOf(row) === null;
}

/** The options with which a module picks out exactly this object. Outside an organization, only an id is unique. */
function optionsFor({ params, resource }: Module, { kind, row }: EstateObject): Fields {
  return Object.fromEntries(
    (resource?.identity ?? []).map((option, index) => {
      const value = !index && holderOf(kind) && isShared(kind, row) ? row.id : row[fieldOf(params, option)];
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
  // Templates and EDA's objects have no holder, but are in an organization all the same.
  const inOrganization = kind.launches || (kind.service !== CONTROLLER && 'organization' in kind.references);
  // Any other kind without a holder comes last, since whether its objects can go depends on what else goes.
  if (!holder) return inOrganization ? 0 : Number.MAX_SAFE_INTEGER;
  if (holder === 'organizations' || holder === kind.endpoint) return 0;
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
  const isGranting = (module: string): boolean => grantsRoles(catalog, module);
  for (const name of listed) {
    // Older roles and assignments declare each other, so neither is pruned unless all of them are known.
    const blank = incomplete.get(name) ?? [...incomplete].find(([other]) => isGranting(name) && isGranting(other))?.[1];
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
export interface Pruning extends Pick<Config, 'exact' | 'organization'> {
  task: Task;
  modules: Modules;
  /** The names of the modules whose lists are pruned. */
  listed: ReadonlySet<string>;
  claims: Claims;
  resolve: Resolve;
  doubt: Doubt;
  /** Is told of each object that an exact plan finds undeclared and leaves alone. */
  leave(undeclared: Undeclared): void;
  /** With `--only`, says which strays are part of the run. No grant is revoked then. */
  picks?: ((module: string, row: Item) => boolean) | undefined;
}

/** Where a prune reaches: the organization of the run, all but the `untouched` ones, or the declared ones. */
async function reachOf(
  reader: PlannedReader,
  { claims, exact, organization }: Pruning,
  untouched: readonly Item[],
): Promise<Estate> {
  if (organization !== undefined)
    return new Estate(reader, await reader.where('organizations', { name: organization }));
  if (exact) return new Estate(reader, undefined, untouched);
  const declared = [...claims.named].flatMap(([key, { type, id }]) =>
    type === 'organization' && !isPending(id) && claims.declared.has(key) && !claims.declared.get(key)?.unpruned
      ? [id]
      : [],
  );
  return new Estate(reader, (await Promise.all(declared.map((id) => reader.where('organizations', { id })))).flat());
}

/** The further entries that delete and revoke what the files do not declare. */
export async function prunings(pruning: Pruning): Promise<ConfigEntry[]> {
  const { task, modules, listed, claims, resolve, exact, organization, picks } = pruning;
  const { view } = task;
  const { catalog } = view;
  const server = new TowerModule(task);
  const reader = new PlannedReader(server, view);
  const kinds = kindsToPrune(catalog, modules, listed);
  if (organization === undefined && !kinds.some(({ kind }) => kind.endpoint === 'organizations'))
    task.warnings.push(
      'Nothing is pruned: that is done only in the organizations of controller_organizations. List your organizations there, or give --organization.',
    );
  const whole = exact && organization === undefined;
  const untouched = whole ? await undeclaredOrganizations(server, claims) : [];
  const estate = await reachOf(reader, pruning, untouched);
  if (estate.organizations?.length === 0) return [];

  const spare = ({ kind, row, name }: EstateObject, msg: string): void => {
    if (picks?.(catalog.moduleOf(kind) ?? '', row) === false) return;
    const item = titleOfTarget(catalog, view.target(kind.endpoint, row));
    if (exact) pruning.leave({ item, type: kind.type, name, msg });
    else pruning.doubt({ what: 'object to prune', item, msg });
  };
  for (const row of untouched)
    spare(estate.object(row), 'Nothing in it is pruned. Declare it, or give it state: absent.');
  const referred = ({ kind, row }: EstateObject): void => {
    if (picks?.(catalog.moduleOf(kind) ?? '', row) === false) return;
    const item = titleOfTarget(catalog, view.target(kind.endpoint, row));
    const msg = `${item} is not declared, but stays because the files refer to it. Declare it, or remove the references to delete it.`;
    pruning.doubt({ what: 'undeclared object', item, msg });
  };
  const needed = await objectsToKeep(view, reader, claims, resolve);
  const finder = new StrayFinder(estate, claims, needed, spare, exact, referred);

  const entries: ConfigEntry[] = [];
  const deleters = mapValues(modules, forDeleting);
  const add = (name: string, args: Fields): void => {
    entries.push({ kind: name, module: deleters[name] as Module, args: { ...args, state: 'absent' }, path: ['prune'] });
  };
  const remove = async (name: string, strays: readonly EstateObject[]): Promise<void> => {
    for (const stray of strays.filter(({ row }) => picks?.(name, row) !== false)) {
      const shared = whole && isShared(stray.kind, stray.row) && stray.kind.endpoint !== 'users';
      const why = shared && (await neededOutside(view, finder, untouched, stray));
      if (why) finder.spare(stray, why);
      else {
        finder.take(stray);
        add(name, optionsFor(modules[name] as Module, stray));
      }
    }
  };
  // Users and role definitions are in no organization, so a run that keeps to one leaves them alone.
  const isDefinition = (kind: Kind): boolean => definitionKinds(catalog).includes(kind);
  const global = organization === undefined ? kinds : [];
  const accounts = global.find(({ kind }) => kind.endpoint === 'users');
  const definitions = global.filter(({ kind }) => isDefinition(kind));
  const everyone = exact || organization !== undefined;
  const users = accounts || listed.has('role') ? await usersIn(finder, everyone) : [];
  // The users are decided first, because one who is left alone keeps their own credentials.
  const strayAccounts = accounts ? await strayUsers(finder, users) : [];
  for (const { name, kind } of kinds)
    if (kind.endpoint !== 'users' && !isDefinition(kind)) await remove(name, await finder.ofKind(kind));
  for (const { name, kind } of exact ? [] : global) await remove(name, await finder.ofDeclaredHolders(kind));
  const unused = definitions.length
    ? await strayDefinitions(
        finder,
        definitions.map(({ kind }) => kind),
      )
    : [];
  for (const { name, kind } of definitions)
    await remove(
      name,
      unused.filter((one) => one.kind === kind),
    );
  if (accounts) await remove(accounts.name, strayAccounts);
  if (picks) return entries;
  await claimMirroredRoles(finder);
  const revoked = listed.has('role') ? await revocations(finder, users, everyone) : [];
  for (const args of revoked) add('role', args);
  const assignments = assignmentKinds(catalog).filter((kind) => listed.has(catalog.moduleOf(kind) ?? ''));
  for (const { module, args } of await assignmentRevocations(finder, assignments, revoked)) add(module, args);
  return entries;
}
