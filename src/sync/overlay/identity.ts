import { NAME_KEYS } from '../../base/items.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues, own } from '../../base/values.ts';
import { UNIFIED } from '../../catalog/index.ts';
import type { Module } from '../../core/index.ts';
import { nameIn } from '../names.ts';
import { identifyingOptions } from '../repeats.ts';
import { type Shape, valueIn } from './merge.ts';

/**
 * What an item says about which object it means, such as `{ name: 'web1', inventory: 'Main', organization: 'Acme' }`.
 * An object has one organization, wherever that is written. `null` says that there is none.
 */
export type Identity = Record<string, string | null>;

/** What a reference says about its object, under the name `part`. */
export function identityOfRef(part: string, ref: unknown, typed = false): Identity {
  if (ref === null && part === 'organization') return { organization: null };
  if (isEmpty(ref) || ref === UNKNOWN) return {};
  if (!isMap(ref)) return { [part]: nameIn(ref) ?? String(ref) };
  const named = NAME_KEYS.find((key) => !isEmpty(ref[key]));
  const inner = Object.keys(ref)
    .filter((key) => key !== named && (typed || key !== 'type'))
    .map((key) => identityOfRef(key === 'organization' ? key : `${part}.${key}`, ref[key]));
  return Object.fromEntries([identityOfRef(part, named ? ref[named] : ref.id), ...inner].flatMap(Object.entries));
}

/** `home` is the organization of an item that names none. */
export function identityOf(module: Module, item: Fields, shape: Shape, home: string | undefined): Identity {
  const options = identifyingOptions(module);
  const identity: Identity = {};
  for (const option of options) {
    const part = option === 'unified_job_template_type' ? 'unified_job_template.type' : option;
    const typed = module.params[option]?.endpoint === UNIFIED;
    Object.assign(identity, identityOfRef(part, valueIn(item, option, shape), typed));
  }
  const homeless = module.resource?.identity.includes('organization') && !ownerIn(module, identity);
  return homeless && home !== undefined ? { ...identity, organization: home } : identity;
}

/** Which of its possible owners an item names, such as a credential's `user` instead of an organization. */
function ownerIn({ rules }: Module, identity: Identity): string | undefined {
  const owners = rules?.exclusive?.find((group) => group.includes('organization')) ?? ['organization'];
  return owners.findLast((owner) => owner in identity);
}

/** True if `whole` says all that `part` does. */
export function includes(whole: Identity, part: Identity): boolean {
  return Object.keys(part).every((key) => own(whole, key) === part[key]);
}

/** True unless the two are sure to mean different objects. */
export function mayBeSame(module: Module, a: Identity, b: Identity): boolean {
  const owners = [a, b].flatMap((one) => ownerIn(module, one) ?? []);
  const shared = filterValues(b, (_, key) => Object.hasOwn(a, key));
  return new Set(owners).size < 2 && includes(a, shared);
}

/** One reference that says all that two references to the same object do. */
export function united(base: unknown, patch: unknown): unknown {
  if (!isMap(patch)) return isEmpty(base) && base !== null ? patch : base;
  return isMap(base) ? { ...base, ...mapValues(patch, (value, key) => united(own(base, key), value)) } : patch;
}
