import { InputError, type Problem } from '../../base/errors.ts';
import { mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { type Catalog, variableOf } from '../../catalog/index.ts';
import { dependenciesOf, keyOf, type Modules } from '../../core/index.ts';
import { checkOptions } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';

/** Objects as `--only` and `--rotate` name them: `TYPE/NAME`. */
export interface Selector {
  flag: string;
  text: string;
  /** The module that manages the type. */
  kind: string;
  name: string;
}

/** A type may be spelt as its module, its endpoint or its list: `job_template`, `job_templates` or `templates`. */
export function selectorOf(catalog: Catalog, modules: Modules, flag: string, text: string): Selector {
  const types = new Map(
    catalog.lists.flatMap((list) =>
      [list.module, list.name, list.role, variableOf(list), modules[list.module]?.resource?.endpoint ?? list.name].map(
        (type) => [type, list.module] as const,
      ),
    ),
  );
  const [, type = '', name = ''] = /^([^/]+)\/(.+)$/s.exec(text) ?? [];
  const kind = types.get(type.replaceAll('-', '_'));
  if (kind) return { flag, text, kind, name };
  const message = name
    ? `there is no type "${type}".${didYouMean(type, types.keys())}`
    : `must be TYPE/NAME, such as job_template/Deploy, not "${text}".`;
  throw new InputError([{ path: [flag], message }]);
}

/** The names that an entry's object has before and after the entry. Those of the settings are their keys. */
function namesOf({ module, args }: ConfigEntry): unknown[] {
  const option = module.resource?.identity[0] ?? 'name';
  const names = [args[option], args[`new_${option}`]].map(keyOf);
  return [...names, ...(isMap(args.settings) ? Object.keys(args.settings) : [])];
}

function picks({ kind, name }: Selector, entry: ConfigEntry): boolean {
  return entry.kind === kind && namesOf(entry).includes(name.trim());
}

export function matchesNothing({ flag, text }: Selector): Problem {
  return { path: [flag], message: `"${text}" matches nothing in the files.` };
}

/** An entry of several settings, with only those that the selectors name. */
function narrowed(entry: ConfigEntry, selectors: readonly Selector[]): void {
  const { settings } = entry.args;
  if (!isMap(settings)) return;
  const named = Object.entries(settings).filter(([key]) => selectors.some(({ name }) => name === key));
  entry.args = { ...entry.args, settings: Object.fromEntries(named) };
}

/** The entries that the selectors pick and those that they need, and the selectors that pick none. */
export function select(
  catalog: Catalog,
  entries: readonly ConfigEntry[],
  selectors: readonly Selector[],
): { chosen: Set<ConfigEntry>; unmatched: Selector[] } {
  const chosen = new Set(entries.filter((entry) => selectors.some((selector) => picks(selector, entry))));
  for (const entry of chosen) narrowed(entry, selectors);
  const declared = entries.map(({ module, args }) => ({ module, args: checkOptions(module.params, args).args }));
  const needs = new Map(dependenciesOf(catalog, declared).map((list, index) => [entries[index], list]));
  // The set grows while it is walked. Something that is to be deleted needs nothing.
  for (const entry of chosen)
    for (const { on, loose } of entry.args.state === 'absent' ? [] : (needs.get(entry) ?? []))
      if (!loose) chosen.add(entries[on] as ConfigEntry);
  for (const entry of entries) if (entry.follows && chosen.has(entry.follows)) chosen.add(entry);
  return { chosen, unmatched: selectors.filter((selector) => !entries.some((entry) => picks(selector, entry))) };
}

/** True if `key` is one of these keys, or several of them joined by dots. */
function isAmong(key: string, keys: readonly unknown[]): boolean {
  return `.${keys.join('.')}.`.includes(`.${key}.`);
}

/** True if an option has a value under this key, or a survey has a question for this variable. */
function hasKey(args: Fields, key: string): boolean {
  let found = false;
  mapPlaces(args, placeOf(), (leaf, { names }) => {
    found ||= isAmong(key, names) || (names.at(-1) === 'variable' && leaf === key);
  });
  return found;
}

/** Tells each entry that a selector such as `credential/Login:password` picks which of its secrets to rewrite. */
export function markRotations(entries: readonly ConfigEntry[], selectors: readonly Selector[]): Problem[] {
  return selectors.flatMap((selector): Problem[] => {
    // A name may hold a colon too, so the whole of it is tried first.
    const [, start = '', end] = /^(.+):([^:]+)$/s.exec(selector.name) ?? [];
    const whole = entries.filter((entry) => picks(selector, entry));
    const named = whole.length ? whole : entries.filter((entry) => picks({ ...selector, name: start }, entry));
    const key = whole.length ? (selector.kind === 'settings' ? selector.name : undefined) : end;
    const fitting = named.filter(({ module, args }) => module.params.update_secrets && (!key || hasKey(args, key)));
    for (const entry of fitting) {
      const earlier = entry.rotates;
      entry.rotates = (keys) => !key || isAmong(key, keys) || Boolean(earlier?.(keys));
    }
    if (!named.length) return [matchesNothing(selector)];
    const message = `"${selector.text}" has no such secret in the files.`;
    return fitting.length ? [] : [{ path: [selector.flag], message }];
  });
}
