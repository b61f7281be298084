import { NAME_KEYS } from '../base/items.ts';
import { entryOf, groupBy } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { Reference } from '../base/references.ts';
import { type Fields, isEmpty, isMap, leavesOf, own, trimmed } from '../base/values.ts';
import { type Catalog, endpointsOf, holderOf, isAssignable } from '../catalog/index.ts';
import type { Need } from '../diff/index.ts';
import { mentionsOf } from '../params/index.ts';
import type { Declaration } from './declaration.ts';

/** A module with its decoded options. */
export interface Declared {
  module: Declaration;
  args: Fields;
}

/** An object, as far as the input describes it. */
interface Address {
  endpoint: string;
  /** Undefined if the name comes from a reference, and so is known only later. */
  name: string | undefined;
  /** The holder, such as the organization. Undefined if it is not stated. */
  scope: string | undefined;
}

/** The field that holds the objects of an endpoint: `organization`, or the inventory of a host. */
function holderField(catalog: Catalog, endpoint: string): string {
  return holderOf(catalog.kind(endpoint))?.field ?? '';
}

function nameIn(ref: unknown): string | undefined {
  const name = isMap(ref) ? NAME_KEYS.map((key) => ref[key]).find((value) => !isEmpty(value)) : ref;
  return isEmpty(name) || name instanceof Reference ? undefined : trimmed(String(name));
}

/** A reference in the form of a named URL, so that its spellings compare equal. */
export function keyOf(ref: unknown): string | undefined {
  const [name, holder] = [nameIn(ref), dig(ref, 'inventory') ?? dig(ref, 'organization')];
  const within = name && holder && keyOf(holder);
  return within ? `${name}++${within}` : name;
}

/** The endpoints under which a module's objects are found. */
export function listsOf(catalog: Catalog, module: Declaration | undefined): string[] {
  return module?.resource ? endpointsOf(catalog.kind(module.resource.endpoint)) : [];
}

/** Where the object of an entry will be found once the entry has run. */
function addressesOf(catalog: Catalog, { module, args }: Declared): Address[] {
  if (!module.resource) return [];
  const { identity } = module.resource;
  const names = [args[identity[0] ?? ''], args[`new_${identity[0]}`]].filter((name) => !isEmpty(name)).map(nameIn);
  return listsOf(catalog, module).flatMap((list) =>
    names.map((name) => ({ endpoint: list, name, scope: keyOf(args[holderField(catalog, list)]) })),
  );
}

function soughtBy(catalog: Catalog, list: string, ref: unknown, args: Fields): Address[] {
  const endpoint = catalog.ofType(dig(ref, 'type'))?.endpoint ?? list;
  const holder = holderField(catalog, endpoint);
  const name = nameIn(ref);
  // An id belongs to something that is there already.
  if (name === undefined && typeof dig(ref, 'id') === 'number') return [];
  const scope = keyOf(dig(ref, holder) ?? args[`lookup_${holder}`] ?? args[holder]);
  const [first = '', ...rest] = name?.split('++') ?? [];
  const inUrl = holder === 'organization' ? rest.at(-1) : rest.join('++');
  const asUrl = rest.length ? [{ endpoint, name: first.replaceAll('[+]', '+'), scope: inUrl }] : [];
  return [{ endpoint, name, scope }, ...asUrl];
}

function referencesIn(value: unknown): Reference[] {
  return leavesOf(value).flatMap((leaf) => (leaf instanceof Reference ? [leaf, ...referencesIn(leaf.args)] : []));
}

/** The objects that one option refers to. */
function soughtIn(catalog: Catalog, { module, args }: Declared, option: string): Address[] {
  const { params, resource } = module;
  const value = args[option];
  if (option === 'copy_from' && resource && !isEmpty(value)) return soughtBy(catalog, resource.endpoint, value, args);
  const list = params[option]?.endpoint ?? params[option]?.element?.endpoint;
  if (!list && typeof value !== 'object' && !params[option]?.assigned) return [];
  const computed = referencesIn(value).flatMap(({ resolver, args: [endpoint, filter] }) => {
    if (resolver === 'lookup') return soughtBy(catalog, String(endpoint), isMap(filter) ? filter : {}, {});
    return list ? [{ endpoint: list, name: undefined, scope: undefined }] : [];
  });
  const named = mentionsOf(params, { [option]: value }).flatMap(({ endpoint, ref }) =>
    soughtBy(catalog, endpoint, ref, args),
  );
  const kinds = params[option]?.assigned ? catalog.kinds.filter(isAssignable) : [];
  const assigned = kinds.flatMap(({ endpoint }) =>
    [value ?? []].flat().flatMap((ref) => soughtBy(catalog, endpoint, ref, args)),
  );
  return [...named, ...computed, ...assigned];
}

