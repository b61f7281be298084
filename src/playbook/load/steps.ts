import { dirname, resolve } from 'node:path';
import { InputError, type Location } from '../../base/errors.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { blockOf, listOf, type Scope, type Step } from '../model.ts';
import { expandHome, firstOf } from '../search.ts';
import { keywordProblems } from './check.ts';
import { BLOCK } from './keywords.ts';
import type { Loader } from './loader.ts';
// biome-ignore lint/suspicious/noImportCycles: A task can import a role, and a role has files of tasks.
import { loadRole } from './roles.ts';
import { inherit } from './scope.ts';
import { loadTask } from './task.ts';

const ONLY_WHEN_RUN = /^(loop|with_.*|until|retries|async|outputs)$/;

async function loadBlock(loader: Loader, entry: Fields, outer: Scope, location: Location): Promise<Step[]> {
  loader.report(keywordProblems(entry, BLOCK, location));
  const scope = await inherit(loader, outer, entry, location);
  const part = (key: string, within: Scope): Promise<Step[]> =>
    loadSteps(loader, entry[key], within, locate(entry, key) ?? location);
  const block = await part('block', { ...scope, rescued: scope.rescued || listOf(entry.rescue).length > 0 });
  return [blockOf(block, { rescue: await part('rescue', scope), always: await part('always', scope) })];
}

async function loadEntry(loader: Loader, entry: unknown, scope: Scope, location: Location): Promise<Step[]> {
  if (!isMap(entry)) throw new InputError('a task must be a map, with a module as one of its keys.');
  if (['block', 'rescue', 'always'].some((key) => Object.hasOwn(entry, key)))
    return loadBlock(loader, entry, scope, location);
  const step = await loadTask(loader, entry, scope, location);
  const imports = step.call?.action.imports;
  if (!imports) return [step];
  const refused = Object.keys(entry).find((key) => ONLY_WHEN_RUN.test(key));
  if (refused)
    throw new InputError(`an import cannot have "${refused}". Use ${step.actionName.replace('import', 'include')}.`);
  if (step.problems.length) return [];
  const layers = (await loader.expandEarly(step.call?.layers, step.scope)) as Fields[];
  const imported = imports(Object.assign({}, ...layers), entry);
  if ('role' in imported) return loadRole(loader, imported.role, step.scope, location);
  return [blockOf(await loadTaskFile(loader, findTaskFile(loader, imported.file, step.scope), step.scope))];
}

/** A list of tasks and blocks, with its imports read in. */
export async function loadSteps(loader: Loader, list: unknown, scope: Scope, location: Location): Promise<Step[]> {
  if (!Array.isArray(list ?? []))
    loader.report([{ location, message: 'must be a list of tasks. Begin each with a dash.' }]);
  const steps: Step[][] = [];
  for (const [index, entry] of Array.isArray(list) ? list.entries() : []) {
    const here = locate(list, index) ?? location;
    if (entry !== null) steps.push(await loader.attempt(here, () => loadEntry(loader, entry, scope, here)));
  }
  return steps.flat();
}

export function loadTaskFile(loader: Loader, file: string, scope: Scope): Promise<Step[]> {
  return loadSteps(loader, loader.read(file), loader.enter(scope, file), { file });
}

/** A file of tasks is sought beside those that led to it, then in the role and beside the playbook. */
export function findTaskFile(loader: Loader, name: string, { files, roles, play, inHandler }: Scope): string {
  const role = roles.at(-1)?.path;
  const ofRole = role ? [resolve(role, inHandler ? 'handlers' : 'tasks'), resolve(role, 'tasks'), role] : [];
  const [own = '', ...earlier] = files.map(dirname).reverse();
  const folders = [own, ...ofRole, ...earlier, play.directory, resolve(play.directory, 'tasks')];
  const path = expandHome(name.trim(), loader.options.runner.options.env);
  return firstOf(
    folders.map((folder) => resolve(folder, path)),
    name,
  );
}
