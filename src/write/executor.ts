import type { Item } from '../base/items.ts';
import type { Waiter } from '../base/polling.ts';
import { settleAll } from '../base/promises.ts';
import type { Fields } from '../base/values.ts';
import type { Operation, Request } from '../diff/index.ts';
import type { Reply } from '../http/index.ts';
import { impactOf, type Overlay, type View } from '../read/index.ts';
import { Sender } from './send.ts';
import { awaitContents } from './send-copy.ts';
import { Simulator } from './simulate.ts';
import type { Batches, Outcome, SideEffect, Subject } from './subject.ts';

export interface ExecutorOptions {
  /** What check-mode tasks have planned. A real write takes its object out of it. */
  planned: Overlay;
  /** Simulate every operation instead of sending it. */
  check: boolean;
  /** Sees each operation before it is carried out, and throws to stop it. */
  approve?: ((operation: Operation) => void) | undefined;
  /** Is called before anything is really sent, also by a hook, and throws to stop that. */
  beforeSending(): void;
  /** Is told each operation once it has been carried out. */
  record(operation: Operation): void;
  batches: Batches;
  waiter: Waiter;
}

/** Carries out a task's operations. Nothing else in towerkit writes to the server, or knows whether it really does. */
export class Executor {
  readonly #backend: Sender | Simulator;
  #runningHooks = 0;

  constructor(
    private readonly view: View,
    private readonly options: ExecutorOptions,
  ) {
    const { check, planned, batches, waiter } = options;
    this.#backend = check ? new Simulator(view, planned) : new Sender(view, planned, batches, waiter);
  }

  /** Runs what has to follow a write that reached the server, such as a hook. In check mode no write does. */
  async afterSending(follow: (() => unknown) | undefined): Promise<void> {
    if (!this.options.check) await follow?.();
  }

  /** True while a hook runs. */
  get inHook(): boolean {
    return this.#runningHooks > 0;
  }

  /** Runs the hook of a write. No plan runs a hook, so what it writes counts as approved with the write that it follows. */
  async runHook(hook: () => unknown): Promise<void> {
    this.#runningHooks++;
    await this.afterSending(hook).finally(() => this.#runningHooks--);
  }

  /**
   * Carries out the operations on one object, in order, and gives the object as it is afterwards.
   * All are approved before the first is made, so a refusal never leaves the object half changed.
   */
  async run(given: readonly Exclude<Operation, Request>[], subject: Subject): Promise<Outcome> {
    if (!given.length) return { item: subject.item, response: undefined };
    const operations = await Promise.all(given.map((operation) => this.#described(operation, subject.item)));
    for (const operation of operations) this.#approve(operation);
    const outcome: Outcome = { item: subject.item, response: undefined };
    const perform = async (operation: Exclude<Operation, Request>): Promise<void> => {
      this.options.waiter.signal?.throwIfAborted();
      const { item, response } = await this.#backend.perform(operation, { ...subject, item: outcome.item });
      Object.assign(outcome, { item, response: outcome.response ?? response });
      this.view.remember(operation.kind, item);
      this.options.record({ ...operation, id: item.id });
      if (operation.action === 'copy')
        await this.afterSending(() => awaitContents(this.view, this.options.waiter, operation, item));
    };
    // A group can have many hosts, so those are sent together. The server checks other members against each other.
    const isHost = (operation: Operation): boolean => 'relation' in operation && operation.relation === 'hosts';
    for (const operation of operations) if (!isHost(operation)) await perform(operation);
    for (const action of ['detach', 'attach'])
      await settleAll(operations.filter((one) => isHost(one) && one.action === action).map(perform));
    return outcome;
  }

  /** Carries out any other request. In check mode the reply has a pending id and the fields of `expected`. */
  async request<T>(
    operation: Request,
    expected: Fields | undefined = operation.body,
    effects: readonly SideEffect[] = [],
  ): Promise<Reply<T>> {
    this.#approve(operation);
    this.options.waiter.signal?.throwIfAborted();
    const reply = await this.#backend.request(operation, expected, effects);
    this.options.record(operation);
    return reply as Reply<T>;
  }

  /** Discards what check mode has planned for an object, because a real task is about to converge it. */
  claim(endpoint: string, item: Item): void {
    if (!this.options.check) this.options.planned.forget(endpoint, item);
  }

  /** An operation with the whole key of its object and, for a deletion that is reviewed, with what that does to others. */
  async #described<O extends Exclude<Operation, Request>>(operation: O, item: Item): Promise<O> {
    const { view, options } = this;
    const { key } = await view.complete(operation);
    const reviewed =
      operation.action === 'delete' && (options.check || options.approve) && view.catalog.has(operation.kind);
    if (!reviewed) return { ...operation, key };
    return { ...operation, key, impact: await impactOf(view.batched(), operation.kind, item, Boolean(operation.via)) };
  }

  #approve(operation: Operation): void {
    if (!this.options.check) this.options.beforeSending();
    if (!this.inHook) this.options.approve?.(operation);
  }
}
