import { formatProblem, InputError, InterruptedError, type Problem, TowerError } from '../base/errors.ts';
import {
  type Outcome,
  type Result,
  type Runner,
  type RunTaskOptions,
  runEntries,
  TowerModule,
  type Unchecked,
} from '../core/index.ts';
import type { Change, Operation } from '../diff/index.ts';
import { ApiError, ConnectionError } from '../http/index.ts';
import { checkOptions } from '../params/index.ts';
import { Claims, idOf } from './claims.ts';
import type { Config } from './config.ts';
import { type ConfigEntry, problemAt, titleOf, type UncheckedItem } from './entry.ts';
import { explain } from './explain.ts';
import { closeEdges, type Doubt, listsToPrune, prunings } from './prune/index.ts';
import { titleOfTask } from './titles.ts';

/** What each entry would do, or has done. */
export interface Run {
  outcomes: Outcome<ConfigEntry>[];
  warnings: string[];
  unchecked: UncheckedItem[];
}

export interface Plan extends Run {
  /** What each entry may write when the plan is applied. */
  operations: ReadonlyMap<ConfigEntry, readonly Operation[]>;
  /** The entries that have nothing to write, but whose running job has to end before others can use their object. */
  awaited: ReadonlySet<ConfigEntry>;
  /** The run that made the plan. It holds the values that files and resolvers gave. */
  planner: Runner;
}

export interface RunOptions {
  /** The environment and observer of every task. */
  task?: Pick<RunTaskOptions, 'env' | 'observer' | 'signal'> | undefined;
  onProgress?: ((done: number, total: number, outcome: Outcome<ConfigEntry>) => void) | undefined;
}

export interface PlanOptions extends RunOptions {
  prune?: boolean | undefined;
  /** Be part of the runner's own check run: see what its tasks have planned, and let them see this. */
  samePlan?: boolean | undefined;
}

const UNCHANGED: Result = { changed: false, changes: [] };

/** True for a failure that is not about one entry: a server that is gone, a refused login, a bug. */
export function isFatal(error: Error): boolean {
  const refused = error instanceof ApiError && error.status === 401;
  return (
    refused || error instanceof ConnectionError || error instanceof InterruptedError || !(error instanceof TowerError)
  );
}

export function expectAll(runner: Runner, entries: readonly ConfigEntry[]): void {
  for (const { module, args } of entries) runner.expect(module, checkOptions(module.params, args).args);
}

export function warningsOf(outcomes: Run['outcomes']): string[] {
  return outcomes.flatMap(({ entry, warnings }) =>
    warnings.map((message) => formatProblem(problemAt(entry, { message }))),
  );
}

/** Reports entries that name one object in the same way. Other duplicates are found when they are planned. */
function findRepeats(entries: readonly ConfigEntry[], claims: Claims): void {
  const seen = new Map<string, ConfigEntry>();
  for (const entry of entries) {
    const identity = entry.module.resource?.identity ?? [];
    const owners = ['organization', 'user', 'team', 'unified_job_template_type'];
    const values = [...identity, ...(identity.length > 1 ? owners : [])].map((option) => entry.args[option]);
    if (!identity.length || values[0] === undefined) continue;
    const key = JSON.stringify([entry.kind, values]);
    const first = seen.get(key);
    if (first) claims.twice([first, entry], titleOf(entry));
    else seen.set(key, entry);
  }
}

const isRunningJob = ({ what }: Unchecked): boolean => what === 'running job';

/** An object that the same plan deletes is not left broken by another deletion. */
function dropDoomed(changes: readonly Change[]): void {
  const doomed = new Set(changes.filter(({ action }) => action === 'delete').map(idOf));
  for (const change of changes.filter(({ broken }) => broken)) {
    change.broken = change.broken?.filter((one) => !doomed.has(idOf(one)));
    if (!change.broken?.length) delete change.broken;
  }
}

function byPlace({ location: a }: Problem, { location: b }: Problem): number {
  return (a?.file ?? '').localeCompare(b?.file ?? '') || (a?.line ?? 0) - (b?.line ?? 0);
}

