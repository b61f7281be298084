import { InputError, type Location, type Problem } from '../base/errors.ts';
import { type Fields, isMap } from '../base/values.ts';
import type { Variables } from '../template/index.ts';
import type { PlaybookOptions } from './options.ts';

/** Variables, and whether the user wrote them (so that their templates are expanded) or they are data. */
export type Layer = readonly [values: Fields, kind: 'source' | 'data'];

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
    // There is no Python here, but a host's variables often name this one. It is where execution environments have theirs.
    ansible_playbook_python: '/usr/bin/python3',
    // Playbooks compare it with a minimum. This is the version whose language is accepted.
    ansible_version: { full: '2.16.3', string: '2.16.3', major: 2, minor: 16, revision: 3 },
  };
}
