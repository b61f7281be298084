import { InterruptedError, TaskError } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, isMap, toJson } from '../../base/values.ts';
import { condition, noteFact, type Variables } from '../../template/index.ts';
import { listOf, type TaskStep } from '../model.ts';
import type { ResultEvent } from '../options.ts';
import { attempt, unmetCondition } from './attempt.ts';
import type { Host } from './host.ts';
import { labelOf, loopOf, sumOf } from './loop.ts';
import { hasNoLog, underNoLog } from './no-log.ts';
import { failure, type Outcome, statusOf } from './outcome.ts';
import type { Pass, RunningPlay } from './pass.ts';
import { orElse, setting } from './settings.ts';
import { sleep } from './time.ts';

const CENSORED = "the output has been hidden due to the fact that 'no_log: true' was specified for this result";

export type FollowUps = Map<string, { work: (hosts: Host[]) => Promise<Host[]>; hosts: Host[] }>;

/** One task on one host. With `run_once`, its results go to several `targets`. */
export class TaskRun {
  readonly #variables: Variables;
  /** Some item had `no_log`. */
  #hidden = false;
  #ignored = false;

  constructor(
    private readonly step: TaskStep,
    private readonly host: Host,
    private readonly targets: readonly Host[],
    private readonly play: RunningPlay,
    private readonly followUps: FollowUps,
  ) {
    this.#variables = play.variables.of(step.scope, host);
  }

  /** Tells whether the host may go on. */
  async perform(): Promise<boolean> {
    const { step, host, play } = this;
    const pass = this.#pass({}, 0);
    const outcome = step.loop ? await this.#loop(step.loop, pass) : await this.#once(pass);
    const { result, error } = outcome;
    const interrupted = error instanceof InterruptedError;
    const status = statusOf(result);
    this.#ignored &&= !interrupted;
    this.#register(result);
    if (step.loop && isMap(step.entry.outputs) && status !== 'skipped') this.#gatherOutputs(step.entry.outputs, result);
    await this.#report(outcome, Array.isArray(result.results) && step.loop ? 'loop' : 'task', pass);
    const steers = step.call?.action.steers;
    if (status !== 'skipped') play.noteWork(host);
    if (status === 'skipped') return this.#count(steers && !step.call?.action.includes ? [] : ['skipped']);
    const changed = result.changed ? (['changed'] as const) : [];
    if (status !== 'failed') return this.#count(steers ? [] : ['ok', ...changed]);
    if (this.#ignored) return this.#count(['ok', 'ignored', ...changed]);
    this.#count([step.scope.rescued && !interrupted ? 'rescued' : 'failed']);
    if (interrupted) throw error;
    const ansible_failed_task = {
      name: step.entry.name ?? '',
      action: step.actionName,
      args: step.call?.layers.at(-1) ?? {},
    };
    for (const target of this.targets) {
      if (step.scope.rescued) Object.assign(target.assigned, { ansible_failed_task, ansible_failed_result: result });
      else target.error ??= error ?? new TaskError('A task failed.');
    }
    return false;
  }

  #count(outcomes: readonly ('ok' | 'changed' | 'failed' | 'skipped' | 'rescued' | 'ignored')[]): true {
    this.play.run.count(this.host, ...outcomes);
    return true;
  }

  #pass(loopVars: Fields, index: number): Pass {
    const { step, host, play, targets, followUps } = this;
    const follow: Pass['follow'] = (what, work) => {
      const key = toJson([index, what, play.batch.length > 1 && loopVars]);
      const followUp = followUps.get(key) ?? { work, hosts: [] };
      append(followUp.hosts, step.call?.action.includes ? [host] : targets);
      followUps.set(key, followUp);
    };
    return { run: play.run, play, step, host, loopVars, follow, variables: this.#variables.withData(loopVars) };
  }

