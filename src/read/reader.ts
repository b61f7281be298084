import { NoServiceError } from '../base/errors.ts';
import { type Item, nameOf } from '../base/items.ts';
import { Memo } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import { type Catalog, type Kind, type Match, UNIFIED } from '../catalog/index.ts';
import { hasStatus, type Query, type Reply } from '../http/index.ts';
import type { Param } from '../params/index.ts';
import { Descriptions } from './descriptions.ts';
import { unlessScriptFails } from './inventory-script.ts';
import { seesEverything } from './login.ts';
import { membersInRow } from './summaries.ts';
import { Table } from './table.ts';
import { havingMembers } from './whole-lists.ts';

/** The methods of `TowerModule` that a reader calls. */
export interface Server {
  get_all(endpoint: string, filter?: Fields): Promise<Item[]>;
  get_members(endpoint: string, item: Item, relation: string): Promise<Item[]>;
  get_survey(endpoint: string, item: Item): Promise<unknown>;
  get_endpoint(path: string, query?: Query): Promise<Reply>;
  options_endpoint(path: string): Promise<Reply>;
  warn(message: string): void;
}

/** A role that a user or team was granted. */
export interface Grant<Resource = Item> {
  /** The role as the server shows it, such as `Project Admin`. */
  title: string;
  /** The role as the role module takes it, such as `project_admin`. */
  role: string;
  resource: Resource;
}

/** Reads much of a server in few requests: each list whole and once, and a relation only where it has members. */
export class Reader {
  readonly descriptions = new Descriptions((path) => this.server.options_endpoint(path));
  readonly #reads = new Memo();

  constructor(
    readonly server: Server,
    readonly catalog: Catalog,
  ) {}

