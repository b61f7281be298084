import { InputError, type Problem } from '../base/errors.ts';
import { secretsIn } from '../base/hide.ts';
import type { Item } from '../base/items.ts';
import type { Waiter } from '../base/polling.ts';
import { ASK } from '../base/secret-texts.ts';
import { HIDDEN, type Secrets, textOf } from '../base/secrets.ts';
import { type Fields, leavesOf, withoutUndefined } from '../base/values.ts';
import type { Catalog } from '../catalog/index.ts';
import { type Change, changeOf, type KeptSecret, type Operation } from '../diff/index.ts';
import type { Client } from '../http/index.ts';
import type { JobContext } from '../jobs/index.ts';
import { type Cache, Overlay, View } from '../read/index.ts';
import { type Batches, Executor, type Writer } from '../write/index.ts';
import type { Declarations } from './declaration.ts';

/** How a task ended. It can stand as a reference in a later task. */
export interface Result {
  changed: boolean;
  /** Every write that was made or, in check mode, would be. */
  changes: Change[];
  /** Negative for an object that a check run would create. */
  id?: number;
  name?: string;
  type?: string;
  warnings?: string[];
  [key: string]: unknown;
}

/** A task that runs as part of another. */
export interface Subtask {
  /** The name of its module. */
  module: string;
  args: Fields;
}

export interface SubtaskOutcome {
  /** A subtask is `skipped` if it refers to one that failed. */
  status: 'ok' | 'changed' | 'failed' | 'skipped';
  changes: Change[];
  error?: Error | undefined;
}

/** What the tasks of one run share for one server. */
export interface Connection {
  client: Client;
  catalog: Catalog;
  cache: Cache;
  /** What check-mode tasks would have written. Only they see it. */
  planned: Overlay;
  batches: Batches;
  secrets: Secrets;
  signal?: AbortSignal | undefined;
  /** Every module of the run, by name. */
  modules: Declarations;
  /** `Class` is `TowerModule`, or the subclass of it that the subtasks' modules are to work through. */
  runSubtasks(task: Task, subtasks: readonly Subtask[], Class: unknown): Promise<SubtaskOutcome[]>;
}

export interface Observer {
  /** Is told what the task is waiting for, and then undefined when the wait is over. */
  progress?(text: string | undefined): void;
  /** If this is given, a launch or wait follows its job and passes the output here. */
  output?(text: string): void;
}

export type Subject = 'SELF' | 'SOURCE' | 'TARGET';

export interface TaskOptions extends Pick<Writer, 'additive' | 'sparing' | 'rotates' | 'keepsExtensions'> {
  /** What to do for a secret that is needed and unset: `assume` some value in a check run, or `omit` it. */
  unsetSecrets?: 'assume' | 'omit' | undefined;
  /** The name of the organization in which a name alone is sought, and nowhere else. */
  home?: string | undefined;
  check?: boolean | undefined;
  /** In check mode, neither see what other tasks have planned nor add to it. */
  isolated?: boolean | undefined;
  observer?: Observer | undefined;
  /** Stops this task alone, at its next write or wait, with the signal's reason. It replaces the run's signal there. */
  signal?: AbortSignal | undefined;
  /** Sees each operation before it is carried out, and may throw to stop it. */
  approve?: ((operation: Operation) => void) | undefined;
}

/** One task's record of what it has done, and its view, executor and waiter on the run's connection. */
export class Task {
  readonly operations: Operation[] = [];
  /** The operations as users see them. */
  readonly changes: Change[] = [];
  readonly warnings: string[] = [];
  /** The references that the task needs and that could not be resolved. */
  readonly missing = new Set<Problem>();
  /** The stored secrets that stay without having been compared, each once. */
  readonly keptSecrets = new Map<string, KeptSecret>();
  /** The texts that a diff must not show, each with what to show instead. */
  readonly concealed = new Map<string, string>();
  /** What `outputs` may read: SELF, and for a module that joins two things SOURCE and TARGET. */
  readonly subjects: Partial<Record<Subject, Item | Item[] | undefined>> = {};
  /** The keys of the result so far. */
  readonly result: Fields = {};
  readonly view: View;
  readonly writer: Writer;
  readonly waiter: Waiter;
  readonly jobs: JobContext;
  /** The task's `update_secrets` option, which holds for each call that does not give its own. */
  updateSecrets = true;

