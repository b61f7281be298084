import { InputError, type Location } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, filterValues, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { toList, toText } from '../../params/index.ts';
import { listOf, type Play, type Scope } from '../model.ts';
import { ACTION_GROUPS, serviceOfGroup } from '../names.ts';
import { variableMaps } from '../variables.ts';
import { SETTINGS } from './keywords.ts';
import type { Loader } from './loader.ts';

export function emptyScope(play: Play, files: readonly string[]): Scope {
  const lists = { conditions: [], tags: [], environments: [], collections: [], vars: [], params: [], roles: [] };
  return {
    ...lists,
    play,
    files,
    imported: files,
    settings: {},
    defaults: new Map(),
    rescued: false,
    inHandler: false,
  };
}

function withDefaults(loader: Loader, scope: Scope, written: unknown, location: Location): Scope['defaults'] {
  const merged = new Map(scope.defaults);
  for (const map of listOf(written)) {
    if (!isMap(map)) throw new InputError('module_defaults must be a map of modules to their options.', location);
    for (const [name, options] of Object.entries(map)) {
      const key = serviceOfGroup(name) ?? loader.action(name, scope);
      const hint = key ? '' : didYouMean(name, ACTION_GROUPS) || loader.suggestAction(name);
      if (key) merged.set(key, options);
      else if (hint)
        loader.report([{ location: locate(map, name), message: `unknown module or group "${name}".${hint}` }]);
      else loader.warn(`The module_defaults for "${name}" are unused: towerkit has no such module or group.`);
    }
  }
  return merged;
}

/** The scope inside an entry that has these keywords. */
export async function inherit(loader: Loader, outer: Scope, entry: Fields, location: Location): Promise<Scope> {
  const scope = { ...outer };
  const at = (key: string): Location => locate(entry, key) ?? location;
  const settings = filterValues(entry, (value, key) => Object.hasOwn(SETTINGS, key) && value !== null);
  if (Object.hasOwn(entry, 'local_action')) settings.delegate_to = 'localhost';
  if (Object.keys(settings).length) scope.settings = { ...outer.settings, ...settings };
  if (entry.when !== undefined) scope.conditions = [...outer.conditions, { when: entry.when, location: at('when') }];
  if (entry.environment) scope.environments = [...outer.environments, ...listOf(entry.environment)];
  if (entry.collections) scope.collections = [...listOf(entry.collections).map(String), ...outer.collections];
  if (entry.module_defaults) scope.defaults = withDefaults(loader, scope, entry.module_defaults, at('module_defaults'));
  if (entry.vars) scope.vars = [...outer.vars, ...(await loader.attempt(at('vars'), () => variableMaps(entry.vars)))];
  if (entry.tags !== undefined) {
    const read = async (): Promise<string[]> =>
      toList((await loader.expandEarly(entry.tags, scope)) ?? [])
        .flat()
        .map(toText);
    scope.tags = [...new Set([...outer.tags, ...(await loader.attempt(at('tags'), read))])];
  }
  return scope;
}
