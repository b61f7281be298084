import { TowerError } from '../base/errors.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { poll, type WaitOptions } from '../base/polling.ts';
import type { Fields } from '../base/values.ts';
import { type CompareRules, compareFields, type FieldChange, fieldChangesOf, type Request } from '../diff/index.ts';
import type { Query, Reply } from '../http/index.ts';
import { findJob, type JobWaitOptions, unstartedJob, waitForJob } from '../jobs/index.ts';
import type { Ref } from '../params/index.ts';
import {
  checkSingleFilter,
  type Filter,
  findRef,
  onlyMatch,
  resolveRef,
  type Scope,
  search,
  searchMany,
} from '../read/index.ts';
import {
  type Associations,
  associate,
  type Converged,
  type ConvergeOptions,
  create,
  type RequestOptions,
  remove,
  requestOf,
  type SideEffect,
  update,
  type Writer,
} from '../write/index.ts';
import type { Declarations } from './declaration.ts';
import type { Result, Subtask, SubtaskOutcome, Task } from './task.ts';

/** Runs after its own call has changed something, and never in check mode. */
export type Hook<M = TowerModule> = (module: M, item: Item) => unknown;

export interface WriteOptions<M = TowerModule> extends ConvergeOptions {
  on_create?: Hook<M> | undefined;
  on_update?: Hook<M> | undefined;
  on_delete?: Hook<M> | undefined;
}

export interface SendOptions extends RequestOptions {
  /** The fields that the reply has in check mode, instead of those that were sent. */
  expected?: Fields | undefined;
  /** What the server does by itself after the request, so that a check run's later lookups see that too. */
  effects?: readonly SideEffect[] | undefined;
  /** Runs after the server has accepted the request, and so never in check mode. */
  on_sent?: (() => unknown) | undefined;
}

/** What a write gives when it leaves the task open. */
export interface Step<I = Item> {
  changed: boolean;
  item: I;
  /** Undefined when the object itself was not written, as in check mode. */
  response: Reply<Item> | undefined;
}

/** A write ends the task and gives its result, unless it is told `handle_response: false`. */
type Ending<H extends boolean, I = Item> = Promise<H extends false ? Step<I> : Result>;
type Options<M, H extends boolean> = WriteOptions<M> & { handle_response?: H };

/** The task behind a `TowerModule`. It is for the core alone, which is why it is no method. */
export let taskOf: (module: TowerModule) => Task;

/** One task's work on the server. Use it directly, subclass it, or get one in a module's `run`. */
export class TowerModule {
  readonly #task: Task;
  #ended = false;

  static {
    taskOf = (module) => module.#task;
  }

  constructor(task: Task) {
    this.#task = task;
  }

  /** The declaration of every module of the run, by name. */
  get_modules(): Declarations {
    return this.#task.connection.modules;
  }

  /** True if the user wants to see the output of the jobs that the task starts. */
  follows_output(): boolean {
    return this.#task.jobs.output !== undefined;
  }

  /** Whether the server has a service beside the controller, such as `gateway` or `eda`. */
  has_service(name: string): Promise<boolean> {
    return this.#task.view.client.hasService(name);
  }

  /** The object that matches, or null. Several matches are an error, and so is a name that is undefined. */
  async get_one(endpoint: string, filter: Filter, hint?: Pick<Scope, 'needs'>): Promise<Item | null> {
    const { catalog } = this.#task.view;
    checkSingleFilter(catalog, endpoint, filter);
    return onlyMatch(catalog, endpoint, filter, await this.get_all(endpoint, filter, hint));
  }

