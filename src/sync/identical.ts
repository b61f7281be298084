import { resolve } from 'node:path';
import { groupBy } from '../base/lists.ts';
import { Reference } from '../base/references.ts';
import { type Fields, filterValues, isMap, mapLeaves, mapValues, toJson } from '../base/values.ts';
import { UNIFIED } from '../catalog/index.ts';
import { decodedOf } from '../core/index.ts';
import { same } from '../diff/index.ts';
import { sortKeys } from '../estate/dump/items.ts';
import { isKnown, type Param, type Params } from '../params/index.ts';
import type { ConfigEntry } from './entry.ts';
import { nameIn, spellingOf } from './names.ts';

/** A value with each `!env` and the like spelt out. `!file key` is another file in each folder. */
function spelledOut(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (!(leaf instanceof Reference)) return leaf;
    const { resolver, directory, args } = leaf;
    const [path] = args;
    const source = directory && typeof path === 'string' ? resolve(directory, path) : [directory, spelledOut(args)];
    return { [`!${resolver}`]: source };
  });
}

/** An option's value in one spelling. A name is sought in the organization `home` first, so naming that adds nothing. */
function normalValue(param: Param, value: unknown, home: string | undefined): unknown {
  const { element, members, endpoint, ordered } = param;
  if (element && Array.isArray(value)) {
    const list = value.map((member) => normalValue(element, member, home));
    return !ordered && (element.endpoint || element.members) ? list.map(toJson).sort() : list;
  }
  if (members && isMap(value)) return normalOptions(members, value, home);
  // A number may be an id, which the same digits as text are not.
  if (!endpoint || !isKnown(value) || typeof value === 'number') return sortKeys(spelledOut(value));
  const atHome = isMap(value) && home !== undefined && nameIn(value.organization) === home;
  return spellingOf(atHome ? filterValues(value, (_, key) => key !== 'organization') : value, endpoint === UNIFIED);
}

function normalOptions(params: Params, args: Fields, home: string | undefined): unknown {
  return sortKeys(mapValues(args, (value, name) => normalValue(params[name] as Param, value, home)));
}

/** A text that two entries share only if they ask for the same. With `exactly`, they also name the same organizations. */
function fingerprintOf(entry: ConfigEntry, exactly = false): string {
  const { kind, module, protected: guarded, empties = [] } = entry;
  const { args, problems, warnings } = decodedOf(entry);
  // An unknown key is not among the decoded options.
  const faults = [...problems, ...warnings].map(({ path }) => path);
  const home = exactly ? undefined : nameIn(args.organization);
  // An empty value is not among them either, but a plan has to say that it left that value alone.
  return toJson([kind, normalOptions(module.params, args, home), Boolean(guarded), faults, empties.toSorted()]);
}

/** The part of an entry's fingerprint that its name gives. */
function namePrintOf(entry: ConfigEntry): string {
  const { params, resource } = entry.module;
  const [option = ''] = resource?.identity ?? [];
  return `${entry.kind} ${toJson(normalValue(params[option] as Param, decodedOf(entry).args[option], undefined))}`;
}

/**
 * The entries, with one for each set of identical declarations of an object. The others become its `repeats`.
 * Launches and grants are not objects, and all stay.
 */
export function withoutIdentical(entries: readonly ConfigEntry[]): ConfigEntry[] {
  const syncs = new Map(entries.flatMap((entry) => (entry.follows ? [[entry.follows, entry]] : [])));
  const objects = entries.filter(({ module }) => module.resource);
  // A fingerprint is dear, and most entries have a name that no other has.
  const namesakes = [...groupBy(objects, namePrintOf).values()].filter(({ length }) => length > 1);
  const groups = groupBy(namesakes.flat(), (entry) => {
    const sync = syncs.get(entry);
    return fingerprintOf(entry) + (sync ? fingerprintOf(sync) : '');
  });
  const dropped = new Set<ConfigEntry | undefined>();
  for (const copies of [...groups.values()].filter(({ length }) => length > 1)) {
    // The copy that says most about its references stays, since a name alone may also find a namesake elsewhere.
    const detail = (entry: ConfigEntry): number => fingerprintOf(entry, true).length;
    const kept = copies.reduce((best, entry) => (detail(entry) > detail(best) ? entry : best));
    kept.repeats = copies.filter((entry) => entry !== kept);
    for (const entry of kept.repeats) dropped.add(entry);
  }
  return entries.filter((entry) => !dropped.has(entry) && !dropped.has(entry.follows));
}

/** The entries without those of a list's `outline` that another entry covers. They become its `repeats`. */
export function withoutOutlines(entries: readonly ConfigEntry[]): ConfigEntry[] {
  const isOutline = ({ list, path }: ConfigEntry): boolean => list?.outline === path[0];
  const others = entries.filter((entry) => entry.list?.outline && !isOutline(entry));
  return entries.filter((entry) => {
    const covers = ({ list, args }: ConfigEntry): boolean =>
      list === entry.list && Object.entries(entry.args).every(([key, value]) => same(value, args[key]));
    const full = isOutline(entry) && !entry.protected && others.find(covers);
    if (full) full.repeats = [...(full.repeats ?? []), entry];
    return !full;
  });
}
