import { type Fields, filterValues, isEmpty } from '../../base/values.ts';
import { holderOf, type Kind, type List, variableOf } from '../../catalog/index.ts';
import { type Declaration, type Declarations, type Runner, reporting, TowerModule } from '../../core/index.ts';
import { type Ref, storedParams } from '../../params/index.ts';
import { Reader } from '../../read/index.ts';
import { Estate, type EstateObject } from '../index.ts';
import { dumpedAssignments, withAssigned } from './assignments.ts';
import { itemOf } from './items.ts';
import { warnOfOmissions } from './left-out.ts';
import { inOrder } from './names.ts';
import { rolesOf } from './roles.ts';
import { withVariables } from './secrets.ts';
import { settingsOf } from './settings.ts';
import { writeDump, yamlOf } from './write.ts';

export interface DumpOptions {
  /** Only what is in this organization, with the users and credential types that it needs. */
  organization?: string | number | object | undefined;
  /** A folder to write one file for each list into. */
  out?: string | undefined;
}

export interface Dump {
  /** The whole dump as one document. */
  yaml: string;
  /** The files that were written into `out`. */
  files: string[];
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
  // A parent that is not the holder, such as the type of a credential.
  const ids = new Set<unknown>();
  for (const child of estate.catalog.kinds)
    for (const [field, endpoint] of Object.entries(child.parents))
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

async function itemsOf(estate: Estate, server: TowerModule, list: List): Promise<Fields[]> {
  const { catalog, organizations } = estate;
  const modules = server.get_modules();
  const declaration = modules[list.module];
  if (list.module === 'settings') return organizations ? [] : settingsOf(estate.reader, server);
  if (list.module === 'role') return rolesOf(estate);
  const endpoint = declaration?.resource?.endpoint;
  if (!declaration || !endpoint) return (await dumpedAssignments(estate, list)) ?? [];
  const kind = catalog.kind(endpoint);
  const own = await estate.objects(kind);
  const objects = await withAssigned(estate, kind, organizations && !own.length ? await neededBy(estate, kind) : own);
  const listed = objects.filter((object) => list === listFor(estate, modules, object));
  return Promise.all((await inOrder(estate, listed)).map((object) => itemOf(estate, declaration, object)));
}

/** Reads the server as the variables that `plan` and `apply` take. */
export async function dump(runner: Runner, { organization, out }: DumpOptions = {}): Promise<Dump> {
  const { catalog } = runner;
  const task = await runner.open({});
  const variables = await reporting(task, async () => {
    const server = new TowerModule(task);
    const only = organization === undefined ? undefined : [await server.resolve('organizations', organization as Ref)];
    const estate = new Estate(new Reader(server, catalog), only);
    const lists = await Promise.all(
      catalog.lists.map(async (list) => [variableOf(list), await itemsOf(estate, server, list)] as const),
    );
    const modules = server.get_modules();
    const endpoints = new Set(catalog.lists.flatMap(({ module }) => modules[module]?.resource?.endpoint ?? []));
    await warnOfOmissions(
      estate,
      [...endpoints].map((endpoint) => catalog.kind(endpoint)),
    );
    return withVariables(filterValues(Object.fromEntries(lists), (items) => items.length > 0));
  });
  return {
    yaml: yamlOf(variables),
    files: out === undefined ? [] : writeDump(out, catalog.lists, variables),
    warnings: [...new Set(task.warnings)].sort(),
  };
}
