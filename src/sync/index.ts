export { applyPlan } from './apply.ts';
export { type Config, type ConfigOptions, configOf } from './config.ts';
export { titleOf } from './entry.ts';
export { readFiles } from './files.ts';
export { type Input, inputOf, joinLists, strayLists, wholeInput, withFiles } from './input.ts';
export { type Plan, type PlanOptions, planConfig, type Run } from './plan.ts';
export { describeUnfinished, failureOf, type Report, reportOf, type Unfinished } from './report.ts';
export { verbOf } from './titles.ts';