/** Runs every entry in check mode. Throws an `InputError` with all the mistakes, so a plan is always whole. */
export async function planConfig(
  runner: Runner,
  config: Config,
  { prune, samePlan, task, onProgress }: PlanOptions = {},
): Promise<Plan> {
  const { entries } = config;
  const { catalog } = runner;
  const claims = new Claims(entries);
  findRepeats(entries, claims);
  const refuse = (more: Problem[]): void => {
    const problems = [...config.problems, ...claims.problems, ...more];
    const distinct = new Map(problems.map((problem) => [formatProblem(problem), problem]));
    if (problems.length) throw new InputError(runner.secrets.redact([...distinct.values()].sort(byPlace)));
  };
  // An item that could not even be read might be what others refer to.
  if (config.unread) refuse([]);

  const planner = runner.fork({ batch: true, maxAge: Infinity, samePlan }, config.connection);
  const options = { ...task, check: true, sparing: true };
  expectAll(planner, entries);
  const reading = await planner.open({}, options);
  const operations = new Map<ConfigEntry, Operation[]>();
  const changed = new Set<ConfigEntry>();
  const usedByWrites = new Set<string>();
  const planAll = async (all: readonly ConfigEntry[]): Promise<Run['outcomes']> => {
    let done = 0;
    const outcomes = await runEntries(
      catalog,
      all,
      async (entry, args) => {
        if (entry.follows && !changed.has(entry.follows)) return UNCHANGED;
        const result = await planner.run(entry.module, args, {
          ...options,
          inspect(ended): void {
            claims.add(entry, ended);
            entry.title = titleOfTask(entry, ended);
            if (ended.operations.length) for (const item of ended.view.referenced) usedByWrites.add(idOf(item));
            operations.set(entry, [...(operations.get(entry) ?? []), ...ended.operations]);
          },
        });
        if (result.changed) changed.add(entry);
        return result;
      },
      { keepGoing: true, isFatal, onOutcome: (outcome) => onProgress?.(++done, all.length, outcome) },
    );
    const fatal = outcomes.find(({ error }) => error && isFatal(error))?.error;
    if (fatal instanceof ConnectionError) refuse([]);
    // A plan that stopped halfway must not be reported as a result.
    if (fatal) throw Object.assign(fatal, { result: {} });
    refuse(await explain(outcomes, new TowerModule(reading)));
    return outcomes.filter(({ entry, status }) => status === 'changed' || !entry.follows);
  };

  const doubts: UncheckedItem[] = [];
  const doubt: Doubt = (one) => doubts.push(one);
  const listed = prune ? listsToPrune(catalog, config, doubt) : new Set<string>();
  if (listed.size)
    await closeEdges(
      catalog,
      new TowerModule(reading),
      entries.filter(({ kind }) => listed.has(kind)),
    );
  const declared = await planAll(entries);
  const resolve = (value: unknown): Promise<unknown> => planner.resolve(value, {}, options);
  const pruning = { task: reading, modules: runner.options.modules, listed, claims, resolve, doubt };
  const outcomes = [...declared, ...(listed.size ? await planAll(await prunings(pruning)) : [])];
  dropDoomed(outcomes.flatMap(({ changes }) => changes));

  const unchecked = outcomes.flatMap(({ entry, unchecked }) =>
    unchecked.map((one) => ({ ...one, item: titleOf(entry), location: entry.location })),
  );
  const waiting = new Set(outcomes.flatMap(({ entry, unchecked }) => (unchecked.some(isRunningJob) ? [entry] : [])));
  const awaited = new Set(
    [...usedByWrites].flatMap((key) => claims.declared.get(key) ?? []).filter((one) => waiting.has(one)),
  );
  const warnings = [...config.warnings, ...reading.warnings, ...doubts.map(({ msg }) => msg), ...warningsOf(outcomes)];
  return {
    outcomes,
    operations,
    awaited,
    planner,
    warnings: [...new Set(warnings)],
    unchecked: [...unchecked, ...doubts],
  };
}
