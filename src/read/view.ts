import { type Item, isPending } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isMap } from '../base/values.ts';
import {
  type Catalog,
  endpointsOf,
  holderOf,
  type KnownRows,
  type Match,
  type Target,
  targetOf,
  UNIFIED,
} from '../catalog/index.ts';
import type { Client, Query, Reply } from '../http/index.ts';
import { Cache } from './cache.ts';
import type { Overlay } from './overlay.ts';

/** The relations whose members the server gives to a copy. */
const COPIED_RELATIONS = /^(labels|instance_groups|credentials|hosts|children|\w+_nodes)$/;

/** True for a path such as `inventories/-3/hosts`, which leads through an object that is only planned. */
export function isPendingPath(path: string): boolean {
  return /\/-\d+(\/|$)/.test(path);
}

/** The server as one task sees it: what the run has read and written and, in a check run, what it has planned. */
export class View {
  /** The objects that the task's references turned out to mean. */
  readonly referenced = new Set<Item>();
  readonly #rows = new Map<string, Item>();

  constructor(
    readonly catalog: Catalog,
    readonly client: Client,
    readonly cache: Cache,
    /** The writes that check-mode tasks would have made. Only those tasks are given it. */
    readonly planned?: Overlay,
    /** The name of the organization in which a name alone is sought, and nowhere else. */
    readonly home?: string,
  ) {}

  /** The rows that this view has given out, from which an object's key is made without further requests. */
  readonly known: KnownRows = (endpoint, id) => this.#rows.get(`${endpoint}/${id}`);

  remember(endpoint: string, row: Item): void {
    const kind = this.catalog.ofType(row.type) ?? this.catalog.kind(endpoint);
    for (const name of endpointsOf(kind)) this.#rows.set(`${name}/${row.id}`, row);
  }

  /** True for the id of an object or job that exists only in the plan that this view sees. */
  isPlanned(id: unknown): boolean {
    return this.planned !== undefined && isPending(id);
  }

  target(endpoint: string, row: Fields): Target {
    return targetOf(this.catalog, endpoint, row, this.known);
  }

  /** A target whose key names all its holders. A row summarises only the nearest, so the others may have to be read. */
  async complete(target: Target): Promise<Target> {
    const holder = holderOf(this.catalog.kind(target.kind));
    const parent = holder && target.key[holder.field];
    if (!holder || !isMap(parent)) return target;
    const { endpoint } = this.catalog.ofType(parent.type) ?? holder;
    const next = holderOf(this.catalog.kind(endpoint));
    if (!next) return target;
    const [row] = next.field in parent ? [] : await this.find(endpoint, { id: parent.id as number });
    const kind = this.catalog.ofType(row?.type)?.endpoint ?? endpoint;
    const read = row && { ...(endpoint === UNIFIED && { type: row.type }), ...this.target(kind, row).key };
    const { key } = await this.complete({ kind, key: { ...parent, ...read } });
    return { ...target, key: { ...target.key, [holder.field]: key } };
  }

  /** A view that keeps what it reads and reads whole lists where that pays, for a question that takes many lookups. */
  batched(): View {
    const { catalog, client, cache, planned } = this;
    if (cache.options.batch) return this;
    return new View(catalog, client, new Cache(catalog, client, { batch: true, maxAge: Infinity }), planned);
  }

  /** `needs` names the fields that the caller will read, which may allow a cheaper request. */
  async find(endpoint: string, match: Match, needs?: readonly string[]): Promise<Item[]> {
    const rows = await this.cache.snapshot.find(endpoint, match, needs);
    // Some rows, such as those of role definitions, do not say what they are.
    const typed = (row: Item): Item => (row.type ? row : { ...row, type: this.catalog.kind(endpoint).type });
    const live = rows.filter((row) => !row.pending_deletion).map(typed);
    const found = this.withPlanned(endpoint, match, live);
    for (const row of found) this.remember(endpoint, row);
    return found;
  }

  /** Rows that were read past the cache, as they would be after the planned writes. */
  withPlanned(endpoint: string, match: Match, rows: Item[]): Item[] {
    return this.planned?.over(endpoint, match, rows) ?? rows;
  }

  /** The members of a relation. Given `among`, those that have none of these ids may be left out. */
  async members(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    const { planned, catalog } = this;
    const read = (): Promise<Item[]> => this.#storedMembers(endpoint, item, relation, among);
    if (!planned) return read();
    const members = await planned.members.over(endpoint, item.id, relation, read);
    const memberEndpoint = catalog.relation(catalog.kind(endpoint), relation).endpoint;
    return members.filter(({ id }) => !planned.isDeleted(memberEndpoint, id));
  }

  /** A template's survey, which has a path of its own. The template's row says whether there is one. */
  async survey(endpoint: string, item: Item): Promise<unknown> {
    if (item.survey_spec !== undefined) return item.survey_spec;
    const origin = this.planned?.origins.get(item.id);
    if (origin) return this.survey(endpoint, origin.original);
    if (isPending(item.id) || !dig(item, 'summary_fields', 'survey')) return {};
    return (await this.client.request('GET', `${endpoint}/${item.id}/survey_spec`)).body;
  }

  /** Whatever is at a path, never from the cache. A path through a planned object gives an empty body. */
  async get<T>(path: string, query?: Query): Promise<Reply<T>> {
    if (isPendingPath(path)) return { status: 200, body: {} as T };
    const reply = await this.client.request<T>('GET', path, { query });
    const planned = this.planned?.singletons.get(path);
    return planned ? { ...reply, body: { ...reply.body, ...planned } } : reply;
  }

  /** The members before the planned edits. A planned object has none, unless it is a copy. */
  async #storedMembers(endpoint: string, item: Item, relation: string, among?: readonly number[]): Promise<Item[]> {
    if (!isPending(item.id)) return this.cache.snapshot.members(endpoint, item, relation, among);
    const origin = this.planned?.origins.get(item.id);
    if (!origin || !COPIED_RELATIONS.test(relation)) return [];
    const { original, edits, copies } = origin;
    const members = await edits.over(endpoint, original.id, relation, () =>
      this.#storedMembers(endpoint, original, relation),
    );
    return members.map((member) => copies.get(`${member.type}/${member.id}`) ?? member);
  }
}
