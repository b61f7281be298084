import type { Secrets } from '../../base/secrets.ts';
import { type Fields, isMap, own } from '../../base/values.ts';
import { ApiError } from '../errors.ts';
import type { Item, Method, Page, Reply, RequestOptions, Send } from '../types.ts';
import { serverUrl } from '../urls.ts';
import { ACTIVATIONS, Activations, credentialsOf } from './activations.ts';
import { filtered } from './filters.ts';
import { type EdaList, LISTS } from './lists.ts';
import { bodyFor, Rows } from './rows.ts';

export { withoutController } from './alone.ts';

/** A path such as `eda:credentials/3/copy`: its list, its id and what follows that. */
const PATH = /^eda:(\w+)(?:\/(\d+)(?:\/(\w+))?)?\/?(?:\?(.*))?$/;

interface Server {
  host: string;
  secrets: Secrets;
  signal: AbortSignal | undefined;
}

/** The requests to one EDA server's adapted lists. */
class Adapter {
  readonly #rows: Rows;
  readonly #activations: Activations;

  constructor(
    private readonly send: Send,
    private readonly server: Server,
  ) {
    this.#rows = new Rows(send);
    this.#activations = new Activations(this.#rows, server.signal);
  }

  /** Gives undefined for a path that is not adapted. */
  request(method: Method, target: string, options: RequestOptions): Promise<Reply> | undefined {
    const [, list = '', id, action, query = ''] = PATH.exec(target) ?? [];
    const described = own(LISTS, list);
    if (!described) return undefined;
    const base = `eda:${described.path}${id ? `/${id}` : ''}`;
    const { searchParams } = serverUrl(this.server.host, `/?${query}`, options.query);
    if (method === 'GET' && !id) {
      const reading = this.#rows.all(described.path, { name: searchParams.get('name') ?? undefined });
      return this.#page(list, reading, searchParams);
    }
    if (method === 'GET' && list === ACTIVATIONS && action === 'eda_credentials') {
      const reading = this.send<Item>('GET', base).then(({ body }) => credentialsOf(body));
      return this.#page('credentials', reading, searchParams);
    }
    const path = `${base}${action ? `/${action}` : ''}${query && `?${query}`}`;
    if (method === 'OPTIONS' || (action && action !== 'copy')) return this.send(method, path, options);
    return method === 'DELETE' ? this.#delete(list, path, options) : this.#object(method, list, path, options, !id);
  }

  #adapt(list: string, row: Item): Promise<Item> {
    return list === ACTIVATIONS ? this.#activations.adapt(row) : this.#rows.adapt(list, row);
  }

  /** All rows that match, as one page. */
  async #page(list: string, reading: Promise<Item[]>, search: URLSearchParams): Promise<Reply<Page>> {
    const rows = await Promise.all((await reading).map((row) => this.#adapt(list, row)));
    const results = filtered(rows, search, (key) => {
      const body = { detail: `EDA's lists have no filter ${key}.` };
      throw new ApiError('GET', `eda:${list}`, { status: 400, body }, this.server.secrets);
    });
    return { status: 200, body: { count: results.length, next: null, results } };
  }

  async #object(method: Method, list: string, path: string, options: RequestOptions, isNew: boolean): Promise<Reply> {
    if (list === ACTIVATIONS && method === 'PATCH')
      return { status: 200, body: await this.#adapt(list, await this.#activations.update(path, options)) };
    // What the caller's look-up finds after a lost reply has been adapted already.
    let recovered: Reply | undefined;
    const recover = async (): Promise<Reply | undefined> => {
      recovered = await options.recover?.();
      return recovered;
    };
    const body = isMap(options.body) ? await this.#body(list, options.body, isNew) : options.body;
    const reply = await this.send(method, path, { ...options, body, recover: options.recover && recover });
    return recovered || !isMap(reply.body) ? reply : { ...reply, body: await this.#adapt(list, reply.body as Item) };
  }

  async #body(list: string, fields: Fields, isNew: boolean): Promise<Fields> {
    if (list === ACTIVATIONS) return this.#activations.bodyFor(fields);
    const described = LISTS[list] as EdaList;
    return bodyFor(described, { ...(isNew && described.defaults), ...fields });
  }

  async #delete(list: string, path: string, options: RequestOptions): Promise<Reply> {
    const reply = await this.send('DELETE', path, options);
    if (list === ACTIVATIONS) await this.#activations.awaitDeletion(path);
    return reply;
  }
}

/**
 * Makes Event-Driven Ansible's lists behave as the controller's do: exact filters, rows with a `type`, and ids in the
 * references. The ids of organizations stay EDA's own here. Any other path is passed on as it is.
 */
export function adaptingEda(send: Send, server: Server): Send {
  const adapter = new Adapter(send, server);
  return <T>(method: Method, target: string, options: RequestOptions<T> = {}): Promise<Reply<T>> =>
    (adapter.request(method, target, options) as Promise<Reply<T>> | undefined) ?? send(method, target, options);
}
