import { formatProblem, InputError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type List, variablesOf } from '../catalog/index.ts';
import { isExported } from '../core/index.ts';
import type { Variables } from '../template/index.ts';
import { holdersOf } from './files.ts';

/** One file's share of a list: `holder[name]`. Its templates are expanded only if the user wrote it. */
export interface Part {
  list: List;
  name: string;
  holder: Fields;
  isSource: boolean;
}

/** The lists to apply, and the variables that they may use. */
export interface Input {
  parts: Part[];
  variables: Variables;
  warnings?: readonly string[];
}

/** The maps behind each layer of joined lists, so that an item still has its file and line. */
const joined = new WeakMap<Fields, readonly Fields[]>();

function firstItem(value: unknown): Fields | undefined {
  return Array.isArray(value) && isMap(value[0]) ? value[0] : undefined;
}

/** Every name under which one of the lists is read, with its prefix and without. */
function namesOf(lists: readonly List[]): { prefixed: string[]; all: string[] } {
  const prefixed = lists.flatMap(variablesOf);
  return { prefixed, all: [...prefixed, ...lists.map(({ bareName }) => bareName)] };
}

/** A layer in which each list is that of all the maps together. */
export function joinLists(lists: readonly List[], maps: readonly Fields[]): Fields {
  const { prefixed, all } = namesOf(lists);
  const layer: Fields = {};
  for (const name of all) {
    const values = holdersOf(maps, name).map((holder) => holder[name]);
    if (values.length && (prefixed.includes(name) || values.every((value) => isExported(firstItem(value) ?? {}))))
      layer[name] = values.length > 1 ? values.flat() : values[0];
  }
  joined.set(layer, maps);
  return layer;
}

/** The variables of several files. Their lists are joined. For any other variable, the last file wins. */
export function withFiles(variables: Variables, lists: readonly List[], maps: readonly Fields[]): Variables {
  return variables.withSource(Object.fromEntries(maps.flatMap(Object.entries))).withSource(joinLists(lists, maps));
}

/**
 * The lists among the variables. A bare name such as `users` may well mean something else, so it counts only if
 * `awx export` wrote it, or if `anyBare` says that it is meant.
 */
export function inputOf(variables: Variables, lists: readonly List[], anyBare = false): Input {
  const partsOf = (list: List, name: string): Part[] => {
    const { values = {}, isSource = false } = variables.layerOf(name) ?? {};
    return holdersOf(joined.get(values) ?? [values], name).map((holder) => ({ list, name, holder, isSource }));
  };
  const parts = lists.flatMap((list) => {
    const named = variablesOf(list).flatMap((name) => partsOf(list, name));
    if (named.length) return named;
    return partsOf(list, list.bareName).filter(({ holder, name }) => {
      const item = firstItem(holder[name]);
      return item && (anyBare || isExported(item));
    });
  });
  return { parts, variables };
}

/** A warning for each variable that looks like a list of the format but is not one that towerkit applies. */
export function strayLists(variables: Variables, lists: readonly List[]): string[] {
  const { prefixed, all } = namesOf(lists);
  return variables.names().flatMap((name) => {
    const holder = variables.layerOf(name)?.values ?? {};
    const ours = /^(controller|tower|aap)_/.test(name);
    const hint = didYouMean(name, prefixed);
    if (all.includes(name) || /_configuration_/.test(name) || !firstItem(holder[name])) return [];
    if (!ours && !hint && !/^(ah|hub|eda|gateway)_/.test(name)) return [];
    const meant = lists.find(({ role }) => name.endsWith(`_${role}`) && ours);
    const message = `is not a list that towerkit applies.${meant ? ` Did you mean "${variablesOf(meant)[0]}"?` : hint}`;
    return [formatProblem({ location: locate(holder[name]), path: [name], message })];
  });
}

/** All the lists among the variables, of which there must be one. */
export function wholeInput(variables: Variables, lists: readonly List[]): Input {
  const input = { ...inputOf(variables, lists), warnings: strayLists(variables, lists) };
  if (input.parts.length) return input;
  const message = 'The input has no list to apply, such as controller_organizations.';
  throw new InputError([message, ...input.warnings].map((line) => ({ message: line })));
}
