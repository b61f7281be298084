// The public API. Whatever is exported here is kept for ever.
export { InputError, InterruptedError, NotFoundError, type Problem, TaskError, TowerError } from './base/errors.ts';
export { env, file, lookup, type Reference, reference } from './base/references.ts';
export {
  type Change,
  type ConnectOptions,
  defineModule,
  defineResource,
  type FieldChange,
  type Hook,
  type Item,
  type Module,
  type Resolver,
  type Result,
  type Step,
  TowerModule,
  type WriteOptions,
} from './core/index.ts';
export { ApiError, ConnectionError } from './http/index.ts';
export { type Param, p } from './params/index.ts';
export type { ApplyOptions, ConfigSource, PlanOptions } from './sdk/config.ts';
export { type CallOptions, connect, type Tower } from './sdk/connect.ts';
export type { Dump, DumpOptions } from './sync/dump/index.ts';
export type { Report } from './sync/index.ts';
