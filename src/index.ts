// The public API. Whatever is exported here is kept for ever.
export {
  InputError,
  InterruptedError,
  NotFoundError,
  type Problem,
  StalePlanError,
  TaskError,
  TowerError,
} from './base/errors.ts';
export type { Item } from './base/items.ts';
export { env, file, lookup, type Reference, reference } from './base/references.ts';
export {
  defineModule,
  defineResource,
  type Hook,
  type Module,
  type Resolver,
  type Result,
  type Step,
  type WriteOptions,
} from './core/index.ts';
export type { Change, FieldChange } from './diff/index.ts';
export type { Dump, DumpOptions } from './estate/dump/index.ts';
export type { QuestionOptions, Unused, Uses, WhoCan } from './estate/questions/index.ts';
export { ApiError, ConnectionError } from './http/index.ts';
export { type Param, p } from './params/index.ts';
export type { ApplyOptions, ConfigSource, PlanOptions } from './sdk/config.ts';
export { type CallOptions, connect, type Tower } from './sdk/connect.ts';
export { type Diff, type DiffOptions, diff } from './sdk/diff.ts';
export type { ConnectOptions } from './sdk/options.ts';
export type { PullOptions } from './sdk/pull.ts';
export { TowerModule } from './sdk/tower-module.ts';
export type { Row } from './sdk/types/rows.ts';
export type { Survey } from './sdk/types/survey.ts';
export type { CheckedSource, Variables } from './sdk/types/variables.ts';
export { type ValidateOptions, validate } from './sdk/validate.ts';
export type { Report } from './sync/index.ts';
export type { Pull } from './sync/pull/report.ts';
export type { Validation } from './sync/validate/index.ts';
