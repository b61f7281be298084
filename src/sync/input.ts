import { InputError } from '../base/errors.ts';
import { UNKNOWN } from '../base/unknown.ts';
import { type Fields, filterValues, isMap, own } from '../base/values.ts';
import { CONTROLLER, type List, variablesOf } from '../catalog/index.ts';
import { isExported } from '../core/index.ts';
import { toBoolean } from '../params/index.ts';
import type { Variables } from '../template/index.ts';
import { holdersOf } from './files.ts';
import type { Skip, UncheckedItem } from './findings.ts';
import { type Part, Reader } from './reader.ts';
import { HUB_LISTS } from './roles/hub.ts';
import { isSteering, WILDCARDS } from './roles/steering.ts';

export type { Part };

/** The lists to apply, and the variables that they may use. */
export interface Input {
  parts: Part[];
  /** The lists of each overlay, in the order in which they are merged. */
  overlays?: readonly (readonly Part[])[];
  variables: Variables;
  /** Some file could not be read, and may have more items. */
  partial?: boolean;
  warnings?: readonly string[];
  /** What may have been meant as input and was not read. Any of it stops a prune. */
  omissions?: readonly string[];
  /** The variables that look like lists and are none that a plan takes, such as a misspelt one. */
  unapplied?: readonly UncheckedItem[];
  /** The lists of the platform that towerkit has no module for. */
  skipped?: readonly Skip[];
}

/** The maps behind each layer of joined lists, so that an item still has its file and line. */
const joined = new WeakMap<Fields, readonly Fields[]>();

/** The maps behind the layer in which the last file wins. A wildcard list is joined from them all the same. */
const stacked = new WeakMap<Fields, readonly Fields[]>();

/** The variables beneath each overlay's layer. An overlay's wildcard list is merged into theirs, and does not hide it. */
const beneath = new WeakMap<Fields, Variables>();

export function firstItem(value: unknown): Fields | undefined {
  return Array.isArray(value) && isMap(value[0]) ? value[0] : undefined;
}

/** A bare name such as `projects` always means the controller's list. */
function bareNamesOf({ service, bareName }: List): string[] {
  return service === CONTROLLER ? [bareName] : [];
}

/** Every name under which one of the lists is read, with its prefix and without. */
export function namesOf(lists: readonly List[]): { prefixed: string[]; all: string[] } {
  const prefixed = lists.flatMap(variablesOf);
  return { prefixed, all: [...prefixed, ...lists.flatMap(bareNamesOf)] };
}

/** A layer in which each list is that of all the maps together. */
export function joinLists(lists: readonly List[], maps: readonly Fields[]): Fields {
  const { prefixed, all } = namesOf(lists);
  const layer: Fields = {};
  for (const name of all) {
    const values = holdersOf(maps, name).map((holder) => holder[name]);
    if (values.length && (prefixed.includes(name) || values.every((value) => isExported(firstItem(value) ?? {}))))
      layer[name] = values.length > 1 ? values.flat() : values[0];
    else if (!values.length && holdersOf(maps, name, true).length) layer[name] = null;
  }
  joined.set(layer, maps);
  return layer;
}

/** The variables of several files. Their lists are joined. For any other variable, the last file wins. */
export function withFiles(variables: Variables, lists: readonly List[], maps: readonly Fields[]): Variables {
  const all = Object.fromEntries(maps.flatMap(Object.entries));
  stacked.set(all, maps);
  return variables.withSource(all).withSource(joinLists(lists, maps));
}

function partsOf(variables: Variables, list: List, name: string, isWildcard = false): Part[] {
  const { values = {}, isSource = false } = variables.layerOf(name) ?? {};
  const base = isWildcard && beneath.get(values);
  if (base) return partsOf(base, list, name, true);
  const maps = (isWildcard ? stacked : joined).get(values) ?? [values];
  return holdersOf(maps, name, true).map((holder) => ({ list, name, holder, isSource, isWildcard }));
}

/** Each wildcard variable, with the name of the list that it adds to. */
export type Wildcards = ReadonlyMap<string, string>;

/** With `dispatch_include_wildcard_vars`, the variables whose names begin with that of a list. Otherwise none. */
export async function wildcardsOf(variables: Variables, lists: readonly List[]): Promise<Wildcards> {
  const reader = new Reader(variables);
  const wanted = await reader.setting([WILDCARDS], (value) => value === UNKNOWN || toBoolean(value));
  if (reader.problems.length) throw new InputError(reader.problems);
  if (!wanted) return new Map();
  const stems = [...lists.flatMap(variablesOf), ...HUB_LISTS].sort((a, b) => b.length - a.length);
  return new Map(
    variables.names().flatMap((name) => {
      const stem = stems.find((one) => name.startsWith(one));
      return stem && stem !== name && !isSteering(name) ? [[name, stem] as const] : [];
    }),
  );
}

/** These names of lists, and then the wildcard variables that add to them. */
export function withWildcards(names: readonly string[], wildcards: Wildcards): string[] {
  return [...names, ...[...wildcards].flatMap(([name, stem]) => (names.includes(stem) ? name : []))];
}

export function barePartsOf(variables: Variables, list: List, anyBare = false): Part[] {
  const parts = bareNamesOf(list).flatMap((name) => partsOf(variables, list, name));
  return parts.filter(({ holder, name }) => {
    const item = firstItem(holder[name]);
    return item && (anyBare || isExported(item));
  });
}

/**
 * The lists among the variables. A bare name such as `users` may well mean something else, so it counts only if
 * `awx export` wrote it, or if `anyBare` says that it is meant.
 */
export function inputOf(
  variables: Variables,
  lists: readonly List[],
  { anyBare = false, wildcards = new Map() }: { anyBare?: boolean; wildcards?: Wildcards } = {},
): Input {
  const parts = lists.flatMap((list) => {
    const names = withWildcards(variablesOf(list), wildcards);
    const named = names.flatMap((name) => partsOf(variables, list, name, wildcards.has(name)));
    return named.some(({ holder, name }) => holder[name] !== null)
      ? named
      : [...named, ...barePartsOf(variables, list, anyBare)];
  });
  return { parts, variables };
}

/** The variables with those of an overlay's files, which win. Its lists are left out, since they are merged by item. */
export function withOverlayVariables(variables: Variables, lists: readonly List[], maps: readonly Fields[]): Variables {
  const joinedLists = joinLists(lists, maps);
  const { prefixed } = namesOf(lists);
  const all = Object.fromEntries(maps.flatMap(Object.entries));
  const layer = filterValues(all, (_, name) => !prefixed.includes(name) && !own(joinedLists, name));
  beneath.set(layer, variables);
  return variables.withSource(layer);
}
