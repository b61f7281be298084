import { formatProblem, InputError, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, filterValues, isEmpty, isMap, leavesOf, own, toJson } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type List, variableOf, variablesOf } from '../catalog/index.ts';
import { isExported } from '../core/index.ts';
import { Variables } from '../template/index.ts';
import { holdersOf } from './files.ts';
import type { UncheckedItem } from './findings.ts';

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
  /** The lists of each overlay, in the order in which they are merged. */
  overlays?: readonly (readonly Part[])[];
  variables: Variables;
  /** Some file could not be read, and may have more items. */
  partial?: boolean;
  warnings?: readonly string[];
  /** What may have been meant as input and was not read. Any of it stops a prune. */
  omissions?: readonly string[];
  /** The lists that towerkit does not apply. */
  unapplied?: readonly UncheckedItem[];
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
    else if (!values.length && holdersOf(maps, name, true).length) layer[name] = null;
  }
  joined.set(layer, maps);
  return layer;
}

/** The variables of several files. Their lists are joined. For any other variable, the last file wins. */
export function withFiles(variables: Variables, lists: readonly List[], maps: readonly Fields[]): Variables {
  return variables.withSource(Object.fromEntries(maps.flatMap(Object.entries))).withSource(joinLists(lists, maps));
}

function partsOf(variables: Variables, list: List, name: string): Part[] {
  const { values = {}, isSource = false } = variables.layerOf(name) ?? {};
  return holdersOf(joined.get(values) ?? [values], name, true).map((holder) => ({ list, name, holder, isSource }));
}

function barePartsOf(variables: Variables, list: List, anyBare = false): Part[] {
  return partsOf(variables, list, list.bareName).filter(({ holder, name }) => {
    const item = firstItem(holder[name]);
    return item && (anyBare || isExported(item));
  });
}

/**
 * The lists among the variables. A bare name such as `users` may well mean something else, so it counts only if
 * `awx export` wrote it, or if `anyBare` says that it is meant.
 */
export function inputOf(variables: Variables, lists: readonly List[], anyBare = false): Input {
  const parts = lists.flatMap((list) => {
    const named = variablesOf(list).flatMap((name) => partsOf(variables, list, name));
    return named.some(({ holder, name }) => holder[name] !== null)
      ? named
      : [...named, ...barePartsOf(variables, list, anyBare)];
  });
  return { parts, variables };
}

