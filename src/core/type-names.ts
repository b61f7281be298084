import { type Catalog, CONTROLLER, variableOf } from '../catalog/index.ts';
import type { Declarations } from './declaration.ts';

/** The module that each name of a type means. A type is spelt as its module, its endpoint or its list. */
export function typeNames(catalog: Catalog, modules: Declarations): Map<string, string> {
  // Where two services have a list of one name, such as `settings`, that name means the controller's, which comes last.
  const lists = catalog.lists.toSorted((a, b) => Number(a.service === CONTROLLER) - Number(b.service === CONTROLLER));
  return new Map(
    lists.flatMap((list) =>
      [list.module, list.name, list.role, variableOf(list), modules[list.module]?.resource?.endpoint ?? list.name].map(
        (type) => [type, list.module] as const,
      ),
    ),
  );
}
