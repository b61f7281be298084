// Everything that a module may use.
export { InputError, NotFoundError, TaskError } from './base/errors.ts';
export { dig } from './base/paths.ts';
export { didYouMean } from './base/suggest.ts';
export { type Fields, filterValues, isEmpty, isMap, mapValues, withoutUndefined } from './base/values.ts';
export {
  type Associations,
  defineModule,
  defineResource,
  endpointOf,
  type Item,
  isPending,
  type Module,
  nameOf,
  organizationOf,
  type Payload,
  parseVariables,
  payloadOf,
  type ResourceTask,
  type Result,
  type Surroundings,
  type TowerModule,
  taskOf,
  type WaitOptions,
} from './core/index.ts';
export { type Args, type Param, p, type Ref } from './params/index.ts';
