import { nextTick } from 'node:process';
import { InterruptedError, type Location, TowerError } from '../base/errors.ts';
import { type Fields, filterValues, isEmpty } from '../base/values.ts';
import type { Catalog } from '../catalog/index.ts';
import { type Change, type Step, stepsOf } from '../diff/index.ts';
import { spellingsOf } from '../params/index.ts';
import { canWait } from './dependencies.ts';
import type { Module } from './module.ts';
import { type Staged, stagesOf } from './stages.ts';
import type { Result } from './task.ts';

/** One task among many whose order is not given. */
export interface Entry extends Staged {
  module: Module;
  location?: Location | undefined;
}

/** Something that a task was asked to compare and could not. */
export interface Unchecked {
  /** What it is, as words that can be counted: `running job`, `reference`, `list to prune`. */
  what: string;
  msg: string;
}

export interface Outcome<E extends Entry = Entry> {
  entry: E;
  /** A `skipped` entry was not run to its end, because of `blocker` or else because the whole run stopped. */
  status: 'ok' | 'changed' | 'failed' | 'skipped';
  /** The changes of both passes, including those that were made before a failure. */
  changes: Change[];
  warnings: string[];
  unchecked: Unchecked[];
  id?: number | undefined;
  error?: Error;
  /** The failed entry that it depends on. */
  blocker?: E;
}

/** Runs an entry's module with these options, which in a cycle are not quite the entry's own. */
export type RunEntry<E extends Entry> = (entry: E, args: Fields) => Promise<Result>;

export interface EntryOptions<E extends Entry> {
  /** Run an entry even if it has a `blocker`, to learn of all mistakes at once. */
  keepGoing?: boolean | undefined;
  /** Is told of each entry as it ends. */
  onOutcome?: ((outcome: Outcome<E>) => void) | undefined;
  /** Whether nothing more should start after this error. An interrupt always has that effect. */
  isFatal?: ((error: Error) => boolean) | undefined;
}

/** Enough to fill bulk requests and keep the connection busy, and few enough to bound the memory. */
const MAX_RUNNING = 1000;

/** Most steps of a plan need no request. A few at a time, they end before the garbage collector has to copy them. */
const STARTED_TOGETHER = 20;

/** The options of each run in a step. In a cycle, the first pass only makes sure that the object exists. */
function runsOf({ pass, deferred }: Step, { entry, changes }: Outcome): Fields[] {
  const { module, args } = entry;
  if (pass === 'only') return [args];
  if (pass === 'second') {
    const fresh = { state: 'present', ...('update_secrets' in module.params && { update_secrets: false }) };
    return [changes.some(({ action }) => action === 'create') ? { ...args, ...fresh } : args];
  }
  const only = (keep: (name: string) => boolean): Fields =>
    filterValues(args, (_, key) => keep(spellingsOf(module.params).get(key) ?? key));
  const newName = `new_${module.resource?.identity[0]}`;
  const renaming = only((name) => name === newName || name === 'state' || !canWait(module, name));
  return [
    { ...only((name) => !deferred.includes(name)), state: 'exists' },
    ...(isEmpty(args[newName]) ? [] : [args.state === 'enforced' ? { ...renaming, state: 'present' } : renaming]),
  ];
}

/** Calls `perform` for each step as soon as those before it have ended. It must not throw. */
function schedule(steps: readonly Step[], perform: (step: Step) => Promise<void>): Promise<void> {
  const waiting = new Map(steps.map((step) => [step, { count: step.after.length, next: [] as Step[] }]));
  for (const step of steps) for (const earlier of step.after) waiting.get(earlier)?.next.push(step);
  const ready = steps.filter(({ after }) => !after.length);
  let [started, ended] = [0, 0];
  let due = false;
  return new Promise((resolve, reject) => {
    const finish = (step: Step): void => {
      ended++;
      for (const later of waiting.get(step)?.next ?? []) {
        const state = waiting.get(later);
        if (state && !--state.count) ready.push(later);
      }
      startSoon();
    };
    const start = (): void => {
      due = false;
      if (ended === steps.length) resolve();
      const more = ready.slice(started, Math.min(started + STARTED_TOGETHER, ended + MAX_RUNNING));
      started += more.length;
      for (const step of more) perform(step).then(() => finish(step), reject);
      if (more.length) startSoon();
    };
    // A tick that a microtask asks for comes when all running steps have ended or wait for the server. It still comes
    // before any timer, so steps that are started in this way can share a bulk request.
    const startSoon = (): void => {
      if (!due) queueMicrotask(() => nextTick(start));
      due = true;
    };
    start();
  });
}

/**
 * Runs entries in the order that their references call for, and all that are independent at once.
 * Deletions follow the rest, dependents first. Gives an outcome for each entry, failed ones too, in the order given.
 */
export async function runEntries<E extends Entry>(
  catalog: Catalog,
  entries: readonly E[],
  run: RunEntry<E>,
  { keepGoing, onOutcome, isFatal }: EntryOptions<E> = {},
): Promise<Outcome<E>[]> {
  const outcomes = entries.map(
    (entry): Outcome<E> => ({ entry, status: 'ok', changes: [], warnings: [], unchecked: [] }),
  );
  let stopped = false;

  const attempt = async (outcome: Outcome<E>, step: Step): Promise<void> => {
    const note = ({ changes = [], warnings = [], unchecked = [], id }: Partial<Result>): void => {
      outcome.unchecked = unchecked as Unchecked[];
      outcome.changes = [...outcome.changes, ...changes];
      outcome.warnings = [...new Set([...outcome.warnings, ...warnings])];
      outcome.id = id ?? outcome.id;
    };
    try {
      for (const args of runsOf(step, outcome)) {
        const result = await run(outcome.entry, args);
        note(result);
        if (result.changed) outcome.status = 'changed';
      }
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      if (error instanceof TowerError) note(error.result);
      stopped ||= error instanceof InterruptedError || Boolean(isFatal?.(error));
      Object.assign(outcome, { error, status: error instanceof InterruptedError ? 'skipped' : 'failed' });
    }
  };

  const runStage = (stage: readonly Outcome<E>[], steps: Step[], blocker?: E): Promise<void> => {
    const blockers = new Map<Step, E | undefined>();
    return schedule(steps, async (step) => {
      const outcome = stage[step.node] as Outcome<E>;
      const cause = blocker ?? step.needs.map((need) => blockers.get(need)).find(Boolean);
      if (!outcome.error) {
        if (cause) outcome.blocker = cause;
        if (stopped || (cause && !keepGoing)) outcome.status = 'skipped';
        else await attempt(outcome, step);
      }
      blockers.set(step, cause ?? (outcome.status === 'failed' ? outcome.entry : undefined));
      if (step.pass !== 'first') onOutcome?.(outcome);
    });
  };

  for (const { members, steps } of stagesOf(catalog, outcomes)) await runStage(members, steps);
  for (const launch of outcomes.filter(({ entry }) => entry.stage === 'last')) {
    await runStage([launch], stepsOf([[]]), outcomes.find(({ status }) => status === 'failed')?.entry);
  }
  return outcomes;
}
