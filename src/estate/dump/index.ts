import { InputError } from '../../base/errors.ts';
import { type Fields, filterValues, isEmpty, mapValues } from '../../base/values.ts';
import { fateOf, holderOf, type Kind, type List, variableOf } from '../../catalog/index.ts';
import { type Declaration, type Declarations, type Runner, reporting, TowerModule } from '../../core/index.ts';
import { decodeOptions, p, type Ref, storedParams } from '../../params/index.ts';
import { Reader, seesEverything } from '../../read/index.ts';
import { Estate, type EstateObject } from '../index.ts';
import { dumpedAssignments, withAssigned } from './assignments.ts';
import { type DumpFiles, filesOf, organizationFolder, TOP, writeDump } from './folders.ts';
import { type Home, type HomeOf, homeOf, type Placed } from './homes.ts';
import { itemOf } from './items.ts';
import { warnOfOmissions } from './left-out.ts';
import { inOrder } from './names.ts';
import { dumpedRoles } from './roles.ts';
import { withVariables } from './secrets.ts';
import { changedSettings, settingsItems } from './settings.ts';
import { yamlOf } from './write.ts';

export interface DumpOptions {
  /** Only what is in this organization, with the users and credential types that it needs. */
  organization?: string | number | object | undefined;
  /** A folder to write one file for each list into. */
  out?: string | undefined;
  /** Gives each organization a folder of its own inside `out`. */
  split_by?: 'organization' | undefined;
}

export const DUMP_OPTIONS = ['organization', 'out', 'split_by'];

export const SPLIT = {
  split_by: p.choice(['organization'], { help: 'Give each organization a folder of its own inside --out.' }),
};

export interface Dump {
  /** The whole dump as one document. */
  yaml: string;
  /** The files that were written into `out`. */
  files: string[];
  /** The files of an earlier dump that were removed from `out`, because this one has nothing for them. */
  removed: string[];
  warnings: string[];
}

/** The objects of a kind that belong to no organization, but without which the estate's cannot be rebuilt. */
async function neededBy(estate: Estate, kind: Kind): Promise<EstateObject[]> {
  const everywhere = (): Promise<EstateObject[]> => new Estate(estate.reader).objects(kind);
  if (kind.endpoint === 'users') {
    const users = await everywhere();
    const grants = await Promise.all(users.map((user) => user.grants()));
    return users.filter((_, index) => grants[index]?.some(({ resource }) => estate.covers(resource)));
  }
  // A parent that is not the holder, or another object that cannot go while it is used, such as the type of a credential.
  const ids = new Set<unknown>();
  for (const child of estate.catalog.kinds)
    for (const [field, endpoint] of Object.entries({
      ...child.parents,
      ...filterValues(child.references, (_, one) => fateOf(child, one) === 'refused'),
    }))
      if (endpoint === kind.endpoint && field !== holderOf(child)?.field)
        for (const { row } of await estate.objects(child)) ids.add(row[field]);
  return ids.size ? (await everywhere()).filter(({ row }) => ids.has(row.id)) : [];
}

/** True if an object has a value for each field that a module requires. */
function describes({ params }: Declaration, { row }: EstateObject): boolean {
  return storedParams(params).every(({ field, param }) => !param.required || !isEmpty(row[field]));
}

/** An object may be declared only once. Of several lists on one endpoint, it goes to the last that can describe it. */
export function listFor({ catalog }: Estate, modules: Declarations, object: EstateObject): List | undefined {
  const rivals = catalog.lists.filter(({ module }) => modules[module]?.resource?.endpoint === object.kind.endpoint);
  return rivals.findLast(({ module }) => describes(modules[module] as Declaration, object)) ?? rivals[0];
}

async function itemsOf(estate: Estate, server: TowerModule, list: List, homeOf: HomeOf): Promise<Placed[]> {
  const { catalog, organizations } = estate;
  const modules = server.get_modules();
  const declaration = modules[list.module];
  const settings = catalog.settingsOf(list.module);
  if (settings) {
    const changed = organizations ? {} : await changedSettings(estate.reader, server, settings);
    return settingsItems(list, changed).map((item) => ({ home: undefined, item }));
  }
  if (list.module === 'role') return dumpedRoles(estate, homeOf);
  const endpoint = declaration?.resource?.endpoint;
  if (!declaration || !endpoint) return dumpedAssignments(estate, list, homeOf);
  const kind = catalog.kind(endpoint);
  const own = await estate.objects(kind);
  const objects = await withAssigned(estate, kind, organizations && !own.length ? await neededBy(estate, kind) : own);
  const listed = objects.filter((object) => list === listFor(estate, modules, object));
  return Promise.all(
    (await inOrder(estate, listed)).map(async (object) => {
      const [home, item] = await Promise.all([homeOf(object), itemOf(estate, declaration, object)]);
      return { home, item };
    }),
  );
}

