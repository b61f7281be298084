import { dirname } from 'node:path';
import { InputError, type Location, type Problem } from '../base/errors.ts';
import { type Fields, isMap } from '../base/values.ts';
import type { Variables } from '../template/index.ts';
import type { Layer, Scope } from './model.ts';
import type { PlaybookOptions } from './options.ts';
import { searchPath } from './search.ts';

/** A map that is added to in place, so that a task's cost does not grow with those before it. */
export function growingMap<T = unknown>(): Record<string, T> {
  return Object.create(null);
}

export function sources(maps: readonly Fields[]): Layer[] {
  return maps.map((values) => [values, 'source']);
}

export function stack(variables: Variables, layers: readonly Layer[]): Variables {
  return layers.reduce(
    (below, [values, kind]) => (kind === 'source' ? below.withSource(values) : below.withData(values)),
    variables,
  );
}

/** `vars`, or a file of variables: a map, a list of maps, or nothing. */
export function variableMaps(value: unknown): Fields[] {
  const maps = [value ?? []].flat();
  if (!maps.every(isMap)) throw new InputError('must be a map of variables.');
  return maps;
}

export function nameProblems(names: readonly string[], location?: Location): Problem[] {
  const advice = 'Use letters, digits and underscores, and no digit first.';
  const wrong = names.filter((name) => !/^[A-Za-z_]\w*$/.test(name));
  return wrong.map((name) => ({ location, message: `"${name}" is not a variable name. ${advice}` }));
}

/** The variables that describe the run. */
export function runVariables({ check, diff, verbosity, tags, skipTags, limit }: PlaybookOptions): Fields {
  return {
    ansible_check_mode: check ?? false,
    ansible_diff_mode: diff ?? false,
    ansible_verbosity: verbosity ?? 0,
    ansible_run_tags: tags?.length ? tags : ['all'],
    ansible_skip_tags: skipTags ?? [],
    ansible_limit: limit,
    // Playbooks compare it with a minimum. This is the version whose language is accepted.
    ansible_version: { full: '2.16.3', string: '2.16.3', major: 2, minor: 16, revision: 3 },
  };
}

/** What a host adds to a task's variables, in the three places where it does. */
export interface HostLayers {
  inventory: readonly Layer[];
  /** Prompts and `vars_files`. */
  play: readonly Layer[];
  facts: readonly Layer[];
}

/** Ansible's order of precedence, lowest first. */
export function layersOf(scope: Scope, host: HostLayers, options: PlaybookOptions): Layer[] {
  const { play } = scope;
  const roles = [...play.roles, ...scope.roles];
  const role = scope.roles.at(-1);
  const names = play.roles.map(({ name }) => name);
  const place = {
    playbook_dir: play.directory,
    ansible_search_path: searchPath(scope),
    role_name: role?.name,
    ansible_role_name: role?.name,
    role_path: role && (role.path ?? dirname(scope.files.at(-1) as string)),
    role_names: names,
    ansible_role_names: names,
    ansible_play_role_names: names,
  };
  return [
    ...sources(roles.flatMap(({ defaults }) => defaults)),
    ...host.inventory,
    ...sources(play.vars),
    ...host.play,
    ...sources([...roles.flatMap(({ vars }) => vars), ...scope.vars]),
    ...host.facts,
    ...scope.params,
    [options.extraVars ?? {}, 'source'],
    [place, 'data'],
  ];
}
