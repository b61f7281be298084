import { dirname } from 'node:path';
import { InputError, type Location, TowerError } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { checkOptions, toText } from '../../params/index.ts';
import { UndefinedError } from '../../template/index.ts';
import { listOf, type Play, type Scope, type Step, tasksOf } from '../model.ts';
import { firstOf, placesOf } from '../search.ts';
import { variableMaps } from '../variables.ts';
import { keywordProblems, knownNow, templateProblems } from './check.ts';
import { APPLY, PLAY, PROMPT } from './keywords.ts';
import type { Loader } from './loader.ts';
import { builtInPlays, findPlaybook } from './playbook-search.ts';
import { loadRoleList } from './roles.ts';
import { emptyScope, inherit } from './scope.ts';
import { loadSteps } from './steps.ts';

const IMPORT = /^(ansible\.(builtin|legacy)\.)?import_playbook$/;
const OF_PLAYS = /^(hosts|(pre_|post_)?tasks|roles|gather_facts|vars_files)$/;

/** One entry of `vars_files`, expanded: a name, or several of which the first that exists counts. */
export function readVarsFile(loader: Loader, names: unknown, scope: Scope): Fields[] {
  const { env } = loader.options.runner.options;
  const places = listOf(names).flatMap((name) => placesOf(toText(name), 'vars', scope, env));
  return loader.readVariables(firstOf(places, listOf(names).join('" or "')));
}

function newPlay(entry: Fields, location: Location, file: string): Play {
  const lists = { vars: [], earlyVars: [], roles: [], handlers: [], sections: [], tags: [] };
  return { ...lists, entry, location, directory: dirname(file), bare: false };
}

async function readEarlyVars(loader: Loader, scope: Scope, isFirst: boolean): Promise<void> {
  const { entry, earlyVars, location } = scope.play;
  for (const [index, names] of listOf(entry.vars_files).entries()) {
    const read = async (): Promise<Fields[]> => {
      try {
        return readVarsFile(loader, await loader.expandEarly(names, scope), scope);
      } catch (error) {
        // The name may depend on the host, and an earlier play may yet write the file.
        const certain =
          error instanceof InputError ||
          (isFirst && [knownNow(names)].flat().every((name) => typeof name === 'string'));
        if (error instanceof UndefinedError || (error instanceof TowerError && !certain)) return [];
        throw error;
      }
    };
    const maps = await loader.attempt(locate(entry, 'vars_files', index) ?? location, read);
    loader.report(maps.flatMap((map) => templateProblems(map)));
    append(earlyVars, maps);
  }
}

async function loadPlay(loader: Loader, play: Play, importer: Scope, isFirst: boolean): Promise<Scope[]> {
  const { entry, location } = play;
  const at = (key: string): Location => locate(entry, key) ?? location;
  loader.report(keywordProblems(entry, PLAY, location));
  if (!listOf(entry.hosts).length)
    loader.report([{ location, message: 'a play needs "hosts", such as "hosts: localhost".' }]);
  for (const prompt of listOf(entry.vars_prompt)) {
    const { problems } = checkOptions(PROMPT, isMap(prompt) ? (knownNow(prompt) as Fields) : {});
    loader.report(
      problems.map((problem) => ({
        ...problem,
        location: locate(prompt, ...(problem.path ?? [])) ?? at('vars_prompt'),
      })),
    );
  }
  play.vars = [...(await loader.attempt(at('vars'), () => variableMaps(entry.vars))), ...importer.vars];
  const outer = { ...importer, play, vars: [] };
  await readEarlyVars(loader, outer, isFirst);
  const scope = await inherit(loader, outer, { ...entry, vars: undefined }, location);
  const section = (key: string, within = scope): Promise<Step[]> => loadSteps(loader, entry[key], within, at(key));
  const roles = await loadRoleList(loader, entry.roles, scope, at('roles'), true);
  play.tags = scope.tags;
  play.sections = [await section('pre_tasks'), [...roles, ...(await section('tasks'))], await section('post_tasks')];
  append(play.handlers, tasksOf(await section('handlers', { ...scope, conditions: [], inHandler: true })));
  return [scope];
}

async function importPlays(
  loader: Loader,
  entry: Fields,
  key: string,
  outer: Scope,
  isFirst: boolean,
): Promise<Scope[]> {
  const { location, directory } = outer.play;
  loader.report(keywordProblems(entry, APPLY, location, [key]));
  const scope = await inherit(loader, outer, entry, location);
  const name = toText(await loader.expandEarly(entry[key], scope)).trim();
  const path = findPlaybook(name, directory, loader.config);
  const file = builtInPlays(path) ? path : firstOf([path], name);
  return loadPlays(loader, file, isFirst, loader.enter(scope, file));
}

/** The plays of a file and its imports, each as the scope that its tasks start from. A list of tasks is one play for localhost. */
export async function loadPlays(loader: Loader, file: string, isFirst: boolean, importer?: Scope): Promise<Scope[]> {
  const list = builtInPlays(file) ?? loader.read(file);
  if (!Array.isArray(list) || !list.length) {
    const hint = isFirst && isMap(list) ? ' For a variable file, use towerkit plan or apply.' : '';
    throw new InputError(
      `${list ? 'must be' : 'is empty. It must be'} a list of plays or of tasks, each beginning with a dash.${hint}`,
      { file },
    );
  }
  const scopeOf = (play: Play): Scope => (importer ? { ...importer, play } : emptyScope(play, [file]));
  if (!list.some((entry) => isMap(entry) && Object.keys(entry).some((key) => OF_PLAYS.test(key) || IMPORT.test(key)))) {
    const play = { ...newPlay({ hosts: 'localhost', tasks: list }, { file }, file), bare: true };
    return loadPlay(loader, play, scopeOf(play), isFirst);
  }
  const plays: Scope[] = [];
  for (const [index, entry] of list.entries()) {
    const location = locate(list, index) ?? { file };
    const load = (): Promise<Scope[]> => {
      if (!isMap(entry)) throw new InputError('a play must be a map, with "hosts" as one of its keys.');
      const play = newPlay(entry, location, file);
      const key = Object.keys(entry).find((name) => IMPORT.test(name));
      const first = isFirst && !plays.length;
      return key ? importPlays(loader, entry, key, scopeOf(play), first) : loadPlay(loader, play, scopeOf(play), first);
    };
    append(plays, await loader.attempt(location, load));
  }
  return plays;
}
