// Everything that a module may use.
export { InputError, NotFoundError, type Problem, TaskError } from './base/errors.ts';
export { readBytes } from './base/files.ts';
export { dig } from './base/paths.ts';
export { didYouMean } from './base/suggest.ts';
export { type Fields, filterValues, isEmpty, isMap, mapValues, toJson, withoutUndefined } from './base/values.ts';
export {
  ApiError,
  type Associations,
  createHosts,
  defineModule,
  defineResource,
  deleteHosts,
  endpointOf,
  endpointOfJob,
  findJob,
  type Item,
  isFollowing,
  isPending,
  type Module,
  nameOf,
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
export { type Args, type Param, p, type Ref } from './params/index.ts';
