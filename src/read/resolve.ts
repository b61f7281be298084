import { InputError, NotFoundError, TaskError } from '../base/errors.ts';
import { type Item, nameOf, organizationOf, wordsOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, isEmpty, isMap, trimmed } from '../base/values.ts';
import { type Catalog, endpointsOf, holderNameOf, keyProblems, type Match, targetOf } from '../catalog/index.ts';
import type { Ref } from '../params/index.ts';
import type { View } from './view.ts';

/** Where a reference is sought. */
export interface Scope {
  /** The object is sought in this organization first, and then anywhere. */
  organization?: number | null | undefined;
  /** Fields that the object must have. */
  within?: Match | undefined;
  /** The fields that the caller will read, which may allow a cheaper request. */
  needs?: readonly string[] | undefined;
}

/** The `needs` of a caller that may read any part of a row. */
export const WHOLE_ROW: readonly string[] = ['*'];

/** The largest id that the server's database can compare with. */
const MAX_ID = 2 ** 31 - 1;

/** A reference as it reads in a sentence: `job template "Deploy"`. */
export function label(catalog: Catalog, endpoint: string, ref: Ref): string {
  const kind = catalog.kind(endpoint);
  return `${wordsOf(kind.type)} "${isMap(ref) ? catalog.nameOf(ref, kind) : ref}"`;
}

function describe(catalog: Catalog, item: Item): string {
  const target = targetOf(catalog, catalog.ofType(item.type)?.endpoint ?? '', item, () => undefined);
  const holder = holderNameOf(catalog, target);
  return `${wordsOf(item.type)} "${catalog.nameOf(item)}"${holder ? ` in ${holder}` : ''} (id ${item.id})`;
}

/** The only candidate, or null if there is none. Several are an error, which begins with `sought`. */
export function onlyOne(catalog: Catalog, candidates: readonly Item[], sought: string): Item | null {
  if (candidates.length < 2) return candidates[0] ?? null;
  const first = candidates.slice(0, 10).map((item) => describe(catalog, item));
  const listed = [...first, ...(candidates.length > 10 ? ['...'] : [])].join(', ');
  throw new TaskError(`${sought} matches ${candidates.length} objects: ${listed}. Give an organization or an id.`, {
    total_results: candidates.length,
  });
}

/** Turns the parts of `name+qualifier++parent++grandparent` into a natural key, and takes them off `parts`. */
function keyOfNamedUrl(catalog: Catalog, endpoint: string, parts: string[]): Fields | null {
  const part = parts.shift();
  if (!part) return null;
  const { nameField, qualifiers, parents } = catalog.kind(endpoint);
  const values = qualifiers.length ? part.split(/(?<!\[)\+(?!\])/) : [part];
  return Object.fromEntries([
    ...[nameField, ...qualifiers].map((field, index) => [field, values[index]?.replaceAll('[+]', '+')]),
    ...Object.entries(parents).map(([field, of]) => [field, keyOfNamedUrl(catalog, of, parts)]),
  ]);
}

/** True if a check run has changed the organization that an object's row still summarises as it was. */
function isRenamed({ planned }: View, item: Item): boolean {
  const id = organizationOf(item) ?? 0;
  return Boolean(planned?.get('organizations', id) ?? planned?.isDeleted('organizations', id));
}

