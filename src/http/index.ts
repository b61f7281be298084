export { Client } from './client.ts';
export { createDispatcher } from './dispatcher.ts';
export { ApiError, ConnectionError, hasStatus } from './errors.ts';
export type { ClientOptions, DispatcherOptions, Item, Method, Page, Query, Reply, RequestOptions } from './types.ts';