/** True if a template in any variable mentions this name, so that its value may well end up in a list. */
function isUsed(variables: Variables, name: string, overlays: Input['overlays'] = []): boolean {
  const mentions = (leaf: unknown): boolean =>
    typeof leaf === 'string' && /\{[{%]/.test(leaf) && leaf.split(/\W+/).includes(name);
  const values = variables.names().map((other) => variables.layerOf(other)?.values[other]);
  return [...values, ...overlays.flat().map((part) => part.holder[part.name])].some((one) =>
    leavesOf(one).some(mentions),
  );
}

/** The variables that look like lists of the format but are not applied, each with a warning. */
function straysAmong(
  variables: Variables,
  lists: readonly List[],
): { name: string; warning: string; ours: boolean; slip?: Problem }[] {
  const { prefixed, all } = namesOf(lists);
  return variables.names().flatMap((name) => {
    const holder = variables.layerOf(name)?.values ?? {};
    const hint = didYouMean(name, prefixed);
    const ours = /^(controller|tower|aap)_/.test(name);
    // A misspelt name is suspect whatever it holds, such as a template or the one map of settings.
    const filled =
      firstItem(holder[name]) ?? (hint && !isEmpty(holder[name]) && /^\{|\{[{%]/.test(toJson(holder[name])));
    if (all.includes(name) || /_configuration_/.test(name) || !filled) return [];
    if (!ours && !hint && !/^(ah|hub|eda|gateway)_/.test(name)) return [];
    const meant = lists.find(({ role }) => name.endsWith(`_${role}`) && ours);
    const message = `is not a list that towerkit applies.${meant ? ` Did you mean "${variablesOf(meant)[0]}"?` : hint}`;
    const problem = { location: locate(holder[name]), path: [name], message };
    const slip = meant || hint ? problem : undefined;
    return [{ name, warning: formatProblem(problem), ours: !/^(ah|hub|eda)_/.test(name), slip }];
  });
}

/** The variables whose names are a near miss for that of a list, and that no template uses. */
export function misspeltLists(variables: Variables, lists: readonly List[], overlays?: Input['overlays']): Problem[] {
  return straysAmong(variables, lists).flatMap(({ name, ours, slip }) =>
    slip && ours && !isUsed(variables, name, overlays) ? [slip] : [],
  );
}

/** A warning for each variable that looks like a list of the format but is not one that towerkit applies. */
export function strayLists(variables: Variables, lists: readonly List[]): string[] {
  return straysAmong(variables, lists).map(({ warning }) => warning);
}

/** The variables with those of an overlay's files, which win. Its lists are left out, since they are merged by item. */
export function withOverlayVariables(variables: Variables, lists: readonly List[], maps: readonly Fields[]): Variables {
  const joinedLists = joinLists(lists, maps);
  const { prefixed } = namesOf(lists);
  const all = Object.fromEntries(maps.flatMap(Object.entries));
  return variables.withSource(filterValues(all, (_, name) => !prefixed.includes(name) && !own(joinedLists, name)));
}

/** A warning for each list of an export that is passed over, because the same files give it under its usual name. */
function hiddenLists(variables: Variables, lists: readonly List[], used: (name: string) => boolean): string[] {
  const { parts } = inputOf(variables, lists);
  return lists
    .flatMap((list) => barePartsOf(variables, list))
    .filter(({ name }) => !parts.some((part) => part.name === name) && !used(name))
    .map(({ list, name, holder }) =>
      formatProblem({
        location: locate(holder, name),
        path: [name],
        message: `is not applied, because ${variableOf(list)} is given too.`,
      }),
    );
}

/**
 * All the lists among the variables, of which there must be one. `unread` is what reading the files left out, and
 * `overlayFiles` has the variables of each file of each overlay.
 */
export function wholeInput(
  variables: Variables,
  lists: readonly List[],
  unread: readonly string[] = [],
  overlayFiles: readonly (readonly Fields[])[] = [],
): Input {
  const { parts } = inputOf(variables, lists);
  const overlaid = overlayFiles.map((maps) => new Variables().withSource(joinLists(lists, maps)));
  const overlays = overlaid.map((one) => inputOf(one, lists).parts);
  const used = (name: string): boolean => isUsed(variables, name, overlays);
  const strays = straysAmong(variables, lists);
  const hidden = [variables, ...overlaid].flatMap((one) => hiddenLists(one, lists, used));
  const warnings = [...strays.map(({ warning }) => warning), ...hidden];
  if (!parts.some(({ holder, name }) => holder[name] !== null)) {
    const message = 'The input has no list to apply, such as controller_organizations.';
    throw new InputError([message, ...warnings].map((line) => ({ message: line })));
  }
  const suspect = strays.filter(({ name, ours }) => ours && !used(name)).map(({ warning }) => warning);
  const unprefixed = lists.flatMap((list) =>
    [...new Set([list.name, list.bareName])]
      .filter((name) => firstItem(variables.layerOf(name)?.values[name]) && !used(name))
      .filter((name) => !parts.some((part) => part.name === name))
      .map((name) => `${name}: is not applied, and no template uses it. Did you mean "${variableOf(list)}"?`),
  );
  const idle = overlayFiles.some((maps) => maps.every(isEmpty)) ? ['An overlay is empty, and changes nothing.'] : [];
  const unapplied = strays
    .filter(({ name }) => !used(name))
    .map(({ name, warning }) => ({ what: 'list', item: name, msg: warning }));
  return {
    parts,
    overlays,
    variables,
    warnings: [...warnings, ...unprefixed, ...idle],
    omissions: [...unread, ...suspect, ...hidden, ...unprefixed],
    unapplied,
  };
}