/** The items of each list, by its variable. */
async function listsOf(
  estate: Estate,
  server: TowerModule,
  wanted: readonly List[],
  homeOf: HomeOf,
): Promise<Record<string, Placed[]>> {
  const { catalog } = estate;
  const lists = await Promise.all(
    wanted.map(async (list) => [variableOf(list), await itemsOf(estate, server, list, homeOf)] as const),
  );
  const modules = server.get_modules();
  const endpoints = new Set(wanted.flatMap(({ module }) => modules[module]?.resource?.endpoint ?? []));
  await warnOfOmissions(
    estate,
    [...endpoints].map((endpoint) => catalog.kind(endpoint)),
  );
  return withVariables(Object.fromEntries(lists)) as Record<string, Placed[]>;
}

/** The lists that have any items, without their homes. */
function variablesOf(
  { catalog }: Estate,
  lists: Record<string, Placed[]>,
  keep: (home: Home) => boolean = () => true,
): Fields {
  const kept = mapValues(lists, (all) => all.flatMap(({ home, item }) => (keep(home) ? [item] : [])));
  const bare = catalog.lists.filter((list) => 'bare' in list).map(variableOf);
  const filled = filterValues(kept, (items) => items.length > 0);
  return mapValues(filled, (items, variable) => (bare.includes(variable) ? items[0] : items));
}

/** The variables of each folder of a split dump. That of a single organization is its folder, with all that it needs. */
async function splitOf(estate: Estate, lists: Record<string, Placed[]>): Promise<Map<string, Fields>> {
  const homes = new Set(Object.values(lists).flatMap((all) => all.flatMap(({ home }) => home ?? [])));
  const names = [...new Set([...homes, ...(await estate.anywhere('organizations')).map(({ name }) => name)])];
  const folderOf = (home: Home): string => (home === undefined ? TOP : organizationFolder(home, names));
  const [only] = estate.organizations ?? [];
  if (only) return new Map([[folderOf(estate.object(only).name), variablesOf(estate, lists)]]);
  return new Map(
    [undefined, ...homes].map((home) => [folderOf(home), variablesOf(estate, lists, (one) => one === home)]),
  );
}

/** Why a dump may lack organizations that the server has, if it may, and what to do about that. */
async function doubtOf({ reader, organizations }: Estate): Promise<string | undefined> {
  if (organizations) return "To write only one organization's folder, add --split-by organization.";
  if ((await reader.list('me')).some(seesEverything)) return undefined;
  return 'This login may just not see its organization. Give --organization and --split-by, or log in as a system auditor.';
}

/** A dump of these lists, with its files not yet written. */
export async function readDump(
  runner: Runner,
  options: DumpOptions,
  wanted: readonly List[],
): Promise<Omit<Dump, 'files' | 'removed'> & { files: DumpFiles | undefined }> {
  const { organization, out } = options;
  const { split_by } = decodeOptions(SPLIT, { split_by: options.split_by });
  if (split_by && out === undefined)
    throw new InputError('A split dump needs a folder to write into. Give --out, or out in the SDK.');
  const { catalog } = runner;
  const task = await runner.open({});
  const { variables, folders, doubt } = await reporting(task, async () => {
    const server = new TowerModule(task);
    const only = organization === undefined ? undefined : [await server.resolve('organizations', organization as Ref)];
    const estate = new Estate(new Reader(server, catalog), only);
    const lists = await listsOf(estate, server, wanted, split_by ? homeOf : async () => undefined);
    const variables = variablesOf(estate, lists);
    const folders = split_by ? await splitOf(estate, lists) : new Map([[TOP, variables]]);
    return { variables, folders, doubt: await doubtOf(estate) };
  });
  return {
    yaml: yamlOf(variables),
    files: out === undefined ? undefined : filesOf(out, wanted, folders, doubt),
    warnings: [...new Set(task.warnings)].sort(),
  };
}

/** Reads the server as the variables that `plan` and `apply` take. */
export async function dump(runner: Runner, options: DumpOptions = {}): Promise<Dump> {
  const { yaml, files, warnings } = await readDump(runner, options, runner.catalog.lists);
  return { yaml, files: files ? writeDump(files) : [], removed: files?.stale ?? [], warnings };
}
