// Everything that a module may use. It reaches the server only through the `TowerModule` that it is given.
export {
  formatPath,
  InputError,
  NoServiceError,
  NotFoundError,
  type Problem,
  Refusal,
  TaskError,
} from './base/errors.ts';
export { readBytes } from './base/files.ts';
export { type Item, KNOWN_LATER, nameOf, organizationOf, wordsOf } from './base/items.ts';
export { append } from './base/lists.ts';
export { dig } from './base/paths.ts';
export type { WaitOptions } from './base/polling.ts';
export { settleAll } from './base/promises.ts';
export { Deferred } from './base/references.ts';
export { didYouMean } from './base/suggest.ts';
export {
  type Fields,
  filterValues,
  isEmpty,
  isMap,
  leavesOf,
  mapLeaves,
  mapValues,
  own,
  toJson,
  trimmed,
  withoutUndefined,
} from './base/values.ts';
export {
  assignmentsAt,
  type Catalog,
  DEFINITIONS,
  type Form,
  type Grantee,
  holderOf,
  type Kind,
  kindAssigned,
  modelOf,
  type OtherUses,
  type ReadList,
  type Refuses,
  type Rows,
  roleMirrored,
  roleOptionOf,
  setsAuditorFlag,
  UNIFIED,
  withoutService,
} from './catalog/index.ts';
export {
  catalogOf,
  type Declaration,
  type Declarations,
  defineModule,
  defineResource,
  forAnyServer,
  keyOf,
  type Module,
  optionsOfExported,
  type Payload,
  payloadOf,
  type Result,
  type Subtask,
  type Surroundings,
  type TowerModule,
} from './core/index.ts';
export { asMap, asMaps, MASK, parseVariables, QUESTION_KEYS, same, unordered, withoutEmpty } from './diff/index.ts';
export { ApiError } from './http/index.ts';
export { endpointOfJob, summaryOfJob, unstartedJob } from './jobs/index.ts';
export {
  type Args,
  checkOptions,
  isKnown,
  type Param,
  type Place,
  p,
  type Ref,
  spellingsOf,
  storedParams,
} from './params/index.ts';
export { extensionsOf, Reader, warnLeftOut, warnOfGenerated, warnOfServer, warnOfUncarried } from './read/index.ts';
export type { SideEffect } from './write/index.ts';
