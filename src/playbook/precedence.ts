import { dirname } from 'node:path';
import type { Scope } from './model.ts';
import type { PlaybookOptions } from './options.ts';
import { searchPath } from './search.ts';
import { type Layer, sources } from './variables.ts';

/** The variables that depend on the host. Each of the three groups has its own rank in the order of precedence. */
export interface HostLayers {
  inventory: readonly Layer[];
  /** These come from `vars_prompt` and `vars_files`. */
  play: readonly Layer[];
  facts: readonly Layer[];
}

/** Lists a task's variables in Ansible's order of precedence, lowest first. */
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