  /** Every object that matches. A filter whose value is undefined matches anything. */
  get_all(endpoint: string, filter: Filter = {}, hint?: Pick<Scope, 'needs'>): Promise<Item[]> {
    return search(this.#task.view, endpoint, filter, hint?.needs);
  }

  /** The objects whose `field` has one of these values, however many there are, in few requests. */
  get_many(
    endpoint: string,
    field: string,
    values: readonly (string | number)[],
    filter: Filter = {},
  ): Promise<Item[]> {
    return searchMany(this.#task.view, endpoint, field, values, filter);
  }

  /** The object that a name, id, named URL, natural key or earlier result means, or null. */
  find(endpoint: string, ref: Ref, scope?: Scope): Promise<Item | null> {
    return findRef(this.#task.view, endpoint, ref, scope);
  }

  /** As `find`, but a missing object is an error. */
  resolve(endpoint: string, ref: Ref, scope?: Scope): Promise<Item> {
    return resolveRef(this.#task.view, endpoint, ref, scope);
  }

  async resolve_name_to_id(endpoint: string, ref: Ref, scope?: Scope): Promise<number> {
    return (await this.resolve(endpoint, ref, { needs: [], ...scope })).id;
  }

  /** The members of one of an item's relations. Only `id` is sure to be there. */
  get_members(endpoint: string, item: Item, relation: string): Promise<Item[]> {
    return this.#task.view.members(endpoint, item, relation);
  }

  /** The survey of a job template or workflow. It is `{}` if there is none. */
  get_survey(endpoint: string, item: Item): Promise<unknown> {
    return this.#task.view.survey(endpoint, item);
  }

  /** What would change if an object that has the `stored` fields were given the `wanted` ones. */
  compare_fields(endpoint: string, stored: Fields, wanted: Fields): FieldChange[] {
    const { view, concealed, updateSecrets } = this.#task;
    const { rotates, keep } = this.#task.writer;
    const rules: CompareRules = { updateSecrets, rotates, onKept: (secret) => keep(stored.id, secret) };
    const values = compareFields(view, endpoint, stored, wanted, rules);
    return fieldChangesOf(view.catalog, endpoint, values, concealed);
  }

  /** An existing item keeps its fields, but its associations are still converged. */
  create_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    fields: Fields,
    options: Options<this, H> = {},
  ): Ending<H> {
    return this.create_or_update_if_needed(endpoint, existing, existing ? {} : fields, {
      ...options,
      on_update: undefined,
    });
  }

  async update_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    fields: Fields,
    options: Options<this, H> = {},
  ): Ending<H> {
    if (!existing)
      throw new TowerError(`There is no item of ${endpoint} to update; create_or_update_if_needed would make it.`);
    return this.create_or_update_if_needed(endpoint, existing, fields, options);
  }

  async create_or_update_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    fields: Fields,
    options: Options<this, H> = {},
  ): Ending<H> {
    const how = { ...options, update_secrets: options.update_secrets ?? this.#task.updateSecrets };
    const done = await (existing
      ? update(this.#writer(), endpoint, existing, fields, how)
      : create(this.#writer(), endpoint, fields, how));
    return this.#conclude(endpoint, done, done.created ? options.on_create : options.on_update, options) as Ending<H>;
  }

  async delete_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    options: Options<this, H> = {},
  ): Ending<H, Item | null> {
    const writer = this.#writer();
    const done = existing ? await remove(writer, endpoint, existing, options) : undefined;
    return this.#conclude(endpoint, done, options.on_delete, options) as Ending<H, Item | null>;
  }

  /** Converges an item's relations. It never ends the task. */
  async associate_if_needed(endpoint: string, item: Item, associations: Associations): Promise<void> {
    await associate(this.#writer(), endpoint, item, associations);
  }

  get_endpoint<T = Item>(path: string, query?: Query): Promise<Reply<T>> {
    return this.#task.view.get(path, query);
  }

  /** The server's description of a path: its fields, and what the login may do there. */
  options_endpoint<T = Fields>(path: string): Promise<Reply<T>> {
    return this.#task.view.client.request<T>('OPTIONS', path);
  }

  /** Like the two below, it counts as a change and never ends the task. In check mode the reply has a pending id. */
  post_endpoint<T = Item>(path: string, body: Fields = {}, options?: SendOptions): Promise<Reply<T>> {
    return this.#send({ method: 'POST', path, body }, options);
  }

  patch_endpoint<T = Item>(path: string, body: Fields, options?: SendOptions): Promise<Reply<T>> {
    return this.#send({ method: 'PATCH', path, body }, options);
  }

  delete_endpoint<T = unknown>(path: string, options?: SendOptions): Promise<Reply<T>> {
    return this.#send({ method: 'DELETE', path }, options);
  }

  /** A job as it is now. `unified_jobs` finds one of any kind. A job that a check run has planned is `pending`. */
  async get_job(endpoint: string, id: number): Promise<Item> {
    return this.#plannedJob(endpoint, id) ?? findJob(this.#task.view.client, endpoint, id);
  }

  /** Waits for a job of any kind, and throws unless it succeeds in time. A planned job is given back at once. */
  async wait_for_job(endpoint: string, id: number, options?: JobWaitOptions): Promise<Item> {
    return this.#plannedJob(endpoint, id) ?? waitForJob(this.#task.jobs, endpoint, id, options, this.#task.result);
  }

  /**
   * As `wait_for_job`, for a job that someone else has started and that only has to be over before the task goes on.
   * It may be stuck, so a check run does not wait. It says so, and gives undefined.
   */
  async wait_out_job(endpoint: string, id: number, options?: JobWaitOptions): Promise<Item | undefined> {
    if (!this.#task.view.planned) return this.wait_for_job(endpoint, id, options);
    const job = `${wordsOf(endpoint.replace(/s$/, ''))} ${id}`;
    this.warn_unchecked('running job', `The ${job} has not ended, so it is not known whether it succeeds.`);
    return undefined;
  }

  /** As `wait_until`, but `look` is given a job as it is at each poll. A planned job is given back at once. */
  async watch_job(
    endpoint: string,
    id: number,
    what: string,
    look: (job: Item) => Promise<Item | undefined>,
    options?: WaitOptions,
  ): Promise<Item | undefined> {
    const lookNow = async (): Promise<Item | undefined> => look(await this.get_job(endpoint, id));
    return this.#plannedJob(endpoint, id) ?? this.wait_until(what, lookNow, options);
  }

  /** Calls `look`, with pauses, until it gives a value. Gives undefined when the time runs out. */
  wait_until<T>(what: string, look: () => Promise<T | undefined>, options?: WaitOptions): Promise<T | undefined> {
    return poll(this.#task.waiter, what, look, options);
  }

  /**
   * Runs other modules as parts of this task, in the order that their references call for. They add members to
   * relations and remove none. Gives an outcome for each, in the order given, and does not throw if one fails.
   * Each works through a new instance of this object's class, so a subclass is obeyed.
   */
  async run_tasks(subtasks: readonly Subtask[]): Promise<SubtaskOutcome[]> {
    this.#writer();
    return this.#task.connection.runSubtasks(this.#task, subtasks, this.constructor);
  }

  /** Keeps every text in `value` out of diffs, errors and logs. */
  conceal(value: unknown): void {
    this.#task.conceal(value);
  }

  /** Names the objects that a task's `outputs` read. SELF is the first item written unless it is given here. */
  offer(subjects: Task['subjects']): void {
    Object.assign(this.#task.subjects, subjects);
  }

  /** Drops what the run has read, after a write whose effects reach beyond its own item. */
  invalidate(): void {
    this.#task.view.cache.drop();
  }

  warn(message: string): void {
    this.#task.warnings.push(message);
  }

  /** Warns of something that the task could not compare. A plan counts it in its closing line, as one `what`. */
  warn_unchecked(what: string, msg: string): void {
    this.#task.warnUnchecked(what, msg);
  }

  /** Adds keys to the result now, so that the task reports them even if it fails later. */
  set_result(keys: Fields): void {
    Object.assign(this.#task.result, keys);
  }

  /** Ends the task, and gives its result with these keys added. */
  finish<Keys extends Fields>(keys: Keys): Result & Keys;
  finish(keys?: Fields): Result;
  finish(keys: Fields = {}): Result {
    const result = this.#task.report(keys);
    // A write inside a hook belongs to the call that ran the hook, and must not end the task under that call.
    this.#ended = !this.#task.writer.executor.inHook;
    return result;
  }

  #writer(): Writer {
    if (this.#ended)
      throw new TowerError(
        'This task has ended. To write more than once, pass handle_response: false and call finish().',
      );
    return this.#task.writer;
  }

  #plannedJob(endpoint: string, id: number): Item | undefined {
    return this.#task.view.isPlanned(id) ? { id, ...unstartedJob(endpoint) } : undefined;
  }

  async #send<T>(request: Pick<Request, 'method' | 'path' | 'body'>, options: SendOptions = {}): Promise<Reply<T>> {
    const { view, executor } = this.#writer();
    const operation = await requestOf(view, this.#task.concealed, request, options);
    const reply = await executor.request<T>(operation, options.expected, options.effects);
    await executor.afterSending(options.on_sent);
    return reply;
  }

  /** Runs a write's hook, and gives its step or the task's result. `done` is undefined if there was no object. */
  async #conclude(
    endpoint: string,
    done: Converged | undefined,
    hook: Hook<this> | undefined,
    { handle_response = true, batch }: Options<this, boolean>,
  ): Promise<Result | Step<Item | null>> {
    const { subjects, view, writer } = this.#task;
    const { changed = false, item = null, response } = done ?? {};
    // A task is about the first object that it writes. The settings have no id, and a batch has no first object.
    if (item?.id !== undefined && !batch && !subjects.SELF) {
      const kind = view.catalog.kind(endpoint);
      this.offer({ SELF: item });
      this.set_result({ id: item.id, name: view.catalog.nameOf(item, kind), type: kind.type });
    }
    if (item && changed && hook) await writer.executor.runHook(() => hook(this, item));
    return handle_response ? this.finish() : { changed, item, response };
  }
}