  constructor(
    readonly connection: Connection,
    readonly options: TaskOptions = {},
  ) {
    const { client, catalog, cache, batches, secrets } = connection;
    const planned = options.isolated ? new Overlay(catalog) : connection.planned;
    const { check = false, observer, signal, approve, additive, sparing, rotates, keepsExtensions, home } = options;
    const progress = (text: string | undefined): void => observer?.progress?.(text);
    const waiter = { runSignal: connection.signal, signal, progress, afterWait: () => cache.drop() };
    const view = new View(catalog, client, cache, check ? planned : undefined, home);
    const record = (operation: Operation): void => {
      this.operations.push(operation);
      this.changes.push(this.#show(operation));
    };
    const beforeSending = (): void => this.failIfMissing();
    const executor = new Executor(view, { planned, check, approve, beforeSending, record, batches, waiter });
    this.view = view;
    this.waiter = waiter;
    const keep: Writer['keep'] = (id, secret) => this.keptSecrets.set(`${id} ${secret.keys}`, secret);
    const conceal: Writer['conceal'] = (value) => this.conceal(value);
    const warnUnchecked: Writer['warnUnchecked'] = (what, msg) => this.warnUnchecked(what, msg);
    this.writer = { view, executor, additive, sparing, rotates, keepsExtensions, keep, conceal, warnUnchecked };
    this.jobs = { client, secrets, waiter, output: observer?.output, warn: (message) => this.warnings.push(message) };
  }

  failIfMissing(): void {
    if (this.missing.size) throw new InputError([...this.missing]);
  }

  /** Warns of something that the task could not compare. A plan counts it in its closing line, as one `what`. */
  warnUnchecked(what: string, msg: string): void {
    this.warnings.push(msg);
    this.result.unchecked = [...((this.result.unchecked ?? []) as Fields[]), { what, msg }];
  }

  /** Keeps these values out of diffs and all other output. */
  conceal(value: unknown): void {
    this.connection.secrets.add(value);
    this.#hideInDiffs(leavesOf(value));
  }

  /** Keeps what the rule finds among these options out of diffs and errors. */
  notice(args: Fields): void {
    const found = secretsIn(args);
    this.connection.secrets.suspect(found);
    this.#hideInDiffs(found);
  }

  /** Keeps those of these values that the run knows to be secrets out of diffs and errors. */
  concealKnown(value: unknown): void {
    this.#hideInDiffs(leavesOf(value).filter((leaf) => this.connection.secrets.has(leaf)));
  }

  #hideInDiffs(leaves: readonly unknown[]): void {
    for (const text of leaves.map(textOf))
      if (text && text !== ASK && !this.concealed.has(text)) this.concealed.set(text, HIDDEN);
  }

  #show(operation: Operation): Change {
    const { catalog, secrets } = this.connection;
    if (operation.action === 'update') this.#hideInDiffs(secretsIn([operation.before, operation.after]));
    const change = changeOf(catalog, operation, this.concealed);
    secrets.addNames([change.action, change.type, change.name, change.parent]);
    return { ...change, fields: secrets.redact(change.fields) };
  }

  /** The task's result, with these keys added. */
  report(more: Fields = {}): Result {
    const { changes, warnings } = this;
    return {
      changed: changes.length > 0,
      ...this.result,
      ...withoutUndefined(more),
      changes,
      ...(warnings.length && { warnings: this.connection.secrets.redact(warnings) }),
    };
  }
}
