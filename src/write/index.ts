export type { Associations, Members } from './associate.ts';
export { associate, type Converged, type ConvergeOptions, create, remove, update, type Writer } from './converge.ts';
export { DuplicateFinder } from './duplicates.ts';
export { Executor } from './executor.ts';
export { HostCreates } from './host-creates.ts';
export { HostDeletes } from './host-deletes.ts';
export { type RequestOptions, requestOf } from './request.ts';
export type { Batches, SideEffect } from './subject.ts';
