import { type Catalog, variableOf } from '../catalog/index.ts';
import type { Declarations } from './declaration.ts';

/** The module that each name of a type means. A type is spelt as its module, its endpoint or its list. */
export function typeNames(catalog: Catalog, modules: Declarations): Map<string, string> {
  return new Map(
    catalog.lists.flatMap((list) =>
      [list.module, list.name, list.role, variableOf(list), modules[list.module]?.resource?.endpoint ?? list.name].map(
        (type) => [type, list.module] as const,
      ),
    ),
  );
}