  /** Every object at a path. A list that the server lacks is empty. So is one that the login may not read. */
  list(path: string, query: Query = {}): Promise<Item[]> {
    return this.#reads.once(`${path}?${JSON.stringify(query)}`, async () => {
      // The run's cache answers no filter that sets an order, so these are the server's own rows.
      const rows = await this.permitted(path, this.server.get_all(path, { ...query, order_by: 'id' }));
      return rows?.filter((row) => !row.pending_deletion) ?? [];
    });
  }

  /** Gives undefined for what the server lacks and, with a warning, for what the login may not read. */
  async permitted<T>(what: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (hasStatus(error, 403)) this.server.warn(`This login may not read ${what}, so they are left out.`);
      else if (!hasStatus(error, 404) && !(error instanceof NoServiceError)) throw error;
      return undefined;
    }
  }

  /** The rows of a list that have these values. `query` narrows the list on the server. */
  async where(endpoint: string, match: Match, query?: Query): Promise<Item[]> {
    const key = `table of ${endpoint}?${JSON.stringify(query)}`;
    return (await this.#reads.once(key, async () => new Table(await this.list(endpoint, query)))).find(match);
  }

  kindOf(row: Item): Kind {
    return this.catalog.ofType(row.type) ?? this.catalog.kind(`${row.type}s`);
  }

  /** The object that a field refers to. One that no list shows is given as the row summarises it, as `hidden`. */
  async linked(row: Fields, field: string, endpoint: string): Promise<Item | null> {
    const summary = dig(row, 'summary_fields', field) as Fields | undefined;
    const id = field in row ? row[field] : summary?.id;
    if (typeof id !== 'number') return null;
    const jobType = summary?.unified_job_type;
    const kind = endpoint === UNIFIED ? this.catalog.launching(jobType) : this.catalog.kind(endpoint);
    const [found] = kind ? await this.where(kind.endpoint, { id }) : [];
    // The gateway's rows do not say what they are.
    if (found) return found.type ? found : { ...found, type: kind?.type };
    return { ...summary, id, type: kind?.type ?? jobType, hidden: true };
  }

  /**
   * The names of an object and of all its parents, as `awx export` writes them. They are the same on every server.
   * With `owners`, the key of a personal credential also has the name of its `user`.
   */
  async naturalKey(row: Item, { owners = false } = {}): Promise<Fields> {
    const kind = this.kindOf(row);
    const key: Fields = { [kind.nameField]: this.catalog.nameOf(row, kind) };
    if (row.hidden) return { ...key, type: row.type };
    for (const [field, endpoint] of Object.entries(kind.parents)) {
      const parent = await this.linked(row, field, endpoint);
      key[field] = parent && (await this.naturalKey(parent, { owners }));
    }
    for (const field of kind.qualifiers) key[field] = row[field];
    const owner = owners && (await this.owner(row));
    return { ...key, ...(owner && { user: nameOf(owner) }), type: row.type };
  }

  /** What an object stores for one option: a value, the object that it refers to, or a relation's members. */
  value(endpoint: string, row: Item, field: string, param: Param): Promise<unknown> {
    if (param.endpoint) return this.linked(row, field, param.endpoint);
    if (param.element?.endpoint) return this.members(endpoint, row, field, param.element.endpoint);
    return field === 'survey_spec' ? this.server.get_survey(endpoint, row) : Promise.resolve(row[field]);
  }

  /** The user who owns a credential that is in no organization. If several do, it is the first by name. */
  async owner(item: Item): Promise<Item | undefined> {
    if (item.type !== 'credential' || item.organization !== null || item.managed) return undefined;
    const owners = (dig(item, 'summary_fields', 'owners') ?? []) as Item[];
    // The server records no owner on a superuser's own credential.
    const users = owners.length
      ? owners.filter(({ type }) => type === 'user')
      : await this.where('users', { is_superuser: true });
    return users.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))[0];
  }

  /** The roles of a user or team. A role on the whole system, or on an object that is not found, has no resource. */
  async grants(grantee: Item): Promise<Grant<Item | null>[]> {
    const grants = (await this.roles(grantee)).map(async ({ id, name, summary_fields: summary }) => {
      const [kind, on] = [this.catalog.ofType(dig(summary, 'resource_type')), dig(summary, 'resource_id')];
      const [resource] = kind && typeof on === 'number' ? await this.where(kind.endpoint, { id: on }) : [];
      return { title: String(name), resource: resource ?? null, role: this.roleName(resource, id) };
    });
    return Promise.all(grants);
  }

  /** What the role module calls a role, such as `project_admin`. Only the object that the role is on says that. */
  roleName(resource: Item | undefined, id: unknown): string {
    const roles = Object.entries((dig(resource, 'summary_fields', 'object_roles') ?? {}) as Record<string, Item>);
    return roles.find(([, one]) => one.id === id)?.[0].replace(/_role$/, '') ?? '';
  }

  protected async roles(grantee: Item): Promise<Item[]> {
    // Every team holds a role on itself, so no filter tells which teams have others.
    if (grantee.type === 'user' && !(await this.#mayHave('users', grantee, 'roles'))) return [];
    return this.list(`${grantee.type}s/${grantee.id}/roles`);
  }

  /** The members of a relation, which are listed at `of`. Those of a group have only their name and inventory. */
  async members(endpoint: string, row: Item, relation: string, of: string): Promise<Item[]> {
    if (endpoint === 'groups') return this.#inGroup(row, relation, of);
    const [listed, { type }] = [membersInRow(row, relation), this.catalog.kind(of)];
    const whole = (members: Item[]): Promise<Item[]> =>
      Promise.all(
        members.map(async (one) => (await this.where(of, { id: one.id }))[0] ?? { ...one, type, hidden: true }),
      );
    if (listed) return whole(listed);
    // An object may have a member that the login cannot list, as an organization's admin cannot list instance groups.
    const none = !(await this.list(of)).length && (await this.list('me')).some(seesEverything);
    if (none || !(await this.#mayHave(endpoint, row, relation))) return [];
    const path = `${endpoint}/${row.id}/${relation}`;
    const reading = this.#reads.once(path, () =>
      this.permitted(path, this.server.get_members(endpoint, row, relation)),
    );
    return whole((await reading)?.filter((member) => !member.pending_deletion) ?? []);
  }

  /** Whether a relation may have members. One filtered list tells for all objects; without that filter, any may. */
  async #mayHave(endpoint: string, { id }: Item, relation: string): Promise<boolean> {
    const ids = await this.#reads.once(`${endpoint} having ${relation}`, () =>
      havingMembers((query) => this.server.get_all(endpoint, query), relation),
    );
    return ids?.has(id) ?? true;
  }

  async #inGroup({ id, inventory, name }: Item, relation: string, of: string): Promise<Item[]> {
    const path = `inventories/${inventory}/script`;
    const script = await this.#reads.once(path, () =>
      this.server.get_endpoint(path, { all: 1 }).catch(unlessScriptFails),
    );
    if (!script) return this.list(`groups/${id}/${relation}`);
    const names = (dig(script.body, String(name), relation) ?? []) as string[];
    return names.map((member) => ({ id: 0, type: this.catalog.kind(of).type, name: member, inventory }));
  }
}
