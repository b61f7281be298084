import { type Outcome, type Runner, runEntries } from '../core/index.ts';
import type { Config } from './config.ts';
import { approving, renamedIn } from './drift.ts';
import type { ConfigEntry } from './entry.ts';
import { expectAll, isFatal, type Run, type RunOptions, warningsOf } from './plan.ts';

/** Seconds; longer than in a playbook, since each expiry has all the running tasks read their lists again. */
const MAX_AGE = 30;

/** Runs the entries that have changes in the plan. Failures and an interrupt are among the outcomes. */
export async function applyPlan(
  runner: Runner,
  { connection }: Config,
  plan: Run,
  { task, onProgress }: RunOptions = {},
): Promise<Run> {
  const planned = new Map(
    plan.outcomes.flatMap((outcome) => (outcome.changes.length ? [[outcome.entry, outcome]] : [])),
  );
  const entries = [...planned.keys()];
  const renamed = renamedIn(plan.outcomes);
  // It reads afresh, to notice what has changed since the plan.
  const writer = runner.fork({ batch: true, bulk: true, maxAge: MAX_AGE }, connection);
  expectAll(writer, entries);
  let done = 0;
  const outcomes = await runEntries(
    entries,
    (entry, args) =>
      writer.run(entry.module, args, { ...task, approve: approving(planned.get(entry) as Outcome, renamed) }),
    { isFatal, onOutcome: (outcome) => onProgress?.(++done, entries.length, outcome) },
  );
  if (entries.length) runner.invalidate();
  const made = new Map<ConfigEntry, Outcome<ConfigEntry>>(outcomes.map((outcome) => [outcome.entry, outcome]));
  return {
    outcomes: plan.outcomes.map((outcome) => made.get(outcome.entry) ?? outcome),
    warnings: [...new Set([...plan.warnings, ...warningsOf(outcomes)])],
  };
}
