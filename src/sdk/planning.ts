// The steps from files to a plan and to its apply, which the command line and the SDK share.
import { existsSync } from 'node:fs';
import { InputError } from '../base/errors.ts';
import { type Fields, withoutUndefined } from '../base/values.ts';
import type { ReadOptions } from '../base/yaml.ts';
import type { Runner } from '../core/index.ts';
import { checkOptions } from '../params/index.ts';
import {
  applyPlan,
  type Config,
  commenterFor,
  type FORMATS,
  PLAN_FLAGS,
  type Plan,
  type PlanFlags,
  planConfig,
  type Recipe,
  type Report,
  type Run,
  type RunOptions,
  readPlanFile,
  refuseStale,
  reportOf,
  writeUndo,
} from '../sync/index.ts';
import type { Variables } from '../template/index.ts';
import { loadConfig } from './load.ts';

export interface PlanRequest extends RunOptions {
  /** As the user gave them. If there are none, those of the saved plan are read. */
  paths: readonly string[];
  /** As the user gave them. If there are none, those of the saved plan are read. */
  overlays?: readonly string[] | undefined;
  /** Variables that are given in place of files. */
  given?: Fields | undefined;
  /** Makes a path ready to open. */
  locate(path: string): string;
  reading: ReadOptions;
  /** Adds the variables that win over those of the files. */
  top(below: Variables): Variables;
  /** The names of those variables. */
  extra_vars: readonly string[];
  /** Holds the plan's flags, among others. */
  flags: Fields;
  no_secrets?: boolean | undefined;
  format?: (typeof FORMATS)[number] | undefined;
  /** Collects what `reading` warns of, for the report. */
  warnings?: readonly string[];
  /** A saved plan, which the new one has to equal. */
  saved?: string | undefined;
}

export interface Planned {
  config: Config;
  plan: Plan;
  report: Report;
  recipe: Recipe;
  /** Adds the comment for a pull request to the plan's report or to that of its apply, if one was asked for. */
  commented: Awaited<ReturnType<typeof commenterFor>>;
}

function planFlagsIn(given: Fields): PlanFlags {
  const own = Object.fromEntries(Object.keys(PLAN_FLAGS).map((name) => [name, given[name]]));
  const { args, problems } = checkOptions(PLAN_FLAGS, withoutUndefined(own));
  if (problems.length) throw new InputError(problems);
  return args as PlanFlags;
}

/** Reads the files and plans them. Nothing is written. */
export async function makePlan(runner: Runner, request: PlanRequest): Promise<Planned> {
  const { locate, reading, top, extra_vars, no_secrets, onProgress } = request;
  const file = request.saved === undefined ? undefined : locate(request.saved);
  const saved = file === undefined ? undefined : readPlanFile(file);
  const paths = request.paths.length ? request.paths : (saved?.paths ?? []);
  const flags = { ...saved?.flags, ...planFlagsIn(request.flags) };
  const overlays = request.overlays?.length ? request.overlays : (saved?.overlays ?? []);
  const remembered = [saved?.paths, saved?.overlays].flat();
  const lost = [...paths, ...overlays].find((path) => remembered.includes(path) && !existsSync(locate(path)));
  if (lost !== undefined)
    throw new InputError(`was made from ${lost}, which is not here. Apply it from the folder in which it was made.`, {
      file: String(file),
    });
  const more = { ...flags, overlays: overlays.map(locate), given: request.given };
  const config = await loadConfig(runner, paths.map(locate), reading, top, more);
  if (config.undo && (flags.prune || config.exact))
    throw new InputError('An undo file holds only what one apply touched, so it cannot be pruned or applied exactly.');
  // Said now, since a mistyped list is often why a reference dangles.
  for (const warning of config.warnings) reading.warn?.(warning);
  if (saved) {
    const { host } = (await runner.fork({}, config.connection).open({})).view.client;
    if (host !== saved.server)
      throw new InputError(
        `is a plan for ${saved.server}, and this is ${host}. Connect to that server, or make a new plan.`,
        { file: String(file) },
      );
  }
  const plan = await planConfig(runner, config, { ...flags, no_secrets, onProgress });
  if (saved) refuseStale(saved, plan, extra_vars);
  plan.warnings = [...new Set([...plan.warnings, ...(request.warnings ?? [])])];
  const commented = await commenterFor(plan, request.format);
  const recipe = { server: plan.server, paths, overlays, flags, extra_vars, no_secrets: Boolean(no_secrets) };
  return { config, plan, report: commented(reportOf(plan)), recipe, commented };
}

/** Carries out a plan. With `undoFile`, it first writes the file that takes the plan back. */
export async function carryOut(
  runner: Runner,
  { config, plan }: Planned,
  undoFile: string | undefined,
  options?: RunOptions,
): Promise<Run> {
  if (undoFile !== undefined) await writeUndo(undoFile, config, plan);
  return applyPlan(runner, config, plan, options);
}
