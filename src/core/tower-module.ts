import { TowerError } from '../base/errors.ts';
import { type Fields, toJson } from '../base/values.ts';
import type { Item, Query, Reply } from '../http/index.ts';
import type { Ref } from '../params/index.ts';
import { nameOf } from '../plan/compare.ts';
import { type Associations, associate } from './associate.ts';
import { type ConnectOptions, runnerFor } from './connect-options.ts';
import { type CreateOptions, create, type Outcome, remove, update } from './converge.ts';
import { endpointOf } from './endpoints.ts';
import { type JobWaitOptions, waitForJob } from './jobs.ts';
import type { Result } from './module.ts';
import { type Filter, get, type SendOptions, search, send } from './requests.ts';
import { findRef, onlyOne, resolveRef, type Scope } from './resolve.ts';
import type { Task } from './task.ts';
import { poll, type WaitOptions } from './wait.ts';

/** Runs after its own call has changed something, and never in check mode. */
export type Hook<M = TowerModule> = (module: M, item: Item) => unknown;

export interface WriteOptions<M = TowerModule> extends CreateOptions {
  on_create?: Hook<M> | undefined;
  on_update?: Hook<M> | undefined;
  on_delete?: Hook<M> | undefined;
  /** False keeps stored secrets instead of rewriting them. */
  update_secrets?: boolean | undefined;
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

const tasks = new WeakMap<TowerModule, Task>();

/** The core's way in. It is not part of the public API. */
export function taskOf(module: TowerModule): Task {
  return tasks.get(module) as Task;
}

/** One task's work on the server. Use it directly, subclass it, or get one in a module's `run`. */
export class TowerModule {
  readonly #task: Task;
  #ended = false;
  #hooks = 0;

  /** Reads tower_cli.cfg, the environment and `options`. It logs in with every request, so there is nothing to close. */
  static async load<M extends TowerModule>(this: new (task: Task) => M, options: ConnectOptions = {}): Promise<M> {
    const runner = runnerFor(options, { basicRequests: Infinity });
    return new this(await runner.lend({ check: options.check }));
  }

  constructor(task: Task) {
    this.#task = task;
    tasks.set(this, task);
  }

  /** The item or null; several is an error. */
  async get_one(endpoint: string, filter: Filter): Promise<Item | null> {
    return onlyOne(await this.get_all(endpoint, filter), `The filter ${toJson(filter)} on ${endpoint}`);
  }

  get_all(endpoint: string, filter: Filter = {}): Promise<Item[]> {
    return search(this.#task, endpoint, filter);
  }

  /** The object that a name, id, named URL, natural key or earlier result means, or null. */
  find(endpoint: string, ref: Ref, scope?: Scope): Promise<Item | null> {
    return findRef(this.#task, endpoint, ref, scope);
  }

  /** As `find`, but a missing object is an error. */
  resolve(endpoint: string, ref: Ref, scope?: Scope): Promise<Item> {
    return resolveRef(this.#task, endpoint, ref, scope);
  }

  async resolve_name_to_id(endpoint: string, ref: Ref, scope?: Scope): Promise<number> {
    return (await this.resolve(endpoint, ref, { needs: [], ...scope })).id;
  }

  /** The members of one of an item's relations. Only `id` is sure to be there. */
  get_members(endpoint: string, item: Item, relation: string): Promise<Item[]> {
    return this.#task.members(endpoint, item, relation);
  }

  /** An existing item keeps its fields; its associations are still converged. */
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

  create_or_update_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    fields: Fields,
    options: Options<this, H> = {},
  ): Ending<H> {
    return this.#write(endpoint, options, async (task) => {
      task.updateSecrets = options.update_secrets ?? task.updateSecrets;
      const outcome: Outcome = existing
        ? await update(task, endpoint, existing, fields, options.associations)
        : await create(task, endpoint, fields, options);
      return { ...outcome, hook: outcome.created ? options.on_create : options.on_update };
    }) as Ending<H>;
  }

