import { type Fields, filterValues, own } from '../../base/values.ts';
import { type Module, type Runner, reporting, TowerModule } from '../../core/index.ts';
import { Reader } from '../../core/reader.ts';
import type { Ref } from '../../params/index.ts';
import { LISTS, type List, variableOf } from '../lists.ts';
import { itemOf } from './items.ts';
import { inOrder } from './names.ts';
import { rolesOf } from './roles.ts';
import { Scope } from './scope.ts';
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

async function itemsOf(scope: Scope, list: List, module: Module | undefined): Promise<Fields[]> {
  if (list.module === 'settings') return scope.organization ? [] : settingsOf(scope.reader);
  if (module && list.module === 'role') return rolesOf(scope, module);
  if (!module?.resource) return [];
  const rows = await inOrder(scope.reader, await scope.rows(module.resource.endpoint));
  return Promise.all(rows.map((row) => itemOf(scope, module, row)));
}

/** Reads the server as the variables that `plan` and `apply` take. */
export async function dump(runner: Runner, { organization, out }: DumpOptions = {}): Promise<Dump> {
  const task = await runner.open({});
  const variables = await reporting(task, async () => {
    const only =
      organization === undefined
        ? undefined
        : await new TowerModule(task).resolve('organizations', organization as Ref);
    const scope = new Scope(new Reader(task), only);
    const lists = await Promise.all(
      LISTS.map(async (list) => {
        const items = await itemsOf(scope, list, own(task.connection.modules, list.module));
        return [variableOf(list), items] as const;
      }),
    );
    return withVariables(filterValues(Object.fromEntries(lists), (items) => items.length > 0));
  });
  return {
    yaml: yamlOf(variables),
    files: out === undefined ? [] : writeDump(out, variables),
    warnings: [...new Set(task.warnings)].sort(),
  };
}
