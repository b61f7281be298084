import { InputError, TowerError } from '../base/errors.ts';
import { UNKNOWN, UnknownError } from '../base/unknown.ts';
import { type Fields, isMap, toJson } from '../base/values.ts';
import { isKnown } from '../params/index.ts';
import { expand, isTemplate } from '../template/index.ts';
import type { Action, ActionContext } from './actions/action.ts';
import { include_role } from './actions/includes.ts';
import { overlay } from './load/check.ts';
import { problemsIn } from './load/loader.ts';
import { findRole } from './load/role-search.ts';
import { type Call, listOf, type TaskStep, tasksOf } from './model.ts';
import type { Host } from './run/host.ts';
import type { PlayRun } from './run/play.ts';
import { isSelected } from './tags.ts';

/** The variables that only a run sets: facts, and those that describe the play. */
const OF_A_RUN = /^(ansible_|play_hosts$)/;

const keysOf = (value: unknown): string[] => (isMap(value) ? Object.keys(value) : []);

/** Follows one host through the plays without running anything, to know the variables that the configuration roles get. */
class Walk {
  /** A task may have set variables whose names cannot be known. */
  #blind = false;
  /** The current task has a condition or a loop, which may see to it that its variables are defined. */
  #guarded = false;

  constructor(private readonly host: Host) {
    host.facts.ansible_facts = UNKNOWN;
  }

  async through(play: PlayRun, matched: boolean): Promise<void> {
    const { loader, options } = play.run;
    const { entry, sections } = play.scope.play;
    const prompted = listOf(entry.vars_prompt).map((prompt) => (isMap(prompt) ? String(prompt.name) : ''));
    // Without its inventory, a play has none of the variables of its hosts.
    this.#blind ||= !matched;
    const steps = sections.flatMap(tasksOf);
    options.offline = {
      isUsed: (name) => steps.some((step) => toJson(step.entry).split(/\W+/).includes(name)),
      mayDefine: (name) => this.#blind || this.#guarded || loader.passedOver || OF_A_RUN.test(name),
    };
    this.#setUnknown(prompted);
    this.#guarded = false;
    await play.variables.readFiles(this.host).then(
      (complete) => (this.#blind ||= !complete),
      (error: unknown) => this.#loseSight(error),
    );
    for (const step of steps) {
      const { scope, call, entry, loop } = step;
      if (!call?.action.choosesByTags && !isSelected(scope, options)) continue;
      this.#guarded = scope.conditions.length > 0 || loop !== undefined;
      if (call) await this.#follow(step, call, play);
      else this.#blind = true;
      this.#setUnknown([...listOf(entry.register).map(String), ...keysOf(entry.outputs)]);
    }
    this.#blind ||= play.scope.play.handlers.some(({ call }) => call?.action.sets);
  }

  async #follow(step: TaskStep, call: Call, play: PlayRun): Promise<void> {
    const { run } = play;
    if (call.action.sets === 'assigned') {
      this.#blind ||= !call.layers.every(isMap);
      this.#setUnknown(call.layers.flatMap(keysOf));
      return;
    }
    if (!(call.action.sets || call.action.includes || call.action.configures)) return;
    let action: Action = call.action;
    try {
      const variables = play.variables.of(step.scope, this.host);
      const layers = (await expand(call.layers, variables)) as unknown[];
      if (!isKnown(layers) || !layers.every(isMap)) throw new UnknownError();
      let args = layers.reduce((below, layer) => overlay(call, below, layer), {});
      if (action === include_role) {
        const role = findRole(run.loader, String(args.name ?? args.role), step.scope);
        if (typeof role !== 'string') [action, args] = [role, {}];
      }
      if (action.includes || (action.sets && this.#guarded)) throw new UnknownError();
      // The actions that are left only read files, and use no more of their context than this.
      const context = { run, step, variables, env: {}, check: true } as Partial<ActionContext> as ActionContext;
      Object.assign(this.host.included, (await action.run(args, context)).ansible_facts as Fields);
    } catch (error) {
      if (action.configures || isMistakeInFile(error, step)) run.loader.report(problemsIn(error, step.location));
      if (!action.configures) this.#loseSight(error);
    }
  }

  /** A file that is not there may yet be written by an earlier task. */
  #loseSight(error: unknown): void {
    if (!(error instanceof TowerError)) throw error;
    this.#blind = true;
  }

  #setUnknown(names: readonly string[]): void {
    this.#blind ||= names.some(isTemplate);
    for (const name of names) this.host.assigned[name] = UNKNOWN;
  }
}

/** True for what is wrong inside a file that a task has read, such as its YAML. */
function isMistakeInFile(error: unknown, { location }: TaskStep): boolean {
  const problems = error instanceof InputError && !(error instanceof UnknownError) ? error.problems : [];
  return problems.some((problem) => problem.location?.line && problem.location.file !== location.file);
}

/** Reports the mistakes in the lists that the configuration roles would be given. The plays cannot be run afterwards. */
export async function checkLists(plays: readonly PlayRun[]): Promise<void> {
  const calls = plays.flatMap(({ scope }) => scope.play.sections.flatMap(tasksOf)).map(({ call }) => call?.action);
  if (!calls.some((action) => action?.configures || action === include_role)) return;
  const walks = new Map<Host, Walk>();
  for (const play of plays) {
    play.run.options.offline = { mayDefine: () => true };
    const matched = await play
      .hosts()
      .catch((error: unknown) => (error instanceof TowerError ? [] : Promise.reject(error)));
    for (const host of matched.length ? matched : [play.run.host('localhost')]) {
      const walk = walks.get(host) ?? new Walk(host);
      walks.set(host, walk);
      await walk.through(play, matched.length > 0);
    }
  }
}
