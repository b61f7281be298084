import { dig } from '../base/paths.ts';
import { type Fields, filterValues, mapValues, withoutUndefined } from '../base/values.ts';
import { hasStatus } from '../http/errors.ts';
import { ApiError, type Item, type Reply } from '../http/index.ts';
import { isLink, nameOf } from '../plan/compare.ts';
import { type Associations, associate } from './associate.ts';
import type { HostBatcher } from './bulk.ts';
import { endpointOf, isKnownEndpoint, organizationOf } from './endpoints.ts';
import { queryOf, readAll } from './snapshot.ts';
import { compareAnswering, compareSurvey, writeSurvey } from './survey.ts';
import type { Match } from './table.ts';
import { changeTo, type Task } from './task.ts';
import { withdraw } from './twins.ts';
import { poll } from './wait.ts';

export interface CreateOptions {
  associations?: Associations | undefined;
  /** Where to post the new object, if not to its endpoint: `organizations/3/users`. */
  via?: string | undefined;
  /** Looks for the object again after a lost reply or a lost race. The default goes by its name and parents. */
  find?: (() => Promise<Item | null>) | undefined;
  /** How an object that has no name, such as a token, reads in a diff. */
  name?: string | undefined;
}

type PostOptions = CreateOptions & { batcher?: HostBatcher };

export interface Outcome {
  item: Item;
  response: Reply<Item> | undefined;
  created: boolean;
}

/** `base` as the server would give it back with these fields written, for the lookups of a check run. */
function projected(endpoint: string, base: Fields, fields: Fields, body: Fields): Fields {
  const { type, organizationFrom = '' } = endpointOf(endpoint);
  const links = filterValues(fields, (value, field) => isLink(value) && body[field] === value.id);
  const summaries = mapValues(links, (link) => ({ id: (link as Item).id, name: nameOf(link) }));
  const holder = links[organizationFrom] as Item | undefined;
  const summary_fields = {
    ...filterValues((base.summary_fields ?? {}) as Fields, (_, field) => !(field in body)),
    ...(holder && { organization: dig(holder, 'summary_fields', 'organization') }),
    ...summaries,
  };
  return { type, ...base, ...body, ...(holder && { organization: organizationOf(holder) }), summary_fields };
}

export function identityOf(endpoint: string, body: Fields): Match {
  const { nameField, parents, organizationFrom } = endpointOf(endpoint);
  const keys = Object.keys(parents).map((field) => (field === 'organization' ? (organizationFrom ?? field) : field));
  return Object.fromEntries([nameField, ...keys].map((field) => [field, body[field] ?? null])) as Match;
}

/** An inventory keeps its name until the server has finished deleting it. True once such a one has gone. */
async function outlived(task: Task, endpoint: string, body: Fields): Promise<boolean> {
  const query = queryOf(identityOf(endpoint, body));
  const gone = async (): Promise<true | undefined> =>
    (await readAll(task.connection.client, endpoint, query)).length ? undefined : true;
  return (
    endpoint === 'inventories' && (await poll(task, 'an inventory to be deleted', gone, { timeout: 120 })) === true
  );
}

class RaceLost extends Error {
  constructor(readonly winner: Item) {
    super();
  }
}

async function post(
  task: Task,
  endpoint: string,
  body: Fields,
  options: PostOptions,
  again = false,
): Promise<Reply<Item>> {
  const { client, cache, hosts, twins } = task.connection;
  const batched = endpoint === 'hosts' && !options.via ? await (options.batcher ?? hosts)?.create(body) : undefined;
  if (batched) return { status: 201, body: batched };
  const byIdentity = async (): Promise<Item | null> =>
    (await task.find(endpoint, identityOf(endpoint, body)))[0] ?? null;
  const find = options.find ?? (isKnownEndpoint(endpoint) ? byIdentity : undefined);
  const look = async (): Promise<Reply<Item> | undefined> => {
    cache.drop();
    const item = await find?.();
    return item ? { status: 201, body: item } : undefined;
  };
  try {
    const reply = await client.request<Item>('POST', options.via ?? endpoint, { body, recover: find && look });
    const older = endpointOf(endpoint).unified && (await twins?.older(endpoint, reply.body));
    if (!older) return reply;
    await withdraw(task, endpoint, reply.body);
    throw new RaceLost(older);
  } catch (error) {
    // A duplicate is a 400, or a 500 when both requests got past the server's own check.
    if (!(error instanceof ApiError) || ![400, 409, 500].includes(error.status)) throw error;
    const winner = await look();
    if (winner) throw new RaceLost(winner.body);
    if (again || !(await outlived(task, endpoint, body))) throw error;
    return post(task, endpoint, body, options, true);
  }
}

