import { formatProblem, type Location, type Problem } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, isMap, own } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { checkOutputs } from '../../core/index.ts';
import { LATER, type Params } from '../../params/index.ts';
import { isTemplate } from '../../template/index.ts';
import { lookupProblem } from '../lookups/index.ts';
import type { Scope, TaskStep } from '../model.ts';
import { isOfHub, isOfOtherCollection } from '../names.ts';
import { isSelected } from '../tags.ts';
import { nameProblems } from '../variables.ts';
import { callOf, splitAction } from './call.ts';
import { checkCall, keywordProblems, knownNow, templateProblems } from './check.ts';
import { HANDLER, OF_INCLUDES, TASK } from './keywords.ts';
import { type Loader, problemsIn } from './loader.ts';
import { inherit } from './scope.ts';

export function unknownModule(loader: Loader, name: string, { collections }: Scope): string {
  if (isOfHub(name, collections))
    return `"${name}" is a module for the automation hub, which towerkit does not manage.`;
  const retired = /^(ansible\.builtin\.)?include$/.test(name) && ' Use include_tasks or import_tasks.';
  return `unknown or unsupported module "${name}".${retired || loader.suggestAction(name)}`;
}

/** The key that names the task's action: one that is known, or else the one that looks least like a keyword. */
function actionKey(loader: Loader, { entry, scope }: TaskStep, keywords: Params): string | undefined {
  const keys = Object.keys(entry).filter((key) => !own(keywords, key) && !key.startsWith('with_'));
  return (
    ['action', 'local_action'].find((key) => Object.hasOwn(entry, key)) ??
    keys.find((key) => loader.action(key, scope)) ??
    keys.find((key) => loader.suggestAction(key) || !didYouMean(key, Object.keys(keywords))) ??
    keys.find((key) => isMap(entry[key]))
  );
}

function readAction(loader: Loader, step: TaskStep, key: string, location: Location): Problem[] {
  const written = step.entry[key];
  [step.actionName, step.inline] = /^(local_)?action$/.test(key) ? splitAction(written) : [key, [written]];
  const action = loader.action(step.actionName, step.scope);
  if (!action) {
    const unknown = isTemplate(step.actionName)
      ? []
      : [{ location, message: unknownModule(loader, step.actionName, step.scope) }];
    return [...unknown, ...templateProblems(written, location)];
  }
  step.call = callOf(action, step);
  const { problems, args } = checkCall(step.call, location);
  if (action.module && isSelected(step.scope, loader.options)) loader.options.runner.expect(action.module, args);
  return problems;
}

function readLoop(step: TaskStep, keys: string[], at: (key: string) => Location): Problem[] {
  const [key, second] = [...keys, ...(step.entry.loop === undefined ? [] : ['loop'])];
  if (key === undefined) return [];
  const lookup = key === 'loop' ? undefined : key.slice('with_'.length);
  step.loop = { lookup, terms: step.entry[key] };
  const message = second ? `a task cannot have both ${key} and ${second}.` : lookup && lookupProblem(lookup);
  return [...(message ? [{ message, location: at(key) }] : []), ...templateProblems(step.loop.terms, at(key))];
}

/** Why a key does not belong on this task, where there is more to say than that it is unknown. */
function misplaced(
  loader: Loader,
  { call, actionName, scope }: TaskStep,
  key: string,
  isKeyword: boolean,
): string | undefined {
  if (isKeyword) {
    const refused = call?.action.includes && !OF_INCLUDES.has(key);
    return refused ? `"${key}" cannot be set on ${actionName}. Put it under its "apply" option.` : undefined;
  }
  if (call?.action.spellings.has(key))
    return `unknown keyword "${key}". To make it an option, indent it under ${actionName}.`;
  return loader.action(key, scope) && `a task has one module, and this one has ${actionName} and ${key}.`;
}

export function mayBeIgnored({ settings, rescued }: Scope): boolean {
  const ignoring = knownNow(settings.ignore_errors);
  return rescued || ignoring === LATER || /^(true|yes|on|1)$/i.test(String(ignoring));
}

/** True for a task of another collection that a condition or the tags may leave out, so that the rest can run. */
function mayBeLeftOut(loader: Loader, { call, actionName, scope }: TaskStep): boolean {
  if (call || !isOfOtherCollection(actionName, scope.collections) || loader.suggestAction(actionName)) return false;
  return scope.conditions.length > 0 || !isSelected(scope, loader.options);
}

/** Reads one task, and reports its mistakes. */
export async function loadTask(loader: Loader, entry: Fields, outer: Scope, location: Location): Promise<TaskStep> {
  const scope = await inherit(loader, outer, entry, location);
  const step: TaskStep = {
    kind: 'task',
    entry,
    scope,
    outer,
    location,
    actionName: '',
    inline: [],
    call: undefined,
    problems: [],
  };
  const at = (...path: (string | number)[]): Location => locate(entry, ...path) ?? location;
  const keywords = outer.inHandler ? HANDLER : TASK;
  const key = actionKey(loader, step, keywords);
  const loops = Object.keys(entry).filter((name) => name.startsWith('with_'));
  const handled = [...loops, 'loop', key ?? ''];
  try {
    append(
      step.problems,
      key ? readAction(loader, step, key, at(key)) : [{ location, message: 'this task names no module.' }],
    );
  } catch (error) {
    append(step.problems, problemsIn(error, at(key ?? '')));
  }
  append(step.problems, readLoop(step, loops, at));
  for (const name of Object.keys(entry)) {
    const message = handled.includes(name) ? undefined : misplaced(loader, step, name, Object.hasOwn(keywords, name));
    if (message) step.problems.push({ location: at(name), message });
    if (message) handled.push(name);
  }
  append(step.problems, keywordProblems(entry, keywords, location, handled));
  if (typeof entry.register === 'string') append(step.problems, nameProblems([entry.register], at('register')));
  if (entry.outputs !== undefined && step.call) {
    const wrong = checkOutputs(entry.outputs, step.call.action.module);
    append(
      step.problems,
      wrong.map((problem) => ({ ...problem, location: at(...(problem.path ?? [])) })),
    );
    if (isMap(entry.outputs)) append(step.problems, nameProblems(Object.keys(entry.outputs), at('outputs')));
  }
  const tolerated = mayBeIgnored(scope) || mayBeLeftOut(loader, step);
  if (!tolerated || step.call?.action.imports) loader.report(step.problems);
  else for (const problem of step.problems) loader.warn(`${formatProblem(problem)} The task will fail if it runs.`);
  return step;
}
