import { InputError, TaskError } from '../base/errors.ts';
import { type Item, isPending } from '../base/items.ts';
import { append } from '../base/lists.ts';
import { type Fields, isMap, own, toJson, withoutUndefined } from '../base/values.ts';
import type { Catalog, Match } from '../catalog/index.ts';
import { PAGE_SIZE } from '../http/index.ts';
import { readScript } from './inventory-script.ts';
import { fitsQuery, queryOf } from './queries.ts';
import { label, onlyOne, resolveRef } from './resolve.ts';
import { Table } from './table.ts';
import { isPendingPath, type View } from './view.ts';

/** The server's list filters. An object, a natural key or an earlier result stands for the object's id. */
export type Filter = Fields;

/** The filter with an id in place of each reference. One that cannot be resolved is an error, and is never dropped. */
async function matchOf(view: View, endpoint: string, filter: Filter): Promise<Match> {
  const { parents, references } = view.catalog.kind(endpoint);
  const match = withoutUndefined(filter);
  for (const [field, value] of Object.entries(match)) {
    const parent = own(parents, field);
    if (isMap(value) && value.id !== undefined) match[field] = value.controller_id ?? value.id;
    else if (isMap(value)) {
      const of =
        parent ?? own(references, field) ?? (view.catalog.ofType(value.type) ?? view.catalog.ofType(field))?.endpoint;
      if (!of)
        throw new TaskError(`The filter ${field} on ${endpoint} needs an id, or a type to find ${toJson(value)} by.`);
      match[field] = (await resolveRef(view, of, value)).id;
    } else if (parent && typeof value === 'string') match[field] = (await resolveRef(view, parent, value)).id;
  }
  return match as Match;
}

/**
 * Every object that matches. A filter whose value is undefined matches anything.
 * Filters on id and identity are answered from the run's cache, and see what a check run has planned.
 */
export async function search(view: View, endpoint: string, filter: Filter, needs?: readonly string[]): Promise<Item[]> {
  const { catalog, cache, client } = view;
  const match = await matchOf(view, endpoint, filter);
  // A query cannot spell an empty list of values, and would match anything.
  if (Object.values(match).some((value) => Array.isArray(value) && !value.length)) return [];
  const cacheable = Object.entries(match).every(
    ([field, value]) => catalog.lookupFields(endpoint).includes(field) && !Array.isArray(value),
  );
  // A program may call this in a loop to watch for a change, so outside a batch it asks the server each time.
  if (!cache.options.batch && !needs) cache.drop();
  if (cacheable && catalog.has(endpoint)) return view.find(endpoint, match, needs);
  const pending = isPendingPath(endpoint) || Object.values(match).some(isPending);
  const rows = pending ? [] : await client.all(endpoint, queryOf(match));
  return catalog.has(endpoint) ? rows : view.withPlanned(endpoint, match, rows);
}

/**
 * Refuses a filter that is meant to pick one object but has lost what picks it, such as `{ name: undefined }`.
 * It would match any object, which the caller might then change or delete.
 */
export function checkSingleFilter(catalog: Catalog, endpoint: string, filter: Filter): void {
  const fields = Object.keys(filter);
  const naming = fields.filter((field) =>
    ['id', catalog.kind(endpoint).nameField].includes(field.replace(/__[a-z]+$/, '')),
  );
  const picking = naming.length ? naming : fields;
  if (picking.length && picking.every((field) => filter[field] === undefined))
    throw new InputError(`get_one cannot pick one of ${endpoint}, because the filter ${picking[0]} is undefined.`);
}

/** The only one of a filter's matches, or null. Several are an error. */
export function onlyMatch(catalog: Catalog, endpoint: string, filter: Filter, matches: readonly Item[]): Item | null {
  const name = filter[catalog.kind(endpoint).nameField];
  const sought = typeof name === 'string' ? label(catalog, endpoint, name) : `filter ${toJson(filter)} on ${endpoint}`;
  return onlyOne(catalog, matches, `The ${sought}`);
}

async function readMany(
  view: View,
  endpoint: string,
  field: string,
  values: unknown[],
  within: Match,
): Promise<Item[]> {
  const read = (query: Fields): Promise<Item[]> => view.client.all(endpoint, queryOf({ ...within, ...query } as Match));
  if (!values.length || Object.values(within).some(isPending)) return [];
  if (field === 'id') {
    const rows: Item[] = [];
    for (let start = 0; start < values.length; start += PAGE_SIZE)
      append(rows, await read({ id__in: values.slice(start, start + PAGE_SIZE).join() }));
    return rows;
  }
  if (fitsQuery(values)) return read({ [`or__${field}`]: values });
  const [inventory] =
    endpoint === 'hosts' && within.inventory ? await view.find('inventories', { id: within.inventory }) : [];
  return inventory && field === 'name' ? (await readScript(view.client, inventory)).hosts.find({}) : read({});
}

/** The objects whose `field` has one of these values, in the order of the values and in few requests. */
export async function searchMany(
  view: View,
  endpoint: string,
  field: string,
  given: readonly (string | number)[],
  filter: Filter,
): Promise<Item[]> {
  const [values, within] = [[...new Set(given)], await matchOf(view, endpoint, filter)];
  const stored = await readMany(view, endpoint, field, values, within);
  const table = new Table(view.withPlanned(endpoint, within, stored));
  return values.flatMap((value) => table.find({ [field]: value }));
}
