// Everything that a module may use.
export { formatPath, InputError, NotFoundError, type Problem, TaskError } from './base/errors.ts';
export { readBytes } from './base/files.ts';
export { dig } from './base/paths.ts';
export { didYouMean } from './base/suggest.ts';
export {
  type Fields,
  filterValues,
  isEmpty,
  isMap,
  leavesOf,
  mapValues,
  toJson,
  withoutUndefined,
} from './base/values.ts';
export { keyOf } from './core/dependencies.ts';
export type { Entry } from './core/entries.ts';
export {
  ApiError,
  type Associations,
  createHosts,
  defineModule,
  defineResource,
  deleteHosts,
  endpointOf,
  endpointOfJob,
  endpointOfType,
  findJob,
  type Item,
  isFollowing,
  isPending,
  MASK,
  type Module,
  nameOf,
  optionsOfExported,
  organizationOf,
  type Payload,
  parseVariables,
  payloadOf,
  type ResourceTask,
  type Result,
  readSurvey,
  type Surroundings,
  same,
  summaryOfJob,
  type TowerModule,
  taskOf,
  type WaitOptions,
  wordsOf,
} from './core/index.ts';
export { Reader, storedParams } from './core/reader.ts';
export { runWithin } from './core/within.ts';
export { type Args, checkOptions, type Param, p, type Ref, spellingsOf } from './params/index.ts';
