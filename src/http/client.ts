import { NoServiceError, TowerError } from '../base/errors.ts';
import { baseUrl } from '../base/host.ts';
import { own } from '../base/values.ts';
import { discover, type Roots } from './discovery.ts';
import { adaptingEda, withoutController } from './eda/index.ts';
import { Gateway } from './gateway/index.ts';
import { withOwnKinds } from './gateway/own-kinds.ts';
import { readAll, readList, readPage } from './paging.ts';
import { Session } from './session.ts';
import { withStoredSchedules } from './suspended-schedules.ts';
import { Transport } from './transport.ts';
import type { ClientOptions, Item, Method, Page, Query, Reply, RequestOptions, Send } from './types.ts';
import { serverUrl, under } from './urls.ts';

/** The controller's API, wherever it is and however one logs in. It does nothing until the first request. */
export class Client {
  /** The base URL, without a trailing slash. */
  readonly host: string;
  readonly #options: ClientOptions;
  readonly #transport: Transport;
  readonly #pending = new Set<Promise<unknown>>();
  #connecting: Promise<Send> | undefined;
  #session: Session | undefined;
  #gateway: Gateway | undefined;
  #services: Roots['services'] = {};
  #closing: Promise<void> | undefined;

  constructor(options: ClientOptions) {
    this.host = baseUrl(options.host);
    this.#options = options;
    this.#transport = new Transport(options);
    options.secrets.add([options.password, options.oauth_token]);
  }

  /**
   * `path` is under the controller's root (`teams/3/roles`), under that of another service (`eda:projects/3`), or a
   * server path as in `related`. A status from 400 up throws.
   */
  async request<T = unknown>(method: Method, path: string, options: RequestOptions<T> = {}): Promise<Reply<T>> {
    const reply = this.#connected().then((send) => send(method, path, options));
    this.#pending.add(reply);
    return reply.finally(() => this.#pending.delete(reply));
  }

  /** Whether the server has a service such as `gateway` or `eda`. It costs no request beyond the first of a run. */
  async hasService(name: string): Promise<boolean> {
    await this.#connected();
    return Boolean(own(this.#services, name));
  }

  /** Drops the little that the client keeps of what it has read: the memberships behind a gateway. */
  dropReads(): void {
    this.#gateway?.memberships.forget();
  }

  page(path: string, query?: Query): Promise<Page> {
    return readPage(this.request.bind(this), path, query);
  }

  /** Every item once, read a page at a time as it is needed. `ordered` keeps the list's own order. */
  list(path: string, query?: Query, { ordered = false } = {}): AsyncIterable<Item> {
    return readList(this.request.bind(this), path, query, ordered);
  }

  /** Every item of a list. */
  all(path: string, query?: Query, { ordered = false } = {}): Promise<Item[]> {
    return readAll(this.request.bind(this), path, query, ordered);
  }

  /** Lets writes in flight finish, revokes the run's token and closes the sockets. Never throws. */
  close(): Promise<void> {
    this.#closing ??= this.#close().catch(() => {});
    return this.#closing;
  }

  async #close(): Promise<void> {
    this.#transport.stop(new TowerError(`The connection to ${this.host} has been closed.`));
    await Promise.allSettled(this.#pending);
    await this.#session?.logOut();
    await this.#transport.close();
  }

  #connected(): Promise<Send> {
    this.#connecting ??= this.#connect().catch((error: unknown) => {
      this.#connecting = undefined;
      throw error;
    });
    return this.#connecting;
  }

  async #connect(): Promise<Send> {
    const { controller, gateway, services } = await discover(this.#transport, this.host, this.#options.api_prefix);
    const tokens = serverUrl(this.host, `${gateway ?? controller}tokens`);
    const session = new Session(this.#options, this.#transport, tokens);
    this.#session = session;
    this.#services = services;
    const send: Send = async (method, path, options = {}) =>
      session.send(method, serverUrl(this.host, under(controller, path), options.query), options);
    const toService: Send = async (method, path, options) => {
      const [prefix, service] = /^([a-z_]+):(?!\/)/.exec(path) ?? [];
      if (!prefix || !service) return send(method, path, options);
      const root = own(services, service);
      if (!root) throw new NoServiceError(`${this.host} has no ${service} service.`);
      return send(method, root + path.slice(prefix.length), options);
    };
    const { references = () => ({}), warn, secrets } = this.#options;
    const { pacing } = this.#transport;
    const withEda = adaptingEda(toService, { host: this.host, secrets, signal: pacing.signal });
    if (!services.controller) return withoutController(withEda, this.host);
    if (!gateway) return withStoredSchedules(withEda, warn);
    const platform = { host: this.host, roots: services, pacing, references, warn };
    this.#gateway = new Gateway(withOwnKinds(withEda, platform), platform);
    return this.#gateway.send;
  }
}
