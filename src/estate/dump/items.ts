import { wordsOf } from '../../base/items.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues, withoutUndefined } from '../../base/values.ts';
import { Unsafe } from '../../base/yaml.ts';
import { holderOf, type Kind, UNIFIED } from '../../catalog/index.ts';
import type { Declaration } from '../../core/index.ts';
import { isDefault, type Param, type Params, type Ref, storedParams } from '../../params/index.ts';
import { extensionsOf } from '../../read/index.ts';
import type { Estate, EstateObject } from '../index.ts';
import { compareText, inOrder, namesIn, refTo } from './names.ts';
import { inGraphOrder } from './nodes.ts';
import { holdsSecret, withoutSecrets } from './secrets.ts';

export interface ItemOptions {
  /** Refer to objects by their whole keys, which stay clear even if a namesake appears in the same organization. */
  wholeKeys?: boolean;
  /** Says of an object that the login cannot see whether to leave out the reference to it. */
  omits?(hidden: EstateObject): boolean;
}

/** The object whose options are being written. */
interface Subject extends ItemOptions {
  estate: Estate;
  object: EstateObject;
  /** The organization in which its references are sought first. */
  near: number | null;
  /** The names that its secrets are named after. Undefined if its module cannot do without the secrets. */
  trail: readonly string[] | undefined;
}

/** The database does not keep the order of a map's keys, so a dump sorts them. */
export function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(mapValues(value, sortKeys)).sort(([a], [b]) => compareText(a, b)));
}

/** In a variable file an empty text counts as omitted, unless it is tagged. */
function meant(value: unknown, { nullable }: Param): unknown {
  return nullable && value === '' ? new Unsafe(value) : value;
}

/** True if the members are sought only within the object's own holder, as a group's hosts are in its inventory. */
function sharesHolder(kind: Kind, members: Kind): boolean {
  const holder = holderOf(kind)?.endpoint;
  return holder !== undefined && holder !== 'organizations' && holder === holderOf(members)?.endpoint;
}

async function optionOf(subject: Subject, field: string, param: Param): Promise<unknown> {
  const { estate, object, near, trail, wholeKeys, omits } = subject;
  const { catalog } = estate;
  const value = await object.option(field, param);
  const of = param.endpoint ?? param.element?.endpoint;
  if (!of) {
    // Variables are stored as text, in the order in which they were written.
    const sorted = typeof object.row[field] === 'string' ? value : sortKeys(value);
    return trail ? withoutSecrets(sorted, trail, [field]) : sorted;
  }
  // An object that the login cannot see has no whole key.
  const refer = (one: EstateObject): Promise<Ref> => refTo(estate, of, one, wholeKeys && !one.row.hidden ? null : near);
  const members = ([value ?? []].flat() as EstateObject[]).filter((one) => !(one.row.hidden && omits?.(one)));
  if (!Array.isArray(value)) return members[0] ? refer(members[0]) : null;
  if (sharesHolder(object.kind, catalog.kind(of))) return members.map(({ name }) => name).sort(compareText);
  const ordered = catalog.relation(object.kind, field).ordered ? members : await inOrder(estate, members);
  return Promise.all(ordered.map(refer));
}

/** The options that differ from their defaults, and those that `always` names. */
async function optionsOf(subject: Subject, params: Params, always: readonly string[] = []): Promise<Fields> {
  const { kind, row } = subject.object;
  const wanted = storedParams(params).filter(({ field }) => !kind.serverFields?.(row).includes(field));
  const values = await Promise.all(wanted.map(({ field, param }) => optionOf(subject, field, param)));
  return Object.fromEntries(
    wanted.flatMap(({ name, param }, index) =>
      always.includes(name) || !isDefault(values[index], param) ? [[name, meant(values[index], param)]] : [],
    ),
  );
}

