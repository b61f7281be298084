import { secretsIn } from '../base/hide.ts';
import type { Item } from '../base/items.ts';
import { type Fields, filterValues, isMap } from '../base/values.ts';
import { isBuiltIn, type Kind } from '../catalog/index.ts';
import { formOf, viewOf } from '../diff/index.ts';
import { defaultOf, type Params, storedParams } from '../params/index.ts';

/** The part of a resource's declaration that says which options have no default to go back to. */
interface Declared {
  params: Params;
  identity: readonly string[];
  neededToCreate?: readonly string[] | undefined;
  fixed?: readonly string[] | undefined;
}

/**
 * What `state: enforced` gives the options that a task leaves out: their defaults, less any secret that `current` has
 * there. `kept` is told the field and key of each such secret.
 */
export function defaultsFor(
  { params, identity, neededToCreate = [], fixed = [] }: Declared,
  kind: Kind,
  current: Item,
  given: Fields,
  kept: (keys: string[]) => void,
): Fields {
  // A built-in object, such as the `default` instance group, does not start out with the usual defaults.
  if (isBuiltIn(kind, current)) return {};
  const exempt = [...identity, ...neededToCreate, ...fixed];
  const serverFields = kind.serverFields?.(current) ?? [];
  const defaults: Fields = {};
  for (const { name, field, param } of storedParams(params)) {
    if (given[name] !== undefined || exempt.includes(name) || serverFields.includes(field)) continue;
    if (formOf(kind, field).writeOnly) continue;
    const stored = viewOf(kind, field, current[field]);
    const isSecret = (value: unknown, key: string): boolean => secretsIn({ [field]: { [key]: value } }).length > 0;
    if (isMap(stored) && param.kind === 'map') {
      const secrets = filterValues(stored, isSecret);
      for (const key of Object.keys(secrets)) kept([field, key]);
      defaults[name] = secrets;
    } else if (secretsIn({ [field]: stored }).length) kept([field]);
    else defaults[name] = defaultOf(param);
  }
  return defaults;
}
