import { basename, join } from 'node:path';
import { InputError, type Location } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isMap, toJson } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { toBoolean, toText } from '../../params/index.ts';
import type { Action } from '../actions/action.ts';
import { validateArguments } from '../actions/role-arguments.ts';
import type { RoleUse } from '../inclusion.ts';
import { blockOf, listOf, type Role, type Scope, type Step, type TaskStep, tasksOf } from '../model.ts';
import { variableFiles, yamlFile } from '../search.ts';
import { keywordProblems, templateProblems } from './check.ts';
import { ROLE } from './keywords.ts';
import type { Loader } from './loader.ts';
import { findRole } from './role-search.ts';
import { inherit } from './scope.ts';
// biome-ignore lint/suspicious/noImportCycles: A role has files of tasks, and a task can import a role.
import { loadTaskFile } from './steps.ts';

/** Builds a task that the runner adds by itself, such as the one that gathers facts. */
export function impliedTask(name: string, action: Action, options: Fields, scope: Scope, location: Location): TaskStep {
  const call = { action, layers: [options] };
  return {
    kind: 'task',
    entry: { name },
    scope,
    outer: scope,
    location,
    actionName: name,
    inline: [],
    call,
    problems: [],
  };
}

function filesOf(path: string, part: 'tasks' | 'vars' | 'defaults' | 'handlers', use: RoleUse): string[] {
  const from = use[`${part}_from`];
  const stem = join(path, part, from || 'main');
  const files = part === 'vars' || part === 'defaults' ? variableFiles(stem) : [yamlFile(stem) ?? []].flat();
  if (from && !files.length) throw new InputError(`the role "${use.name}" has no ${part}/${from}.`);
  return files;
}

function readMeta(loader: Loader, path: string, name: string): unknown {
  const file = yamlFile(join(path, 'meta', name));
  return file && loader.read(file);
}

/** A role's dependencies and tasks. Its handlers, and its variables if they are public, go to the play. */
export async function loadRole(loader: Loader, use: RoleUse, outer: Scope, location: Location): Promise<Step[]> {
  const path = findRole(loader, use.name, outer);
  const role: Role = { name: basename(use.name), defaults: [], vars: [] };
  const within = { ...outer, roles: [...outer.roles, role] };
  if (typeof path !== 'string') {
    role.defaults = path.defaults ? [path.defaults] : [];
    if (use.public && path.defaults) outer.play.roles.push(role);
    return [impliedTask(use.tasks_from || 'main', path, {}, within, location)];
  }
  role.path = path;
  const meta = readMeta(loader, path, 'main');
  const [defaults = [], vars = []] = (['defaults', 'vars'] as const).map((part) =>
    filesOf(path, part, use).flatMap((file) => loader.readVariables(file)),
  );
  loader.report([...defaults, ...vars].flatMap((map) => templateProblems(map)));
  Object.assign(role, { defaults, vars });
  const scope = await inherit(loader, within, { collections: dig(meta, 'collections') }, location);
  const needed = listOf(dig(meta, 'dependencies'));
  const metaScope = needed.length ? loader.enter(scope, join(path, 'meta', 'main.yml')) : scope;
  const dependencies = await loadRoleList(loader, dig(meta, 'dependencies'), metaScope, location, use.public);
  // A role sees what its dependencies define, below its own.
  const below = [...new Set(tasksOf(dependencies).flatMap((task) => task.scope.roles.slice(scope.roles.length)))];
  role.defaults = [...below.flatMap((other) => other.defaults), ...defaults];
  role.vars = [...below.flatMap((other) => other.vars), ...vars];
  const { play } = outer;
  if (use.public && !play.roles.some((other) => other.path === path && toJson(other) === toJson(role)))
    play.roles.push(role);
  for (const file of filesOf(path, 'handlers', use)) {
    if (play.handlers.some((handler) => handler.scope.files.includes(file))) continue;
    const apart = { ...scope, conditions: [], rescued: false, inHandler: true };
    append(play.handlers, tasksOf(await loadTaskFile(loader, file, apart)));
  }
  const entry = (use.tasks_from || 'main').replace(/\.ya?ml$/, '');
  const spec = dig(readMeta(loader, path, 'argument_specs') ?? meta, 'argument_specs', entry, 'options');
  const title = `Validating arguments against arg spec '${entry}'`;
  const validation =
    isMap(spec) && use.rolespec_validate !== false
      ? [impliedTask(title, validateArguments(spec), {}, scope, location)]
      : [];
  const [file] = filesOf(path, 'tasks', use);
  const tasks = file ? await loadTaskFile(loader, file, scope) : [];
  const repeats = use.allow_duplicates ?? toBoolean(dig(meta, 'allow_duplicates') ?? false);
  return [
    ...dependencies,
    blockOf([...validation, ...tasks], { role: { key: toJson([file, use.identity ?? {}]), repeats } }),
  ];
}

async function loadRoleEntry(
  loader: Loader,
  written: unknown,
  outer: Scope,
  location: Location,
  isPublic?: boolean,
): Promise<Step[]> {
  const entry = isMap(written) ? written : { role: written };
  const params = filterValues(entry, (_, key) => !Object.hasOwn(ROLE, key));
  loader.report([
    ...keywordProblems(entry, ROLE, location, Object.keys(params)),
    ...templateProblems(params, location),
  ]);
  const scope = await inherit(loader, { ...outer, params: [...outer.params, [params, 'source']] }, entry, location);
  const name = await loader.expandEarly(entry.role ?? entry.name, scope);
  if (!name) throw new InputError('this entry names no role.');
  const identity = filterValues(entry, (_, key) => key !== 'role' && key !== 'name');
  return loadRole(loader, { name: toText(name), public: isPublic, identity }, scope, location);
}

/** A play's `roles`, or a role's `dependencies`. */
export async function loadRoleList(
  loader: Loader,
  list: unknown,
  scope: Scope,
  location: Location,
  isPublic?: boolean,
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [index, entry] of listOf(list).entries()) {
    const here = locate(list, index) ?? location;
    steps.push(blockOf(await loader.attempt(here, () => loadRoleEntry(loader, entry, scope, here, isPublic))));
  }
  return steps;
}