/** The fields that only this server has, and that are not at their defaults. */
async function extendedOptionsOf({ estate, object, trail }: Subject): Promise<Fields> {
  const set = await extensionsOf(estate.reader.descriptions, object.kind, object.row);
  return Object.fromEntries(
    set.map(({ field, value }) => [field, trail ? withoutSecrets(sortKeys(value), trail, [field]) : sortKeys(value)]),
  );
}

/** Treats the named options as if each set the field of its own name, although its module handles it in another way. */
function asStored(params: Params, names: readonly string[] = Object.keys(params)): Params {
  return mapValues(params, (param, name) => (names.includes(name) ? { ...param, field: param.field || name } : param));
}

/** An object that is written inside its holder's item, as a node is in its workflow's. */
async function inlineItemOf(holder: Subject, object: EstateObject, params: Params): Promise<Fields> {
  const subject = { ...holder, object, trail: holder.trail && [...holder.trail, object.name] };
  const [own, related, target] = await Promise.all([
    optionsOf(subject, params),
    optionsOf(subject, asStored(params.related?.members ?? {})),
    object.linked('unified_job_template', UNIFIED),
  ]);
  Object.assign(own, await extendedOptionsOf(subject));
  if (target?.row.type === 'workflow_approval') {
    const { name, type, description, timeout } = target.row;
    own.unified_job_template = filterValues({ name, type, description, timeout }, Boolean);
  }
  return isEmpty(related) ? own : { ...own, related };
}

async function inlineOptionsOf(subject: Subject, params: Params): Promise<Fields> {
  const { estate, object } = subject;
  const options: Fields = {};
  for (const kind of estate.catalog.heldBy(object.kind)) {
    const members = params[kind.inline ?? '']?.element?.members;
    const held = members ? await inOrder(estate, await estate.heldBy(object, kind)) : [];
    if (members && kind.inline && held.length)
      options[kind.inline] = inGraphOrder(await Promise.all(held.map((one) => inlineItemOf(subject, one, members))));
  }
  return options;
}

/** Takes a group's imported members out of its options, and says that it has more members than it lists. */
async function withoutImported({ estate, object }: Subject, options: Fields): Promise<Fields> {
  const holder = holderOf(object.kind);
  for (const [relation, { endpoint }] of Object.entries(object.kind.relations)) {
    const kind = estate.catalog.kind(endpoint);
    const all = (options[relation] ?? []) as string[];
    const inventory = holder && kind.importable && all.length && (await object.linked(holder.field, holder.endpoint));
    if (!inventory) continue;
    const found = await Promise.all(all.map((name) => estate.heldBy(inventory, kind, { name })));
    const kept = found.flat().map(({ name }) => name);
    options[relation] = kept.length ? kept : undefined;
    if (kept.length && kept.length < all.length) options[`preserve_existing_${relation}`] = true;
  }
  return options;
}

/** The options that make a module rebuild an object, less those that say what the server would do anyway. */
export async function itemOf(
  estate: Estate,
  { params, resource }: Declaration,
  object: EstateObject,
  how: ItemOptions = {},
): Promise<Fields> {
  const { identity = [] } = resource ?? {};
  const near = identity.includes('organization') ? object.organization : null;
  const trail = params.update_secrets && [wordsOf(object.kind.type), ...namesIn(estate.catalog, await object.key())];
  const subject: Subject = { ...how, estate, object, near, trail };
  const derived = await object.kind.derivedOptions?.(object.row, (path) => estate.reader.list(path));
  const options: Fields = {
    // The identity comes first in an item, in the order in which the module declares it.
    ...Object.fromEntries(identity.map((name) => [name, null])),
    ...(params.user && { user: (await object.owner())?.name }),
    ...(await optionsOf(subject, asStored(params, identity), identity)),
    ...filterValues(await extendedOptionsOf(subject), (_, name) => !(name in params)),
    ...(await inlineOptionsOf(subject, params)),
    ...filterValues(derived ?? {}, (_, name) => name in params),
  };
  if (holdsSecret(options)) options.update_secrets = false;
  return withoutUndefined(await withoutImported(subject, options));
}