interface Namesakes {
  all: number[];
  scopes: Map<string | undefined, number[]>;
}

/** The entries that declare each object. A search for a known name costs the same at any size. */
class Directory {
  readonly #endpoints = new Map<string, { all: number[]; names: Map<string | undefined, Namesakes> }>();

  add({ endpoint, name, scope }: Address, entry: number): void {
    const { all, names } = entryOf(this.#endpoints, endpoint, () => ({ all: [], names: new Map() }));
    const namesakes = entryOf(names, name, (): Namesakes => ({ all: [], scopes: new Map() }));
    for (const entries of [all, namesakes.all, entryOf(namesakes.scopes, scope, () => [])]) entries.push(entry);
  }

  find({ endpoint, name, scope }: Address): number[] {
    const { all = [], names } = this.#endpoints.get(endpoint) ?? {};
    if (name === undefined) return all;
    const namesakes = names?.get(name);
    const near = scope === undefined ? undefined : namesakes?.scopes.get(scope);
    return (near ?? namesakes?.all ?? []).concat(names?.get(undefined)?.all ?? []);
  }
}

/** False for the options without which an object cannot be found or made. */
export function canWait({ params, resource }: Declaration, option: string): boolean {
  if (!resource || own(params, option)?.required) return false;
  return ![...resource.identity, ...(resource.neededToCreate ?? []), 'organization', 'copy_from'].includes(option);
}

/**
 * What an entry writes to, so that entries that write to the same thing run one after the other. That is its own
 * object, or both sides of what it joins. For any other module it is the module itself.
 */
function locksOf({ module, args }: Declared, addresses: readonly Address[]): unknown[] {
  if (module.resource) return addresses.map(({ endpoint, name, scope }) => JSON.stringify([endpoint, name, scope]));
  const joined = mentionsOf(module.params, args).filter(({ path }) => !String(path[0]).startsWith('lookup_'));
  return module.joins ? joined.map(({ endpoint, ref }) => `${endpoint}/${nameIn(ref)}`) : [module];
}

/** The holder that is of no use to others until this entry has run, such as a credential that lacks an input. */
function completedBy(catalog: Catalog, entry: Declared): Address[] {
  const endpoint = entry.module.resource?.endpoint;
  return endpoint && catalog.kind(endpoint).completesHolder
    ? soughtIn(catalog, entry, holderField(catalog, endpoint))
    : [];
}

/** The server shares an organization's credentials only with its members, so roles on organizations go first. */
function joinsOrganization({ module, args }: Declared): boolean {
  const assigned = /Organization (Member|Admin)$/.test(nameIn(args.role_definition) ?? '');
  return !module.resource && (assigned || !(isEmpty(args.organization) && isEmpty(args.organizations)));
}

/** For each entry, the others that it has to wait for. */
export function dependenciesOf(catalog: Catalog, entries: readonly Declared[]): Need[][] {
  const [directory, parts] = [new Directory(), new Directory()];
  const addresses = entries.map((entry) => addressesOf(catalog, entry));
  for (const [index, entry] of entries.entries()) {
    for (const address of addresses[index] ?? []) directory.add(address, index);
    for (const address of completedBy(catalog, entry)) parts.add(address, index);
  }
  const graph = entries.map((entry) => {
    const sources = completedBy(catalog, entry).length ? [directory] : [directory, parts];
    return Object.keys(entry.args).flatMap((name): Need[] => {
      const sought = soughtIn(catalog, entry, name);
      if (!sought.length) return [];
      const option = canWait(entry.module, name) ? name : undefined;
      const found = sought.flatMap((address) => sources.flatMap((source) => source.find(address)));
      return [...new Set(found)].map((on) => ({ on, option }));
    });
  });
  for (const [index, { module }] of entries.entries())
    for (const endpoint of (module.resource && catalog.kind(module.resource.endpoint).writtenAfter) ?? [])
      for (const on of new Set(directory.find({ endpoint, name: undefined, scope: undefined })))
        graph[index]?.push({ on, loose: true });
  const holders = new Map<unknown, number>();
  const turns = groupBy(entries.entries(), ([, entry]) => joinsOrganization(entry));
  for (const [index, entry] of [...(turns.get(true) ?? []), ...(turns.get(false) ?? [])]) {
    for (const lock of new Set(locksOf(entry, addresses[index] ?? []))) {
      const on = holders.get(lock);
      if (on !== undefined) graph[index]?.push({ on, loose: true });
      holders.set(lock, index);
    }
  }
  return graph;
}