async function byNaturalKey(view: View, endpoint: string, key: Fields, scope: Scope): Promise<Item[]> {
  const { catalog } = view;
  const kind = catalog.kind(endpoint);
  // Of all that start jobs, only an inventory source has an `inventory` in its key.
  const implied = catalog
    .listedAt(endpoint)
    .find(({ parents }) => Object.keys(parents).some((field) => !(field in kind.parents) && !isEmpty(key[field])));
  const stated = catalog.ofType(key.type) ?? implied;
  if (stated && stated !== kind) {
    if (endpointsOf(stated).includes(endpoint)) return byNaturalKey(view, stated.endpoint, key, scope);
    throw new TaskError(
      `The ${label(catalog, stated.endpoint, key)} was given where the ${wordsOf(kind.type)} belongs. Check the type of the reference.`,
    );
  }
  // The result of a module such as `gateway_team` has the gateway's id as its `id`.
  const id = key.controller_id ?? key.id;
  if (typeof id === 'number') return view.find(endpoint, { ...scope.within, id }, scope.needs);
  const within: Record<string, Match[string]> = { ...scope.within };
  let organization: number | null | undefined;
  let unseen: string | undefined;
  for (const [field, parentEndpoint] of Object.entries({ organization: 'organizations', ...kind.parents })) {
    const given = key[field];
    if (given === undefined || given === '') continue;
    // A parent may be described by its organization alone: `inventory: {organization: {name: Acme}}`.
    const nameless = isMap(given) && catalog.nameOf(given, catalog.kind(parentEndpoint)) === '';
    const [of, ref] = nameless ? ['organizations', given.organization] : [parentEndpoint, given];
    const parent = isEmpty(ref)
      ? null
      : await findRef(view, of, ref as Ref, { organization: organization ?? scope.organization });
    // A login may see an object that is shared with it, and not the organization that the object is in.
    if (!parent && !isEmpty(ref) && field === 'organization') unseen = isMap(ref) ? nameOf(ref) : String(ref);
    else if (!parent && !isEmpty(ref)) return [];
    else if (of !== 'organizations') within[field] = parent?.id ?? null;
    else if (parent || !nameless) organization = parent?.id ?? null;
  }
  const found = await candidatesOf(view, endpoint, trimmed(catalog.nameOf(key, kind)), { within, needs: scope.needs });
  return found.filter(
    (item) =>
      (organization === undefined || organizationOf(item) === organization) &&
      (unseen === undefined ||
        (dig(item, 'summary_fields', 'organization', 'name') === unseen && !isRenamed(view, item))) &&
      kind.qualifiers.every((field) => isEmpty(key[field]) || item[field] === key[field]),
  );
}

/** Those in the scope's organization if there are any, and otherwise all. */
function nearest(found: Item[], { organization }: Scope): Item[] {
  const near = found.filter((item) => organization && organizationOf(item) === organization);
  return near.length ? near : found;
}

/** The objects that a named URL such as `Servers++Acme` means. Any other text means none. */
async function byNamedUrl(view: View, endpoint: string, text: string, scope: Scope): Promise<Item[]> {
  const parts = text.split('++');
  const nameOnly = parts.filter(Boolean).length < 2;
  const key = parts.length > 1 ? keyOfNamedUrl(view.catalog, endpoint, parts) : null;
  if (!key || parts.length) return [];
  const exact = await byNaturalKey(view, endpoint, key, scope);
  // The server takes an empty organization for any. `C++` is kept from finding every object named `C`, though.
  if (exact.length || nameOnly || key.organization !== null) return exact;
  return nearest(await byNaturalKey(view, endpoint, { ...key, organization: undefined }, scope), scope);
}

/** A number may be a name as well as an id. Gives the objects of that name and the one of that id, each once. */
export async function byNameOrId(named: Item[], id: number, find: (id: number) => Promise<Item[]>): Promise<Item[]> {
  return id > MAX_ID || named.some((item) => item.id === id) ? named : [...named, ...(await find(id))];
}

/** Every object that a reference may mean. */
export async function candidatesOf(view: View, endpoint: string, ref: Ref, scope: Scope): Promise<Item[]> {
  const problems = keyProblems(view.catalog, endpoint, ref);
  if (problems.length) throw new InputError(problems);
  if (isMap(ref)) return nearest(await byNaturalKey(view, endpoint, ref, scope), scope);
  const by = (match: Match): Promise<Item[]> => view.find(endpoint, { ...scope.within, ...match }, scope.needs);
  // The parents inside a natural key are not decoded, so one may be any value that YAML has.
  const text = String(ref);
  const named = nearest(await by({ [view.catalog.kind(endpoint).nameField]: text }), scope);
  if (typeof ref === 'number' || (!named.length && /^-?\d+$/.test(text)))
    return byNameOrId(named, Number(ref), (id) => by({ id }));
  return named.length ? named : byNamedUrl(view, endpoint, text, scope);
}