  delete_if_needed<H extends boolean = true>(
    endpoint: string,
    existing: Item | null,
    options: Options<this, H> = {},
  ): Ending<H, Item | null> {
    return this.#write(endpoint, options, async (task) => ({
      item: existing,
      response: existing ? await remove(task, endpoint, existing) : undefined,
      hook: options.on_delete,
    })) as Ending<H, Item | null>;
  }

  /** Converges an item's relations. It never ends the task. */
  associate_if_needed(endpoint: string, item: Item, associations: Associations): Promise<void> {
    return associate(this.#open(), endpoint, item, associations);
  }

  get_endpoint<T = Item>(path: string, query?: Query): Promise<Reply<T>> {
    return get(this.#task, path, query);
  }

  /** Like the two below: counts as a change, never ends the task, and in check mode answers with a pending id. */
  async post_endpoint<T = Item>(path: string, body: Fields = {}, options?: SendOptions): Promise<Reply<T>> {
    return send(this.#open(), 'POST', path, body, options);
  }

  async patch_endpoint<T = Item>(path: string, body: Fields, options?: SendOptions): Promise<Reply<T>> {
    return send(this.#open(), 'PATCH', path, body, options);
  }

  async delete_endpoint<T = unknown>(path: string, options?: SendOptions): Promise<Reply<T>> {
    return send(this.#open(), 'DELETE', path, undefined, options);
  }

  /** Waits for a job of any kind, and throws unless it succeeds in time. */
  wait_for_job(endpoint: string, id: number, options?: JobWaitOptions): Promise<Item> {
    return waitForJob(this.#task, endpoint, id, options);
  }

  /** Calls `look`, with pauses, until it gives a value. Gives undefined when the time runs out. */
  wait_until<T>(what: string, look: () => Promise<T | undefined>, options?: WaitOptions): Promise<T | undefined> {
    return poll(this.#task, what, look, options);
  }

  /** Keeps every text in `value` out of diffs, errors and logs. */
  conceal(value: unknown): void {
    this.#task.conceal(value);
  }

  /** Names the objects that a task's `outputs` read. SELF is the first item written unless given here. */
  offer(subjects: Task['subjects']): void {
    Object.assign(this.#task.subjects, subjects);
  }

  /** Drops what the run has read, after a write whose effects reach beyond its own item. */
  invalidate(): void {
    this.#task.connection.cache.drop();
  }

  warn(message: string): void {
    this.#task.warnings.push(message);
  }

  /** Ends the task, and gives its result with these keys added. */
  finish(keys: Fields = {}): Result {
    const result = this.#task.report(keys);
    this.#ended = !this.#hooks;
    return result;
  }

  #open(): Task {
    if (this.#ended)
      throw new TowerError(
        'This task has ended. To write more than once, pass handle_response: false and call finish().',
      );
    return this.#task;
  }

  async #write(
    endpoint: string,
    { handle_response = true }: { handle_response?: boolean },
    perform: (task: Task) => Promise<Omit<Step<Item | null>, 'changed'> & { hook: Hook<never> | undefined }>,
  ): Promise<Result | Step<Item | null>> {
    const task = this.#open();
    const before = task.changes.length;
    const { item, response, hook } = await perform(task);
    const changed = task.changes.length > before;
    // In a compound flow the first item is the one that the task is about.
    if (item && !task.subjects.SELF) {
      task.subjects.SELF = item;
      Object.assign(task.result, { id: item.id, name: nameOf(item), type: endpointOf(endpoint).type });
    }
    if (item && changed && !task.check) {
      this.#hooks++; // A write inside a hook belongs to this call, and cannot end the task under it.
      try {
        await hook?.(this as never, item);
      } finally {
        this.#hooks--;
      }
    }
    return handle_response ? this.finish() : { changed, item, response };
  }
}
