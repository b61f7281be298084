import { dig } from '../base/paths.ts';
import { Reference } from '../base/references.ts';
import { type Fields, isEmpty, isMap, leavesOf, own } from '../base/values.ts';
import { mentionsOf, NAME_KEYS } from '../params/index.ts';
import type { Need } from '../plan/order.ts';
import { endpointOf, endpointOfType } from './endpoints.ts';
import type { Module } from './module.ts';

/** A module with its decoded options. */
export interface Declared {
  module: Module;
  args: Fields;
}

/** An object as far as the input tells: `name` is undefined when it is known only later, `scope` when not stated. */
interface Address {
  endpoint: string;
  name: string | undefined;
  scope: string | undefined;
}

/** The field that holds the objects of an endpoint: `organization`, or the inventory of a host. */
function holderOf(endpoint: string): string {
  return Object.keys(endpointOf(endpoint).parents).at(-1) ?? '';
}

function nameIn(ref: unknown): string | undefined {
  const name = isMap(ref) ? NAME_KEYS.map((key) => ref[key]).find((value) => !isEmpty(value)) : ref;
  return isEmpty(name) || name instanceof Reference ? undefined : String(name).trim();
}

/** A reference in the form of a named URL, so that its spellings compare equal. */
export function keyOf(ref: unknown): string | undefined {
  const holder = dig(ref, 'inventory') ?? dig(ref, 'organization');
  return nameIn(ref) && [nameIn(ref), holder && keyOf(holder)].filter(Boolean).join('++');
}

/** The endpoints under which a module's objects are found. */
export function listsOf(module: Module | undefined): string[] {
  const endpoint = module?.resource?.endpoint;
  return endpoint ? [endpoint, ...(endpointOf(endpoint).unified ? ['unified_job_templates'] : [])] : [];
}

/** Where the object of an entry will be found once the entry has run. */
function addressesOf({ module, args }: Declared): Address[] {
  if (!module.resource) return [];
  const { identity } = module.resource;
  const names = [args[identity[0] ?? ''], args[`new_${identity[0]}`]].filter((name) => !isEmpty(name)).map(nameIn);
  return listsOf(module).flatMap((list) =>
    names.map((name) => ({ endpoint: list, name, scope: keyOf(args[holderOf(list)]) })),
  );
}

function soughtBy(list: string, ref: unknown, args: Fields): Address[] {
  const endpoint = endpointOfType(dig(ref, 'type')) ?? list;
  const holder = holderOf(endpoint);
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
function soughtIn({ module, args }: Declared, option: string): Address[] {
  const { params, resource } = module;
  const value = args[option];
  if (option === 'copy_from' && resource && !isEmpty(value)) return soughtBy(resource.endpoint, value, args);
  const list = params[option]?.endpoint ?? params[option]?.element?.endpoint;
  const placeheld = referencesIn(value).flatMap(({ resolver, args: [endpoint, filter] }) => {
    if (resolver === 'lookup') return soughtBy(String(endpoint), isMap(filter) ? filter : {}, {});
    return list ? [{ endpoint: list, name: undefined, scope: undefined }] : [];
  });
  const named = mentionsOf(params, { [option]: value }).flatMap(({ endpoint, ref }) => soughtBy(endpoint, ref, args));
  return [...named, ...placeheld];
}

/** The entries that declare each object. A search costs the same at any size, unless the input leaves it open. */
class Directory {
  readonly #entries = new Map<string, number[]>();

  add({ endpoint, name, scope }: Address, entry: number): void {
    for (const path of [[endpoint], [endpoint, name], [endpoint, name, scope]]) {
      const key = JSON.stringify(path);
      if (!this.#entries.get(key)?.push(entry)) this.#entries.set(key, [entry]);
    }
  }

  find({ endpoint, name, scope }: Address): number[] {
    const at = (...path: (string | undefined)[]): number[] => this.#entries.get(JSON.stringify(path)) ?? [];
    if (name === undefined) return at(endpoint);
    const near = scope === undefined ? [] : at(endpoint, name, scope);
    return [...(near.length ? near : at(endpoint, name)), ...at(endpoint, undefined)];
  }
}

/** False for the options without which an object cannot be found or made. */
export function canWait({ params, resource }: Module, option: string): boolean {
  if (!resource || own(params, option)?.required) return false;
  return ![...resource.identity, ...(resource.neededToCreate ?? []), 'organization', 'copy_from'].includes(option);
}

/** What an entry writes to, where another might too: its own object, or both sides of what it joins. */
function locksOf(entry: Declared): string[] {
  const { module, args } = entry;
  if (module.resource) return addressesOf(entry).map((address) => JSON.stringify(address));
  const joined = mentionsOf(module.params, args).filter(({ path }) => !String(path[0]).startsWith('lookup_'));
  return [...(module.joins ? joined.map(({ endpoint, ref }) => `${endpoint}/${nameIn(ref)}`) : [module.summary])];
}

/** The credential that an entry supplies an input of. It is of no use to others until then. */
function completedBy(entry: Declared): Address[] {
  return entry.module.resource?.endpoint === 'credential_input_sources' ? soughtIn(entry, 'target_credential') : [];
}

/** The server shares an organization's credentials only with its members, so roles on organizations go first. */
function joinsOrganization({ module, args }: Declared): boolean {
  return !module.resource && !(isEmpty(args.organization) && isEmpty(args.organizations));
}

/** For each entry, the others that it has to wait for. */
export function dependenciesOf(entries: readonly Declared[]): Need[][] {
  const [directory, parts] = [new Directory(), new Directory()];
  for (const [index, entry] of entries.entries()) {
    for (const address of addressesOf(entry)) directory.add(address, index);
    for (const address of completedBy(entry)) parts.add(address, index);
  }
  const graph = entries.map((entry) => {
    const sources = completedBy(entry).length ? [directory] : [directory, parts];
    return Object.keys(entry.args).flatMap((name): Need[] => {
      const option = canWait(entry.module, name) ? name : undefined;
      const found = soughtIn(entry, name).flatMap((address) => sources.flatMap((source) => source.find(address)));
      return [...new Set(found)].map((on) => ({ on, option }));
    });
  });
  const holders = new Map<string, number>();
  const turns = [...entries.entries()].sort(
    ([, a], [, b]) => Number(joinsOrganization(b)) - Number(joinsOrganization(a)),
  );
  for (const [index, entry] of turns) {
    for (const lock of new Set(locksOf(entry))) {
      const on = holders.get(lock);
      if (on !== undefined) graph[index]?.push({ on, loose: true });
      holders.set(lock, index);
    }
  }
  return graph;
}
