import type { Item } from '../base/items.ts';
import { poll, type Waiter } from '../base/polling.ts';
import { type Fields, isEmpty } from '../base/values.ts';
import { type Association, bodyOf, type Delete, type Operation, type Request, type Update } from '../diff/index.ts';
import {
  deleteAt,
  hasMembership,
  hasStatus,
  hasValues,
  type Reply,
  type RequestOptions,
  type Send,
  sendUnlessDone,
} from '../http/index.ts';
import type { Overlay, View } from '../read/index.ts';
import { withSurvey } from './expected-row.ts';
import { sendCopy } from './send-copy.ts';
import { sendCreate } from './send-create.ts';
import { guardAgainstStrays } from './strays.ts';
import type { Batches, Outcome, Sending, Subject } from './subject.ts';

/** When a member is detached from one of these relations, the server may delete it or move it elsewhere. */
const DETACHING_DELETES = new Set(['labels', 'children', 'groups']);

/** Sends each operation to the server, and keeps the run's cache true to what was written. */
export class Sender {
  constructor(
    private readonly view: View,
    private readonly planned: Overlay,
    private readonly batches: Batches,
    private readonly waiter: Waiter,
  ) {}

  /** The writes that the run has made since the cache was last dropped. */
  get #written(): Overlay {
    return this.view.cache.snapshot.written;
  }

  readonly #send: Send = (method, path, options) => this.view.client.request(method, path, options);

  async perform(operation: Exclude<Operation, Request>, given: Subject): Promise<Outcome> {
    const { view, batches, waiter } = this;
    const subject = { ...given, onStray: guardAgainstStrays(view.client, view.catalog, operation, given.item) };
    const { kind: endpoint } = operation;
    switch (operation.action) {
      case 'create': {
        const outcome = await sendCreate({ view, batches, waiter }, operation, subject);
        this.planned.forget(endpoint, outcome.item);
        this.#written.put(endpoint, outcome.item);
        for (const relation of subject.relations ?? [])
          this.#written.members.start(endpoint, outcome.item.id, relation);
        return outcome;
      }
      case 'copy':
        return sendCopy(view, operation, subject.item);
      case 'update':
        return this.#update(operation, subject);
      case 'delete':
        // The server also deletes what the object held, and clears the references to it.
        return {
          item: subject.item,
          response: await this.#delete(operation, subject).finally(() => view.cache.drop()),
        };
      default:
        await this.#associate(operation, subject);
        return { item: subject.item, response: undefined };
    }
  }

  /** Nothing is known about what such a request changes, so all that was read is dropped. */
  request({ method, path, body, repeatable }: Request): Promise<Reply> {
    return this.view.client.request(method, path, { body, repeatable }).finally(() => this.view.cache.drop());
  }

  async #update(operation: Update, { item: before, onStray }: Sending): Promise<Outcome> {
    const { catalog, cache } = this.view;
    const kind = catalog.kind(operation.kind);
    const path = kind.singleton ?? `${kind.endpoint}/${operation.id}`;
    const body = bodyOf(kind, operation);
    if ('survey_spec' in body) {
      const survey = body.survey_spec;
      await this.#setSurvey(`${path}/survey_spec`, survey as Fields, onStray);
      const item = withSurvey(before, survey);
      this.#written.put(kind.endpoint, item, before);
      return { item, response: undefined };
    }
    const response = await this.#send<Item>('PATCH', path, {
      body,
      recover: hasValues(this.#send, path, body),
      onStray,
    });
    // A setting may change what the server says about anything else.
    if (kind.singleton) cache.drop();
    else this.#written.put(kind.endpoint, response.body);
    return { item: response.body, response };
  }

  async #setSurvey(path: string, survey: Fields, onStray: () => void): Promise<void> {
    const [method, body] = isEmpty(survey) ? (['DELETE', undefined] as const) : (['POST', survey] as const);
    await this.#send(method, path, {
      body,
      recover: hasValues(this.#send, path, body ?? { spec: undefined }),
      onStray,
    });
  }

  async #delete({ kind, via }: Delete, { item, batch }: Subject): Promise<Reply<Item> | undefined> {
    if (via) return this.#setMembership(via, item.id, false).then(() => undefined);
    const { hostDeletes, allHosts } = this.batches;
    if (kind === 'hosts' && batch) return hostDeletes.delete(item.id).then(() => undefined);
    if (kind === 'hosts' && allHosts && (await hostDeletes.deleteIfIdle(item))) return undefined;
    const send = (): Promise<Reply<Item>> => deleteAt(this.#send, `${kind}/${item.id}`) as Promise<Reply<Item>>;
    // For up to a minute after a job has ended, the server refuses to delete what the job used.
    const attempt = (): Promise<Reply<Item> | undefined> =>
      send().catch((error: unknown) =>
        hasStatus(error, 403) && error.message.includes('still processing events') ? undefined : Promise.reject(error),
      );
    return (await poll(this.waiter, "a job's events to be saved", attempt, { timeout: 65 })) ?? send();
  }

  async #associate(
    { action, kind, relation, member }: Association,
    { item, members, onStray }: Sending,
  ): Promise<void> {
    const { catalog } = this.view;
    const row = members?.get(`${member.kind}/${member.id}`) as Item;
    // A list is put in order by detaching members and attaching them again, and a late detach would undo the attach.
    const once = action === 'detach' && catalog.relation(catalog.kind(kind), relation).ordered;
    const send = (): Promise<void> =>
      this.#setMembership(`${kind}/${item.id}/${relation}`, row.id, action === 'attach', { once, onStray });
    // The first grant of a role such as `read` makes a role definition. Of two such grants at once, AWX refuses one.
    await send().catch((error: unknown) =>
      relation === 'roles' && hasStatus(error, 400) && /already exists/i.test(error.message)
        ? send()
        : Promise.reject(error),
    );
    if (action === 'detach' && DETACHING_DELETES.has(relation)) this.view.cache.drop();
    else this.#written.members.put(kind, item.id, relation, row, action === 'attach');
  }

  async #setMembership(path: string, id: number, attached: boolean, options?: RequestOptions): Promise<void> {
    const body = { id, ...(!attached && { disassociate: true }) };
    const recover = hasMembership(this.#send, path, id, attached);
    await sendUnlessDone(this.#send, 'POST', path, { ...options, body, recover });
  }
}
