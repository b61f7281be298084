import type { Item } from '../base/items.ts';
import type { Fields } from '../base/values.ts';
import type { Reply } from '../http/index.ts';
import type { DuplicateFinder } from './duplicates.ts';
import type { HostCreates } from './host-creates.ts';
import type { HostDeletes } from './host-deletes.ts';

/** Something that the server does by itself after a write. */
export type SideEffect =
  /** It changes these fields of `item` or, if there is no `item`, creates an object that has them. */
  | { endpoint: string; item?: Item; fields: Fields }
  /** It adds a member to one of `item`'s relations or, if `attached` is false, removes one. */
  | { endpoint: string; item: Item; relation: string; member: Item; attached?: boolean };

/** What the executor needs beside an operation, to keep the cache true and to recover from a lost reply. */
export interface Subject {
  /** The object as it was read. For a create it is the draft, and for a copy the original. */
  item: Item;
  /** The members that are attached or detached, by endpoint and id. */
  members?: ReadonlyMap<string, Item> | undefined;
  /** The relations of a new object that are about to be set, and so need not be read. */
  relations?: readonly string[] | undefined;
  /** Looks for a new object after a lost reply or a lost race. The default goes by its identity. */
  find?: (() => Promise<Item | null>) | undefined;
  /** Gives the side effects of creating, copying or updating the object, which a check run cannot read from the server. */
  effects?: ((item: Item) => readonly SideEffect[]) | undefined;
  /** The write may share one request with others that are made at the same moment. */
  batch?: boolean | undefined;
}

/** A subject on its way to the server. */
export interface Sending extends Subject {
  /** Notes that a request for this write got no clear reply and may still arrive. */
  onStray(): void;
}

export interface Outcome {
  /** The object after the write, as the server gave it or as it would be. */
  item: Item;
  /** The server's reply, if the object itself was written. */
  response: Reply<Item> | undefined;
}

/** What the concurrent tasks of a run share, so that their writes take fewer requests. */
export interface Batches {
  hostCreates: HostCreates;
  hostDeletes: HostDeletes;
  /** Every host that is created or deleted is batched, and not only those whose write asks for it. */
  allHosts?: boolean | undefined;
  duplicates?: DuplicateFinder | undefined;
}

/** A create has found that someone else made the object first. */
export class AlreadyExists extends Error {
  constructor(readonly existing: Item) {
    super();
  }
}
