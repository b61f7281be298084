import { HIDDEN, type Secrets } from '../base/secrets.ts';
import { type Fields, isEmpty, leavesOf, withoutUndefined } from '../base/values.ts';
import type { Client, Item } from '../http/index.ts';
import { type Change, type FieldChange, isPending } from '../plan/change.ts';
import { type Comparison, compareFields, nameOf } from '../plan/compare.ts';
import type { HostBatcher } from './bulk.ts';
import type { Cache } from './cache.ts';
import { endpointOf, parentNameOf } from './endpoints.ts';
import type { Module, Result } from './module.ts';
import type { Overlay } from './overlay.ts';
import type { Match } from './table.ts';
import type { TwinFinder } from './twins.ts';

/** What the tasks of one run share for one server. */
export interface Connection {
  client: Client;
  cache: Cache;
  /** What check-mode tasks would have written. Only they see it. */
  planned: Overlay;
  secrets: Secrets;
  signal?: AbortSignal | undefined;
  hosts?: HostBatcher | undefined;
  twins?: TwinFinder | undefined;
  /** Every module of the run, by name. */
  modules: Readonly<Record<string, Module>>;
}

export interface Observer {
  /** What the task is waiting for; undefined when the wait is over. */
  progress?(text: string | undefined): void;
  /** When given, a launch or wait follows its job and passes the output here. */
  output?(text: string): void;
}

export type Subject = 'SELF' | 'SOURCE' | 'TARGET';

export interface TaskOptions {
  check?: boolean | undefined;
  observer?: Observer | undefined;
  /** Stops this task alone, at its next write or wait, with the signal's reason. It replaces the run's signal there. */
  signal?: AbortSignal | undefined;
  /** A relation that is given whole gains members and loses none, and no stored secret is cleared. */
  additive?: boolean | undefined;
  /** Sees each write before it is made, and may throw to stop it. */
  approve?: ((change: Change) => void) | undefined;
}

const COPIED_RELATIONS = /^(labels|instance_groups|credentials|hosts|children|\w+_nodes)$/;

/** One task's view of the server, and the gate that all its writes pass. */
export class Task {
  readonly changes: Change[] = [];
  readonly warnings: string[] = [];
  readonly concealed = new Map<string, string>();
  /** What `outputs` may read: SELF, and for a module that joins two things SOURCE and TARGET. */
  readonly subjects: Partial<Record<Subject, Item | Item[] | undefined>> = {};
  /** The objects that its references turned out to mean. */
  readonly found = new Set<Item>();
  /** The keys of the result so far. */
  readonly result: Fields = {};
  readonly check: boolean;
  updateSecrets = true;

  constructor(
    readonly connection: Connection,
    readonly options: TaskOptions = {},
  ) {
    this.check = options.check ?? false;
  }

  get keepSecrets(): boolean | undefined {
    return this.options.additive;
  }

  /** Where this task's writes are noted for later lookups. */
  get overlay(): Overlay {
    return this.check ? this.connection.planned : this.connection.cache.snapshot.written;
  }

  async find(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const rows = await this.connection.cache.snapshot.find(endpoint, match, needs);
    // A role definition's row does not say what it is.
    const typed = (row: Item): Item => (row.type ? row : { ...row, type: endpointOf(endpoint).type });
    const live = rows.filter((row) => !row.pending_deletion).map(typed);
    return this.check ? this.connection.planned.over(endpoint, match, live) : live;
  }

  /** Given `among`, members that have none of those ids may be left out. */
  async members(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    const { planned } = this.connection;
    const read = (): Promise<Item[]> => this.#unplanned(endpoint, item, relation, among);
    if (!this.check) return read();
    const members = await planned.members.over(endpoint, item.id, relation, read);
    const memberEndpoint = /_nodes$|^children$/.test(relation)
      ? endpoint
      : relation.replace(/^galaxy_|(?<=templates)_.*/, '');
    return members.filter(({ id }) => !planned.isDeleted(memberEndpoint, id));
  }

  /** The members before a check run's edits. A planned object has none, unless it is a copy. */
  async #unplanned(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    const { planned, cache } = this.connection;
    if (!isPending(item.id)) return cache.snapshot.members(endpoint, item, relation, among);
    const origin = planned.origins.get(item.id);
    if (!origin || !COPIED_RELATIONS.test(relation)) return [];
    const { original, edits } = origin;
    const members = await edits.over(endpoint, original.id, relation, () =>
      this.#unplanned(endpoint, original, relation),
    );
    return members.map((member) => origin.twins.get(`${member.type}/${member.id}`) ?? member);
  }

  /** Keeps these values out of diffs and all other output. */
  conceal(value: unknown): void {
    this.connection.secrets.add(value);
    for (const leaf of leavesOf(value)) {
      const text = typeof leaf !== 'boolean' && !isEmpty(leaf) && String(leaf);
      if (text && !this.concealed.has(text)) this.concealed.set(text, HIDDEN);
    }
  }

  compare(endpoint: string, stored: Fields, wanted: Fields): Comparison {
    return compareFields(endpoint, stored, wanted, this);
  }

  /** The task's result, with these keys added. */
  report(more: Fields = {}): Result {
    const { changes, warnings } = this;
    return {
      changed: changes.length > 0,
      ...this.result,
      ...withoutUndefined(more),
      changes,
      ...(warnings.length && { warnings }),
    };
  }

  /** The gate. Records the change, and carries it out unless this is a check run, which gets undefined. */
  async write<T>(change: Change, perform: () => Promise<T>): Promise<T | undefined> {
    this.options.signal?.throwIfAborted();
    this.options.approve?.(change);
    const outcome = this.check ? undefined : await perform();
    this.changes.push(change);
    return outcome;
  }
}

export function changeTo(action: Change['action'], endpoint: string, item: Fields, fields: FieldChange[] = []): Change {
  const change: Change = { action, type: endpointOf(endpoint).type, name: nameOf(item), fields };
  const parent = parentNameOf(item);
  if (typeof item.id === 'number') change.id = item.id;
  if (parent !== undefined) change.parent = parent;
  return change;
}