/** A name that the plan renames in the task's organization must not come to mean a namesake in another. */
async function refuseStandIn(view: View, endpoint: string, ref: Ref, item: Item, scope: Scope): Promise<void> {
  const { organization, within } = scope;
  if (!view.planned || !organization || ref !== item.name || organizationOf(item) === organization) return;
  const stored = await view.cache.snapshot.find(endpoint, { ...within, name: String(ref) }, scope.needs);
  const own = stored.find((row) => organizationOf(row) === organization);
  const renamed = own && view.planned.get(endpoint, own.id);
  if (!renamed || renamed.name === ref) return;
  throw new TaskError(
    `The ${label(view.catalog, endpoint, ref)} is renamed to "${renamed.name}", so its old name would mean the ${describe(view.catalog, item)}. Write the new name, or give the other's organization.`,
  );
}

/** In a run that keeps to one organization, a reference to another's object has to say where that is. */
function refuseOutsider({ catalog, home }: View, ref: Ref, item: Item, { organization, within }: Scope): void {
  const placed = isMap(ref) ? ['id', 'organization', 'inventory'].some((key) => key in ref) : ref !== item.name;
  if (placed || [null, organization, within?.organization].includes(organizationOf(item))) return;
  throw new TaskError(`The ${describe(catalog, item)} is outside ${home}. To refer to it, give its organization.`);
}

/** The object that a name, id, named URL, natural key or earlier result means, or null. */
export async function findRef(view: View, endpoint: string, ref: Ref, given: Scope = {}): Promise<Item | null> {
  const { catalog } = view;
  const confined = view.home !== undefined && endpoint !== 'organizations';
  const [home] = confined && !given.organization ? await view.find('organizations', { name: view.home }) : [];
  const scope = home ? { ...given, organization: home.id } : given;
  const item = onlyOne(catalog, await candidatesOf(view, endpoint, ref, scope), `The ${label(catalog, endpoint, ref)}`);
  if (!item) return null;
  await refuseStandIn(view, endpoint, ref, item, scope);
  if (confined) refuseOutsider(view, ref, item, scope);
  view.referenced.add(item);
  return item;
}

/** Names that begin or end like this one. It reads one short page, however large the server is. */
async function similarNames(view: View, endpoint: string, name: string): Promise<string[]> {
  const kind = view.catalog.kind(endpoint);
  const [start, end] = [name.slice(0, Math.ceil(name.length / 3)), name.slice(-Math.ceil(name.length / 3))];
  const query = { [`or__${kind.nameField}__istartswith`]: start, [`or__${kind.nameField}__iendswith`]: end };
  const rows = await view.client.page(endpoint, { ...query, page_size: 50 }).then(
    ({ results }) => results,
    () => [],
  );
  return view.withPlanned(endpoint, {}, rows).map((row) => view.catalog.nameOf(row, kind));
}

/** As `findRef`, but a missing object is an error that suggests a similar name. */
export async function resolveRef(view: View, endpoint: string, ref: Ref, scope: Scope = {}): Promise<Item> {
  const item = await findRef(view, endpoint, ref, scope);
  if (item) return item;
  const name = isMap(ref) ? nameOf(ref) : String(ref);
  const names = await similarNames(view, endpoint, name);
  const hint = names.includes(name) ? ' One of that name exists elsewhere.' : didYouMean(name, names);
  throw new NotFoundError(`The ${label(view.catalog, endpoint, ref)} was not found.${hint}`);
}
