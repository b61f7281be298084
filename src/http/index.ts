export { Client } from './client.ts';
export { deleteAt, hasMembership, hasValues, isDeleted, sendUnlessDone } from './confirm.ts';
export { createDispatcher } from './dispatcher.ts';
export { ApiError, ConnectionError, hasStatus, unlessStatus } from './errors.ts';
export { ascends, PAGE_SIZE } from './paging.ts';
export type {
  ClientOptions,
  DispatcherOptions,
  Item,
  Method,
  Page,
  Query,
  Reply,
  RequestOptions,
  Send,
} from './types.ts';
