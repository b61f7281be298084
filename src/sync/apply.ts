import { type Outcome, type Runner, runEntries } from '../core/index.ts';
import { approvalOf, foreseenIn } from '../diff/index.ts';
import type { Config } from './config.ts';
import type { ConfigEntry } from './entry.ts';
import type { Plan } from './plan/index.ts';
import { expectAll, isFatal, type Run, type RunOptions, taskOptionsOf, warningsOf } from './run.ts';

/** Seconds. It is longer than in a playbook, because each expiry makes all the running tasks read their lists again. */
const MAX_AGE = 30;

/**
 * Runs the entries that have changes in the plan. Each may carry out only the operations that were planned for it.
 * Failures and an interrupt are among the outcomes.
 */
export async function applyPlan(
  runner: Runner,
  config: Config,
  plan: Plan,
  { task, onProgress }: RunOptions = {},
): Promise<Run> {
  const { catalog } = runner;
  const entries = plan.outcomes.flatMap(({ entry, changes }) =>
    changes.length || plan.awaited.has(entry) ? [entry] : [],
  );
  // It reads the server afresh, to notice what has changed since the plan, but keeps the secrets that the plan fetched.
  const writer = plan.planner.fork({ batch: true, bulk: true, maxAge: MAX_AGE }, config.connection);
  expectAll(writer, entries);
  const foreseen = foreseenIn(catalog, [...plan.operations.values()].flat());
  let done = 0;
  const outcomes = await runEntries(
    catalog,
    entries,
    (entry, args) => {
      const approve = approvalOf(catalog, plan.operations.get(entry) ?? [], foreseen);
      return writer.run(entry.module, args, { ...task, ...taskOptionsOf(config, entry), approve });
    },
    { isFatal, onOutcome: (outcome) => onProgress?.(++done, entries.length, outcome) },
  );
  if (entries.length) runner.invalidate();
  const made = new Map<ConfigEntry, Outcome<ConfigEntry>>(outcomes.map((outcome) => [outcome.entry, outcome]));
  return {
    outcomes: plan.outcomes.map((outcome) => made.get(outcome.entry) ?? outcome),
    warnings: [...new Set([...plan.warnings, ...warningsOf(outcomes)])],
    unchecked: plan.unchecked,
    undeclared: plan.undeclared,
    skipped: plan.skipped,
  };
}
