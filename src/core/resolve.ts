import { NotFoundError, TaskError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, isEmpty, isMap } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { NAME_KEYS, type Ref } from '../params/index.ts';
import { nameOf } from '../plan/compare.ts';
import { endpointOf, endpointOfType, organizationOf, parentNameOf, wordsOf } from './endpoints.ts';
import type { Match } from './table.ts';
import type { Task } from './task.ts';

export interface Scope {
  /** Sought here first, then anywhere. */
  organization?: number | null | undefined;
  /** Fields that the object must have. */
  within?: Match | undefined;
  /** The fields that the caller will read, which may allow a cheaper read. */
  needs?: readonly string[] | undefined;
}

/** The largest id that the server's database can compare with. */
const MAX_ID = 2 ** 31 - 1;

function describe(item: Item): string {
  const parent = parentNameOf(item);
  return `${wordsOf(item.type)} "${nameOf(item)}"${parent ? ` in ${parent}` : ''} (id ${item.id})`;
}

/** The one candidate, or null. */
export function onlyOne(candidates: readonly Item[], sought: string): Item | null {
  if (candidates.length < 2) return candidates[0] ?? null;
  const listed = [...candidates.slice(0, 10).map(describe), ...(candidates.length > 10 ? ['...'] : [])].join(', ');
  throw new TaskError(`${sought} matches ${candidates.length} objects: ${listed}. Give an organization or an id.`, {
    total_results: candidates.length,
  });
}

/** `name++parent++grandparent` as a natural key. Takes its parts off the front of `parts`. */
function keyOfNamedUrl(endpoint: string, parts: string[]): Fields | null {
  const part = parts.shift();
  if (!part) return null;
  const [name = '', kind] = part.split(/(?<!\[)\+(?!\])/);
  const parents = Object.entries(endpointOf(endpoint).parents).map(([field, of]) => [field, keyOfNamedUrl(of, parts)]);
  const typed = endpoint === 'credential_types';
  return { name: (typed ? name : part).replaceAll('[+]', '+'), ...(typed && { kind }), ...Object.fromEntries(parents) };
}

async function byNaturalKey(task: Task, endpoint: string, key: Fields, scope: Scope): Promise<Item[]> {
  const typed = endpointOfType(key.type);
  if (typed && typed !== endpoint) {
    if (endpoint === 'unified_job_templates' && endpointOf(typed).unified) return byNaturalKey(task, typed, key, scope);
    throw new TaskError(`The ${label(typed, key)} was given where the ${wordsOf(endpointOf(endpoint).type)} belongs.`);
  }
  if (typeof key.id === 'number') return task.find(endpoint, { ...scope.within, id: key.id }, scope.needs);
  const parents = { organization: 'organizations', ...endpointOf(endpoint).parents };
  const within: Record<string, Match[string]> = { ...scope.within };
  let organization: number | null | undefined;
  for (const [field, parentEndpoint] of Object.entries(parents)) {
    const given = key[field];
    if (given === undefined || given === '') continue;
    // A parent may be told only by its organization: `inventory: {organization: {name: Acme}}`.
    const nameless = isMap(given) && nameOf(given) === '';
    const [of, ref] = nameless ? ['organizations', given.organization] : [parentEndpoint, given];
    const parent = isEmpty(ref)
      ? null
      : await findRef(task, of, ref as Ref, { organization: organization ?? scope.organization });
    if (!parent && !isEmpty(ref)) return [];
    if (of !== 'organizations') within[field] = parent?.id ?? null;
    else if (parent || !nameless) organization = parent?.id ?? null;
  }
  const name = NAME_KEYS.map((field) => key[field]).find((value) => !isEmpty(value)) ?? key.id;
  const found = await candidatesOf(task, endpoint, String(name).trim(), { within, needs: scope.needs });
  return found.filter(
    (item) =>
      (organization === undefined || organizationOf(item) === organization) &&
      (endpoint !== 'credential_types' || !key.kind || item.kind === key.kind),
  );
}

function nearest(found: Item[], { organization }: Scope): Item[] {
  const near = found.filter((item) => organization && organizationOf(item) === organization);
  return near.length ? near : found;
}

/** Everything that a reference may mean. With `own`, it names the task's object, and digits in text are never an id. */
export async function candidatesOf(task: Task, endpoint: string, ref: Ref, scope: Scope, own = false): Promise<Item[]> {
  if (isMap(ref)) return nearest(await byNaturalKey(task, endpoint, ref, scope), scope);
  const by = (match: Match): Promise<Item[]> => task.find(endpoint, { ...scope.within, ...match }, scope.needs);
  const byId = async (): Promise<Item[]> => (Number(ref) > MAX_ID ? [] : by({ id: Number(ref) }));
  const named = nearest(await by({ [endpointOf(endpoint).nameField]: String(ref) }), scope);
  if (typeof ref === 'number')
    return [...named, ...(await byId()).filter(({ id }) => !named.some((item) => item.id === id))];
  if (named.length) return named;
  if (!own && /^-?\d+$/.test(ref)) return byId();
  const parts = ref.split('++');
  const bare = parts.filter(Boolean).length < 2;
  const key = parts.length > 1 ? keyOfNamedUrl(endpoint, parts) : null;
  // `C++` must not find an object named `C`, unless it is a reference and that object has no organization.
  if (!key || parts.length || (bare && own)) return [];
  const exact = await byNaturalKey(task, endpoint, key, scope);
  // Otherwise the server takes an empty organization for any.
  if (exact.length || bare || key.organization !== null) return exact;
  return nearest(await byNaturalKey(task, endpoint, { ...key, organization: undefined }, scope), scope);
}

export function label(endpoint: string, ref: Ref): string {
  return `${wordsOf(endpointOf(endpoint).type)} "${isMap(ref) ? nameOf(ref) : ref}"`;
}

export async function findRef(task: Task, endpoint: string, ref: Ref, scope: Scope = {}): Promise<Item | null> {
  const item = onlyOne(await candidatesOf(task, endpoint, ref, scope), `The ${label(endpoint, ref)}`);
  if (item) task.found.add(item);
  return item;
}

/** Names that begin or end alike, as one short page however large the server is. */
async function similarNames(task: Task, endpoint: string, name: string): Promise<string[]> {
  const { nameField } = endpointOf(endpoint);
  const [start, end] = [name.slice(0, Math.ceil(name.length / 3)), name.slice(-Math.ceil(name.length / 3))];
  const query = { [`or__${nameField}__istartswith`]: start, [`or__${nameField}__iendswith`]: end, page_size: 50 };
  const rows = await task.connection.client.page(endpoint, query).then(
    ({ results }) => results,
    () => [],
  );
  return task.overlay.over(endpoint, {}, rows).map(nameOf);
}

export async function resolveRef(task: Task, endpoint: string, ref: Ref, scope: Scope = {}): Promise<Item> {
  const item = await findRef(task, endpoint, ref, scope);
  if (item) return item;
  const name = isMap(ref) ? nameOf(ref) : String(ref);
  const names = await similarNames(task, endpoint, name);
  const hint = names.includes(name) ? ' One of that name exists elsewhere.' : didYouMean(name, names);
  throw new NotFoundError(`The ${label(endpoint, ref)} was not found.${hint}`);
}
