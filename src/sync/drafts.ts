// From the lists in the variables to single items, before overlays are merged and the items become entries.
import { formatProblem, type Problem } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { filterValues, isEmpty, isMap, mapValues, own, withoutUndefined } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import type { List } from '../catalog/index.ts';
import type { Module } from '../core/index.ts';
import { same } from '../diff/index.ts';
import { spellingsOf } from '../params/index.ts';
import type { Part } from './input.ts';
import type { ListItem, Reader } from './reader.ts';

export const BLANK = 'has no value, so its list is not pruned. Only [] says that there should be none.';

/** An item with its list. */
export interface Draft extends ListItem {
  list: List;
  /** The items that were merged into it, with the first of them first. */
  layers?: readonly ListItem[] | undefined;
  /** Only an overlay declares it. */
  added?: boolean | undefined;
}

/** Collects what is wrong with the items. */
export interface Faults {
  problems: Problem[];
  warnings: string[];
  /** The items reach towerkit through a role, where a key that the roles never read does no harm. */
  lenient: boolean;
  /** By module, why its list is not known in whole, and so is not pruned. */
  incomplete: Map<string, Problem>;
}

export const isUnknownKey = ({ message }: Problem): boolean => message.startsWith('unknown option.');

/** The warning that takes the place of the mistake of an unknown key. */
export function asIgnored(problem: Problem): string {
  const message = problem.message.replace('unknown option.', 'is ignored, as it is by the roles.');
  return formatProblem({ ...problem, message });
}

/** The module whose objects a list declares. */
export function moduleOf({ module }: List): string {
  return module === 'bulk_host_create' ? 'host' : module;
}

/** As single hosts they can be compared, merged, ordered and pruned, and they are created in bulk all the same. */
function hostsIn(draft: Draft, { params }: Module, faults: Faults): Draft[] {
  const { item, path, location } = draft;
  if (!isMap(item)) return [draft];
  const { hosts, loop_delay: _, ...rest } = item;
  const known = ['hosts', 'prevent_destroy', ...spellingsOf(params).keys()];
  const shared = filterValues(rest, (_, key) => known.includes(key));
  for (const key of Object.keys(rest).filter((one) => !known.includes(one))) {
    const message = `unknown option.${didYouMean(key, known)}`;
    const problem = { path: [...path, key], location: locate(draft.written, key) ?? location, message };
    if (faults.lenient) faults.warnings.push(asIgnored(problem));
    else faults.problems.push(problem);
  }
  if (isEmpty(hosts) && !Array.isArray(hosts))
    faults.incomplete.set('host', { path: [...path, 'hosts'], location, message: BLANK });
  return [isEmpty(hosts) ? [] : hosts].flat().map((host, index) => {
    const written = dig(draft.written, 'hosts', index);
    const place = { path: [...path, 'hosts', index], location: locate(written) ?? location, written };
    return { ...draft, ...place, item: { ...shared, ...(isMap(host) ? host : { name: host }) } };
  });
}

function merged(below: unknown, above: unknown): unknown {
  if (!isMap(below) || !isMap(above)) return above;
  return { ...below, ...mapValues(above, (value, key) => merged(own(below, key), value)) };
}

/** Wildcard variables that each hold one map of settings are merged, and the last to give a setting wins. */
function withMapsMerged(drafts: readonly Draft[]): Draft[] {
  const layers = drafts.filter(({ path, item }) => path.length === 1 && isMap(item) && !('value' in item));
  const [first] = layers;
  if (!first || layers.length < 2) return [...drafts];
  const item = layers.map((one) => one.item).reduce(merged);
  return [{ ...first, item, layers }, ...drafts.filter((draft) => !layers.includes(draft))];
}

/** An item that is written as the map of one option, as that option. `update_secrets` may stand among its keys. */
function withOptionName(draft: Draft): Draft {
  const { item, written, list } = draft;
  const { bare } = list;
  if (!bare || !isMap(item) || isMap(item[bare])) return draft;
  const { update_secrets, ...map } = item;
  return { ...draft, bare, item: withoutUndefined({ [bare]: map, update_secrets }), written: { [bare]: written } };
}

/** The expanded items of these lists. `host` is the module of that name. */
export async function draftsOf(parts: readonly Part[], reader: Reader, host: Module, faults: Faults): Promise<Draft[]> {
  const lists: Draft[][] = [];
  for (const list of new Set(parts.map((part) => part.list))) {
    const byName = new Map<string, ListItem[][]>();
    for (const part of parts.filter((one) => one.list === list)) {
      if (!byName.has(part.name)) byName.set(part.name, []);
      byName.get(part.name)?.push(await reader.itemsOf(part));
    }
    const spelt = [...byName.values()].map((files) => files.flat());
    // Files that serve two versions of the roles define one spelling as the other.
    const values = spelt.map((items) => items.map(({ item }) => item));
    const distinct = spelt.filter((_, index) => !values.slice(0, index).some((other) => same(other, values[index])));
    const all = distinct.flat().map((item) => withOptionName({ ...item, list }));
    const drafts = parts.some((part) => part.list === list && part.isWildcard) ? withMapsMerged(all) : all;
    lists.push(list.module === 'bulk_host_create' ? drafts.flatMap((one) => hostsIn(one, host, faults)) : drafts);
  }
  return lists.flat();
}
