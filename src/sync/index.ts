export { applyPlan } from './apply.ts';
export { type Config, type ConfigOptions, configOf } from './config.ts';
export { connectionOf } from './connection.ts';
export { titleOf } from './entry.ts';
export { configFor } from './extensions.ts';
export { readFiles } from './files.ts';
export type { Skip } from './findings.ts';
export { PLAN_FLAGS, type PlanFlags } from './flags.ts';
export {
  type Input,
  inputOf,
  joinLists,
  type Wildcards,
  wildcardsOf,
  withFiles,
  withOverlayVariables,
  withWildcards,
} from './input.ts';
export { type Commenter, commenterFor, FORMATS } from './markdown/comment.ts';
export { refuseTooMany, takenAlong } from './plan/deletions.ts';
export { type Plan, type PlanOptions, planConfig } from './plan/index.ts';
export { Reader } from './reader.ts';
export { describeUnfinished, failureOf, type Report, reportOf, type Unfinished } from './report.ts';
export type { Run, RunOptions } from './run.ts';
export { type Recipe, readPlanFile, refuseStale, type SavedPlan, writePlan } from './saved-plan.ts';
export { notApplied, skipWarning, unsupported, unsupportedLists } from './skips.ts';
export { isUsed, misspeltLists, OTHER_SERVICE, strayLists, straySkips, strayWarnings } from './strays.ts';
export { verbOf } from './titles.ts';
export { UNDO_VARIABLE } from './undo/file.ts';
export { writeUndo } from './undo/index.ts';
export { wholeInput } from './whole-input.ts';