  /** Runs one pass, and keeps its facts and notifications. */
  async #once(pass: Pass): Promise<Outcome> {
    const outcome = await underNoLog(pass, () => attempt(pass));
    try {
      if (!outcome.result.failed && !outcome.result.skipped) await this.#keep(outcome, pass.variables);
      return outcome;
    } catch (error) {
      const broken = failure(error, this.step);
      return { ...broken, result: { ...outcome.result, failed: true, msg: broken.result.msg } };
    } finally {
      this.#ignored = (await orElse(setting(this.step, 'ignore_errors', pass.variables), false)) ?? false;
    }
  }

  async #keep({ result, action }: Outcome, variables: Variables): Promise<void> {
    const { step, targets, play } = this;
    const { ansible_facts: facts, outputs } = result;
    if (isMap(facts)) {
      const delegate =
        (await setting(step, 'delegate_facts', variables)) && (await setting(step, 'delegate_to', variables));
      for (const target of delegate ? [play.run.host(delegate)] : targets) {
        if (action?.sets) Object.assign(target[action.sets], facts);
        else target.learn(facts);
        for (const name of action?.sets === 'assigned' ? Object.keys(facts) : []) {
          const written = step.call?.layers.findLast((layer) => isMap(layer) && Object.hasOwn(layer, name));
          noteFact(target.assigned, name, dig(written, name));
        }
      }
    }
    if (step.entry.outputs && isMap(outputs)) this.#setOutputs(outputs);
    if (result.changed)
      for (const topic of listOf(await setting(step, 'notify', variables)))
        await play.handlers.notify(String(topic), targets);
  }

  #setOutputs(outputs: Fields): void {
    for (const map of [this.play.run.summary.outputs, ...this.targets.map(({ assigned }) => assigned)])
      Object.assign(map, outputs);
  }

  /** After a loop, each output is the list of what its items gave. */
  #gatherOutputs(names: Fields, { results }: Fields): void {
    const given = (listOf(results) as Fields[]).map(({ outputs }) => outputs).filter(isMap);
    this.#setOutputs(
      Object.fromEntries(Object.keys(names).map((name) => [name, given.map((outputs) => outputs[name])])),
    );
  }

  #register(result: Fields): void {
    const { register } = this.step.entry;
    if (typeof register === 'string') for (const { assigned } of this.targets) assigned[register] = result;
  }

  async #loop(written: NonNullable<TaskStep['loop']>, whole: Pass): Promise<Outcome> {
    const { step, variables, run } = whole;
    const outcomes: Outcome[] = [];
    try {
      const loop = await underNoLog(whole, () => loopOf(written, whole));
      for (const [index, loopVars] of loop.passes.entries()) {
        if (index && loop.pause) await sleep(loop.pause, run.signal).then(() => run.runner.invalidate());
        const pass = this.#pass(loopVars, index);
        const outcome = await this.#once(pass);
        outcomes.push(Object.assign(outcome, { result: { ...outcome.result, ...loopVars } }));
        this.#register(outcome.result);
        await this.#report(outcome, 'item', pass);
        if (outcome.error instanceof InterruptedError) break;
        if (loop.breakWhen !== undefined && (await condition(loop.breakWhen, pass.variables))) break;
      }
      return sumOf(outcomes);
    } catch (error) {
      this.#ignored = (await orElse(setting(step, 'ignore_errors', variables), false)) ?? false;
      // `when: list is defined` guards a loop over that list.
      return (!outcomes.length && (await orElse(unmetCondition(step, variables), undefined))) || failure(error, step);
    }
  }

  async #report(outcome: Outcome, part: ResultEvent['part'], pass: Pass): Promise<void> {
    const { step, host, play, variables } = pass;
    const { result, shown, location = step.location } = outcome;
    const status = statusOf(result);
    const hidden = part === 'loop' ? this.#hidden : await hasNoLog(pass);
    this.#hidden ||= hidden;
    if (step.call?.action.steers && status === 'ok') return;
    if (hidden) play.run.runner.secrets.add(step.entry.outputs && result.outputs);
    else if (!shown) for (const message of listOf(result.warnings)) play.run.loader.warn(String(message));
    play.run.report({
      ...{ type: 'result', host: host.name, status, part, location },
      ...(hidden
        ? { result: { censored: CENSORED, changed: result.changed }, label: null, shown: undefined }
        : { result, label: await labelOf(pass), shown }),
      diff: (await orElse(setting(step, 'diff', variables), false)) ?? play.run.options.diff ?? false,
      ignored: status === 'failed' && part !== 'item' && this.#ignored,
    });
  }
}
