import { InputError } from '../../base/errors.ts';
import type { Path } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { didYouMean } from '../../base/suggest.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues, own } from '../../base/values.ts';
import { type Module, optionsOfExported } from '../../core/index.ts';
import { type Param, type Params, toMap } from '../../params/index.ts';

/** The options that an item or a node can have, and where the mistakes in an overlay's one go. */
export interface Shape {
  params: Params;
  /** The option that a key stands for. */
  optionOf(key: string): string;
  /** The options that `{}` clears. */
  clears?: readonly string[] | undefined;
  report(path: Path, message: string): void;
}

/** The map that a value is or spells as text. */
export function asMap(value: unknown): Fields | undefined {
  try {
    return toMap(value);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** An item's value for an option, under any spelling. */
export function valueIn(item: Fields, option: string, { optionOf }: Pick<Shape, 'optionOf'>): unknown {
  const values = Object.keys(item).flatMap((key) => (optionOf(key) === option ? [item[key]] : []));
  return values.find((value) => !isEmpty(value)) ?? values[0];
}

/** An item of `awx export` with its options at the top. What is no option stays, so it is still warned of. */
export function flattened(module: Module, item: Fields): Fields {
  const isOption = (value: unknown, key: string): boolean =>
    !isEmpty(optionsOfExported(module, { related: { [key]: value } }));
  const related = filterValues(isMap(item.related) ? item.related : {}, (value, key) => !isOption(value, key));
  return {
    ...optionsOfExported(module, item),
    ...(isMap(item.natural_key) && { natural_key: {} }),
    ...(!isEmpty(related) && { related }),
  };
}

/** Maps merge by key at any depth. Any other value is replaced. */
export function mergedDeeply(base: unknown, patch: unknown): unknown {
  if (!isMap(base) || !isMap(patch)) return patch;
  return { ...base, ...mapValues(patch, (value, key) => mergedDeeply(own(base, key), value)) };
}

function mergedValue(key: string, base: unknown, patch: unknown, shape: Shape): unknown {
  const option = shape.optionOf(key);
  const param: Param | undefined = own(shape.params, option);
  if (param?.kind !== 'map' || isEmpty(base)) return patch;
  if (isEmpty(patch)) return isMap(patch) && shape.clears?.includes(option) ? patch : base;
  if (base === UNKNOWN || patch === UNKNOWN) return UNKNOWN;
  const [below, above] = [asMap(base), asMap(patch)];
  if (below && above) return mergedDeeply(below, above);
  const other = below ? patch : base;
  if ((below || above) && other instanceof Reference) {
    const message = `cannot be merged, because one side comes from !${other.resolver}. To replace it, add unset: [${key}].`;
    shape.report([key], message);
    return patch;
  }
  // What is no map stays, to be reported where it stands.
  return above ? base : patch;
}

/** An item or node with the keys of an overlay's. Each replaces the option that it stands for, however that is spelt. */
export function mergedOptions(base: Fields, patch: Fields, shape: Shape): Fields {
  const given = new Set(Object.keys(patch).map(shape.optionOf));
  return {
    ...filterValues(base, (_, key) => !given.has(shape.optionOf(key))),
    ...mapValues(patch, (value, key) => mergedValue(key, valueIn(base, shape.optionOf(key), shape), value, shape)),
  };
}

/** A map without the key at a path such as `db.port`, or undefined if it has none. A key may itself hold dots. */
export function withoutPath(map: Fields, path: string, optionOf = (key: string): string => key): Fields | undefined {
  const rest = filterValues(map, (_, key) => optionOf(key) !== optionOf(path));
  if (Object.keys(rest).length < Object.keys(map).length) return rest;
  for (const { index } of path.matchAll(/\./g)) {
    for (const key of Object.keys(map).filter((one) => optionOf(one) === optionOf(path.slice(0, index)))) {
      if (map[key] === UNKNOWN) return map;
      const inner = withoutPath(asMap(map[key]) ?? {}, path.slice(index + 1));
      if (inner) return { ...map, [key]: inner };
    }
  }
  return undefined;
}

/** The paths that an overlay's item or node lists under `unset`. */
export function unsetIn({ unset }: Fields): unknown[] {
  return isEmpty(unset) ? [] : [unset].flat();
}

/** An item or node without the keys that the overlay's one unsets. A node's edges may be named without `related`. */
export function withoutUnset(base: Fields, patch: Fields, { optionOf, report }: Shape): Fields {
  return unsetIn(patch).reduce((item: Fields, path, index) => {
    if (path === UNKNOWN) return item;
    if (typeof path !== 'string') {
      report(['unset', index], 'must be the name of a key, such as limit or variables.debug.');
      return item;
    }
    const rest = withoutPath(item, path, optionOf) ?? withoutPath(item, `related.${path}`);
    if (!rest) report(['unset', index], `there is no "${path}" to unset.${didYouMean(path, Object.keys(item))}`);
    return rest ?? item;
  }, base);
}
