import { Memo } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import { hasStatus } from '../http/errors.ts';
import type { Item, Query } from '../http/index.ts';
import type { Params } from '../params/index.ts';
import { nameOf } from '../plan/compare.ts';
import { endpointOf } from './endpoints.ts';
import { type Grant, grantsIn } from './grants.ts';
import { membersInRow } from './shortcuts.ts';
import { readAll } from './snapshot.ts';
import { readSurvey } from './survey.ts';
import type { Task } from './task.ts';

/** By the kind of job, the list of what launches it. */
export const LAUNCHED_FROM: Readonly<Record<string, string>> = {
  job: 'job_templates',
  workflow_job: 'workflow_job_templates',
  project_update: 'projects',
  inventory_update: 'inventory_sources',
  system_job: 'system_job_templates',
};

/** The options that stand for a field or relation of the server's, each with that name. */
export function storedParams(params: Params): { name: string; field: string; param: Params[string] }[] {
  return Object.entries(params).flatMap(([name, param]) =>
    param.field === false ? [] : [{ name, field: param.field ?? name, param }],
  );
}

/** Reads much of a server in few requests: each list whole and once, and a relation only where it has members. */
export class Reader extends Memo {
  constructor(readonly task: Task) {
    super();
  }

  /** A list that the server lacks is empty. So is one that the login may not read, with a warning. */
  list(endpoint: string, query: Query = {}): Promise<Item[]> {
    return this.once(`${endpoint}?${JSON.stringify(query)}`, async () => {
      const rows = await this.permitted(endpoint, readAll(this.task.connection.client, endpoint, query));
      return rows?.filter((row) => !row.pending_deletion) ?? [];
    });
  }

  async permitted<T>(what: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (hasStatus(error, 403)) this.task.warnings.push(`This login may not read ${what}, so they are left out.`);
      else if (!hasStatus(error, 404)) throw error;
      return undefined;
    }
  }

  /** The rows of a list, by the value of one field. */
  async where(endpoint: string, field: string, value: unknown, query?: Query): Promise<Item[]> {
    const index = await this.once(`${endpoint}#${field}${JSON.stringify(query)}`, async () => {
      const rows = new Map<unknown, Item[]>();
      for (const row of await this.list(endpoint, query))
        if (!rows.get(row[field])?.push(row)) rows.set(row[field], [row]);
      return rows;
    });
    return index.get(value) ?? [];
  }

  /** The object that a field refers to. One that no list shows is given as the row summarises it. */
  async linked(row: Fields, field: string, endpoint: string): Promise<Item | null> {
    const summary = dig(row, 'summary_fields', field) as Fields | undefined;
    const id = field in row ? row[field] : summary?.id;
    if (typeof id !== 'number') return null;
    const kind = String(summary?.unified_job_type ?? '');
    const list = endpoint === 'unified_job_templates' ? LAUNCHED_FROM[kind] : endpoint;
    const [found] = list ? await this.where(list, 'id', id) : [];
    return found ?? { ...summary, id, type: list ? endpointOf(list).type : kind };
  }

  /** The members of a relation, from `of`. Those of a group have only their name and inventory. */
  async members(endpoint: string, row: Item, relation: string, of: string): Promise<Item[]> {
    if (endpoint === 'groups') return this.#inGroup(row, relation, of);
    const listed = membersInRow(row, relation);
    if (listed) return Promise.all(listed.map(async (one) => (await this.where(of, 'id', one.id))[0] ?? one));
    const possible = (await this.list(of)).length > 0 && (await this.#mayHave(endpoint, row, relation));
    return possible ? this.list(`${endpoint}/${row.id}/${relation}`) : [];
  }

  /** What an object stores for one option: a value, the object that it refers to, or a relation's members. */
  value(endpoint: string, row: Item, field: string, param: Params[string]): Promise<unknown> {
    if (param.endpoint) return this.linked(row, field, param.endpoint);
    if (param.element?.endpoint) return this.members(endpoint, row, field, param.element.endpoint);
    return field === 'survey_spec' ? readSurvey(this.task, endpoint, row) : Promise.resolve(row[field]);
  }

  /** Who has a credential that is in no organization: the first by name, if several do. */
  async owner(item: Item): Promise<Item | undefined> {
    if (item.type !== 'credential' || item.organization !== null || item.managed) return undefined;
    const owners = (dig(item, 'summary_fields', 'owners') ?? []) as Item[];
    // The server records no owner on a superuser's own credential.
    const users = owners.length
      ? owners.filter(({ type }) => type === 'user')
      : await this.where('users', 'is_superuser', true);
    return users.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))[0];
  }

  async grants(holder: Item): Promise<Grant[]> {
    const endpoint = `${holder.type}s`;
    // Every team holds a role on itself, so no filter tells which have others.
    if (endpoint === 'users' && !(await this.#mayHave(endpoint, holder, 'roles'))) return [];
    return grantsIn(await this.list(`${endpoint}/${holder.id}/roles`), (list, id) => this.where(list, 'id', id));
  }

  /** One filtered list answers for all objects of the endpoint. A server that lacks the filter is asked about each. */
  async #mayHave(endpoint: string, { id }: Item, relation: string): Promise<boolean> {
    const filter = `${relation}__isnull`;
    const ids = await this.once(`${endpoint}?${filter}`, () =>
      readAll(this.task.connection.client, endpoint, { [filter]: false }).then(
        (rows) => new Set(rows.map((row) => row.id)),
        (error: unknown) => (hasStatus(error, 400, 403) ? undefined : Promise.reject(error)),
      ),
    );
    return ids?.has(id) ?? true;
  }

  async #inGroup({ inventory, name }: Item, relation: string, of: string): Promise<Item[]> {
    const path = `inventories/${inventory}/script`;
    const script = await this.once(path, () => this.task.connection.client.request('GET', path, { query: { all: 1 } }));
    const names = (dig(script.body, String(name), relation) ?? []) as string[];
    return names.map((member) => ({ id: 0, type: endpointOf(of).type, name: member, inventory }));
  }
}