export async function create(task: Task, endpoint: string, given: Fields, options: PostOptions = {}): Promise<Outcome> {
  const { survey_spec, ...fields } = withoutUndefined(given);
  const survey = await compareSurvey(task, endpoint, null, survey_spec);
  const { body, fields: differences } = await compareAnswering(task, endpoint, {}, fields);
  // An empty text differs from nothing, yet it overrides a default of the server's.
  Object.assign(
    body,
    filterValues(fields, (value, field) => value === '' && !(field in body)),
  );
  const draft = projected(endpoint, {}, fields, body);
  const change = changeTo(
    'create',
    endpoint,
    { name: options.name, ...draft },
    differences.filter(({ path }) => path !== endpointOf(endpoint).nameField),
  );
  let response: Reply<Item> | undefined;
  try {
    response = await task.write(change, () => post(task, endpoint, body, options));
  } catch (error) {
    if (error instanceof RaceLost) return update(task, endpoint, error.winner, given, options.associations);
    throw error;
  }
  const row: Item = { ...draft, ...(response?.body ?? { id: task.overlay.pendingId() }) };
  const made = response?.body.summary_fields ? response.body : row;
  change.id = made.id;
  if (!task.check) task.connection.planned.forget(endpoint, made);
  task.overlay.put(endpoint, made);
  for (const relation of Object.keys(options.associations ?? {}))
    task.overlay.members.start(endpoint, made.id, relation);
  const item = await writeSurvey(task, endpoint, made, survey);
  await associate(task, endpoint, item, options.associations);
  return { item, response, created: true };
}

export async function update(
  task: Task,
  endpoint: string,
  existing: Item,
  given: Fields,
  associations?: Associations,
): Promise<Outcome> {
  const { survey_spec, ...fields } = given;
  if (!task.check) task.connection.planned.forget(endpoint, existing);
  const survey = await compareSurvey(task, endpoint, existing, survey_spec);
  const { body, fields: differences } = await compareAnswering(task, endpoint, existing, fields);
  let response: Reply<Item> | undefined;
  let row = existing;
  if (differences.length) {
    response = await task.write(changeTo('update', endpoint, existing, differences), () =>
      task.connection.client.request<Item>('PATCH', `${endpoint}/${existing.id}`, { body }),
    );
    row = response?.body ?? (projected(endpoint, existing, fields, body) as Item);
    task.overlay.put(endpoint, row, task.check ? existing : undefined);
  }
  const item = await writeSurvey(task, endpoint, row, survey);
  await associate(task, endpoint, item, associations);
  return { item, response, created: false };
}

/** For up to a minute after a job has ended, the server refuses to delete what it used until its events are saved. */
async function sendDelete(task: Task, path: string): Promise<Reply<Item>> {
  const send = (): Promise<Reply<Item>> => task.connection.client.request<Item>('DELETE', path);
  const attempt = (): Promise<Reply<Item> | undefined> =>
    send().catch((error: unknown) =>
      hasStatus(error, 403) && error.message.includes('still processing events') ? undefined : Promise.reject(error),
    );
  return (await poll(task, "a job's events to be saved", attempt, { timeout: 65 })) ?? send();
}

export async function remove(task: Task, endpoint: string, existing: Item): Promise<Reply<Item> | undefined> {
  const { cache, planned } = task.connection;
  const response = await task.write(changeTo('delete', endpoint, existing), () =>
    sendDelete(task, `${endpoint}/${existing.id}`),
  );
  if (task.check) planned.delete(endpoint, existing.id);
  else cache.drop(); // The server deletes what the object held, and clears references to it.
  return response;
}
