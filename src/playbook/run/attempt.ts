import { InputError, InterruptedError, TaskError } from '../../base/errors.ts';
import { type Fields, filterValues, isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { toMap, toText } from '../../params/index.ts';
import { condition, expand, OMIT, Variables } from '../../template/index.ts';
import type { ActionContext } from '../actions/context.ts';
import { callOf, NOT_OPTIONS } from '../load/call.ts';
import { overlay } from '../load/check.ts';
import { unknownModule } from '../load/task.ts';
import { type Call, listOf, type TaskStep } from '../model.ts';
import { include } from './include.ts';
import { failure, type Outcome, skippedBy } from './outcome.ts';
import type { Pass } from './pass.ts';
import { requireLocal, setting, titleOf } from './settings.ts';
import { sleep, withinTime } from './time.ts';

/** Gives a skipped result for the first `when` that does not hold, or undefined if all of them do. */
export async function unmetCondition({ scope }: TaskStep, variables: Variables): Promise<Outcome | undefined> {
  for (const { when, location } of scope.conditions) {
    for (const [index, one] of listOf(when).entries())
      if (!(await condition(one, variables, locate(when, index) ?? location))) return skippedBy(one);
  }
  return undefined;
}

async function callFor({ step, variables, run }: Pass): Promise<Call> {
  if (step.call) return step.call;
  const name = toText(await expand(step.actionName, variables));
  const action = run.loader.action(name, step.scope);
  if (!action) throw new InputError(unknownModule(run.loader, name, step.scope));
  return callOf(action, step);
}

function optionsIn(given: unknown): Fields {
  try {
    return toMap(given);
  } catch (error) {
    throw error instanceof InputError ? new InputError(NOT_OPTIONS) : error;
  }
}

async function argsOf(call: Call, variables: Variables): Promise<Fields> {
  const { expressions = [], verbatim = [], namesVariables } = call.action;
  const isKept = (key: string): boolean => expressions.includes(key) || verbatim.includes(key);
  let args: Fields = {};
  for (const layer of call.layers) {
    if (!isMap(layer)) {
      const given = await expand(layer, variables);
      const map = given === OMIT ? {} : optionsIn(given ?? {});
      // Text from a template may come from the server, so it must never be evaluated as a condition.
      const smuggled = Object.keys(map).find(isKept);
      if (smuggled) throw new InputError(`"${smuggled}" must be written in the task, not given by a variable.`);
      args = overlay(call, args, map);
      continue;
    }
    const kept = filterValues(layer, (_, key) => isKept(key));
    const rest = Object.keys(kept).length ? filterValues(layer, (_, key) => !isKept(key)) : layer;
    const entries = Object.entries((await expand(rest, variables)) as Fields);
    for (const entry of namesVariables ? entries : []) entry[0] = toText(await expand(entry[0], variables));
    // An option that is omitted here still hides its default.
    args = overlay(call, args, { ...Object.fromEntries(entries), ...kept }, Object.keys(layer));
  }
  return args;
}

/** Runs the action once, within `timeout` or `async`. */
async function perform({ action }: Call, args: Fields, context: Pass & ActionContext): Promise<Outcome> {
  const { step, run, variables } = context;
  const once = async (more: Partial<ActionContext>): Promise<Outcome> => {
    try {
      const result = await action.run(args, { ...context, ...more });
      return {
        result: { changed: false, failed: false, ...result },
        shown: result.skipped ? undefined : action.shows?.(args),
      };
    } catch (error) {
      return failure(error, step);
    } finally {
      if (action.disturbs) run.runner.invalidate();
      if (action.local) run.loader.forgetFiles();
    }
  };
  const [allowed, timeout] = [await setting(step, 'async', variables), await setting(step, 'timeout', variables)];
  const seconds = allowed || timeout;
  if (!seconds) return once({});
  const overdue = (): Error =>
    new TaskError(
      allowed
        ? `async task did not complete within the requested time - ${allowed}s`
        : `The task did not end within its timeout of ${timeout} seconds.`,
    );
  const limited = (detach?: ActionContext['detach']): Promise<Outcome> =>
    withinTime(seconds, run.signal, overdue, (signal) => once({ signal, detach }));
  if (!allowed) return limited();
  if ((await setting(step, 'poll', variables)) === 0 && !context.check)
    return {
      result: { failed: false, ...(await run.background.start(async (detach) => (await limited(detach)).result)) },
    };
  const outcome = await limited();
  return {
    ...outcome,
    result: { ...outcome.result, ansible_job_id: run.background.nextId(), started: 1, finished: 1 },
  };
}

/** Applies `changed_when` and `failed_when`, and tells whether `until` holds. */
async function judge(result: Fields, { entry }: TaskStep, variables: Variables): Promise<boolean> {
  const holds = (key: string): Promise<boolean> => {
    const facts = variables.withData({ ...(result.ansible_facts as Fields), ...(result.outputs as Fields) });
    const seen = typeof entry.register === 'string' ? facts.withData({ [entry.register]: { ...result } }) : facts;
    return condition(entry[key], seen, locate(entry, key));
  };
  const has = (key: string): boolean => listOf(entry[key]).length > 0;
  if (result.skipped) return true;
  if (has('changed_when')) result.changed = await holds('changed_when');
  if (has('failed_when')) {
    result.failed = await holds('failed_when');
    result.failed_when_result = result.failed;
  }
  return has('until') ? holds('until') : !result.failed;
}

async function repeat(pass: Pass, call: Call, args: Fields): Promise<Outcome> {
  const { run, play, step, host, variables } = pass;
  const { options, signal } = run;
  const context: Pass & ActionContext = {
    ...pass,
    signal,
    observer: (await setting(step, 'no_log', variables)) ? undefined : options.observer,
    env: await play.variables.environment(step.scope, variables),
    check: (await setting(step, 'check_mode', variables)) ?? options.check ?? false,
    diff: (await setting(step, 'diff', variables)) ?? options.diff ?? false,
    include: (inclusion, apply) => include(inclusion, apply, pass),
  };
  const retries = Math.max((await setting(step, 'retries', variables)) ?? (step.entry.until === undefined ? 0 : 3), 0);
  for (let attempt = 1; ; attempt++) {
    const outcome = await perform(call, args, context);
    const { result, error } = outcome;
    if (error instanceof InterruptedError) return outcome;
    if (retries) result.attempts = attempt;
    try {
      if ((await judge(result, step, variables)) || !retries) return outcome;
    } catch (thrown) {
      const broken = failure(thrown, step);
      // The task's own failure is the likelier reason why the condition could not be read.
      return error ? outcome : { ...broken, result: { ...result, failed: true, msg: broken.result.msg } };
    }
    if (attempt > retries) return { ...outcome, result: { ...result, attempts: retries, failed: true } };
    const title = await titleOf(step.entry.name ?? step.actionName, variables);
    run.report({
      type: 'note',
      message: `FAILED - RETRYING: [${host.name}]: ${title} (${retries - attempt + 1} retries left).`,
    });
    await sleep((await setting(step, 'delay', variables)) ?? 5, signal);
    run.runner.invalidate();
  }
}

/** Takes one pass from its `when` to its last attempt. */
export async function attempt(pass: Pass): Promise<Outcome> {
  const { step, host, variables, play, run } = pass;
  try {
    await run.breathe();
    const skip = await unmetCondition(step, variables);
    if (skip) return skip;
    if (step.problems.length) throw new InputError(step.problems);
    const call = await callFor(pass);
    if (call.action.local) await requireLocal(step, host, variables, play);
    const onRead = (name: string): void => void host.readForFacts.add(name);
    const watched = call.action.sets === 'assigned' && new Variables({ ...variables.host, onRead }, variables.top);
    return { ...(await repeat(pass, call, await argsOf(call, watched || variables))), action: call.action };
  } catch (error) {
    return failure(error, step);
  }
}
