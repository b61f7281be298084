import { isLink } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { Deferred, needing } from '../base/references.ts';
import {
  type Fields,
  filterValues,
  isEmpty,
  isMap,
  leavesOf,
  mapValues,
  own,
  withoutUndefined,
} from '../base/values.ts';
import { type Catalog, type Kind, type KnownRows, type Target, targetOf } from '../catalog/index.ts';
import { differencesIn } from './differences.ts';
import { formOf, mayLink, viewOf } from './forms.ts';
import type { Values } from './operation.ts';
import { looksSecret, MASK } from './secrets.ts';

/** What happens to the secrets that the server has, which it does not give back and which cannot be compared. */
export interface SecretRules {
  /** A secret that is given replaces the stored one. If this is false, it is written only where none is stored. */
  updateSecrets: boolean;
  /** A stored secret stays even where the wanted value leaves it out or empty. */
  keepSecrets?: boolean | undefined;
}

/** What a list's member was before. A survey's questions are matched by their variable, and others by position. */
function storedMember(member: unknown, index: number, stored: unknown): unknown {
  const variable = dig(member, 'variable');
  if (variable === undefined) return dig(stored, index);
  return [stored].flat().find((other) => dig(other, 'variable') === variable);
}

/** Replaces each secret that could not be fetched, such as an unset `!env`, with what the server has in its place. */
function settleDeferred(wanted: unknown, stored: unknown): unknown {
  if (wanted instanceof Deferred) return isEmpty(stored) ? wanted : stored;
  if (Array.isArray(wanted))
    return wanted.map((member, index) => settleDeferred(member, storedMember(member, index, stored)));
  return isMap(wanted) ? mapValues(wanted, (member, key) => settleDeferred(member, dig(stored, key))) : wanted;
}

/** Adds the stored secrets that the wanted value leaves out or empty. */
function withStoredSecrets(key: string, wanted: unknown, stored: unknown): unknown {
  if (Array.isArray(wanted))
    return wanted.map((member, index) => withStoredSecrets(key, member, storedMember(member, index, stored)));
  if (!isMap(wanted)) return wanted === '' && (stored === MASK || looksSecret(key, stored)) ? stored : wanted;
  const masks = filterValues(isMap(stored) ? stored : {}, (value) => value === MASK);
  return { ...masks, ...mapValues(wanted, (member, name) => withStoredSecrets(name, member, dig(stored, name))) };
}

/** Keeps stored secrets unless they are to be rewritten, and drops a mask that has no stored secret behind it. */
function settleMasks(wanted: unknown, stored: unknown, updateSecrets: boolean): unknown {
  if (stored === MASK && !updateSecrets && !isEmpty(wanted)) return MASK;
  if (wanted === MASK) return stored === MASK ? MASK : undefined;
  if (isMap(wanted)) {
    return withoutUndefined(mapValues(wanted, (member, key) => settleMasks(member, dig(stored, key), updateSecrets)));
  }
  if (!Array.isArray(wanted)) return wanted;
  return wanted.map((member, index) =>
    isMap(member) ? settleMasks(member, storedMember(member, index, stored), updateSecrets) : member,
  );
}

/** The whole value that a plain field is to have, given the part that the user wrote. */
function valueToStore(kind: Kind, field: string, given: unknown, stored: unknown, rules: SecretRules): unknown {
  const { settle, unmasked } = formOf(kind, field);
  const deferring = leavesOf(given).some((leaf) => leaf instanceof Deferred);
  const known = deferring ? settleDeferred(given, unmasked ? viewOf(kind, field, stored) : stored) : given;
  const kept = rules.keepSecrets && !unmasked ? withStoredSecrets(field, known, stored) : known;
  const whole = settle ? settle(kept, stored) : kept;
  const value = unmasked ? whole : settleMasks(whole, stored, rules.updateSecrets);
  return deferring ? needing(value) : value;
}

/**
 * The fields that must be written for `stored` to have the `wanted` ones. For a new object, `stored` is `{}`.
 * A field that is left out, or is undefined, is not managed.
 */
export function compareFields(
  { catalog, known }: { catalog: Catalog; known: KnownRows },
  endpoint: string,
  stored: Fields,
  wanted: Fields,
  rules: SecretRules,
): Values {
  const kind = catalog.kind(endpoint);
  const linkTo = (field: string, value: unknown, summary?: unknown): Target | null => {
    if (isEmpty(value)) return null;
    const row = isLink(value) ? value : isMap(summary) ? summary : undefined;
    const of = own(kind.references, field) ?? catalog.ofType(row?.type)?.endpoint ?? `${row?.type ?? field}s`;
    return row
      ? targetOf(catalog, of, (!isLink(value) && known(of, value as number)) || row, known)
      : { kind: of, key: {}, id: value as number };
  };
  const values: Values = { before: {}, after: {}, links: [] };
  const note = (field: string, before: unknown, after: unknown): void => {
    if (!isEmpty(stored)) values.before[field] = before ?? null;
    values.after[field] = after;
  };
  for (const [field, given] of Object.entries(withoutUndefined(wanted))) {
    const summary = dig(stored, 'summary_fields', field);
    if ((isLink(given) || dig(summary, 'id') !== undefined) && mayLink(field)) {
      const [before, after] = [linkTo(field, own(stored, field), summary), linkTo(field, given)];
      if (before?.id === after?.id) continue;
      values.links.push(field);
      note(field, before, after);
    } else {
      const hidden = formOf(kind, field).writeOnly && stored.id !== undefined;
      const before = own(stored, field) ?? (hidden ? MASK : undefined);
      const after = valueToStore(kind, field, given, before, rules);
      if (after !== undefined && differencesIn(kind, field, before, after).length) note(field, before, after);
    }
  }
  for (const field of Object.keys(values.after).flatMap((written) => formOf(kind, written).sentWith ?? []))
    if (!(field in values.after) && (stored[field] ?? null) !== null) note(field, stored[field], stored[field]);
  return values;
}

/** The request body that sets these values. */
export function bodyOf(kind: Kind, { after, links }: Values): Fields {
  return mapValues(after, (value, field) => {
    const { encode } = formOf(kind, field);
    if (links.includes(field)) return (value as Target | null)?.id ?? null;
    return encode ? encode(value) : value;
  });
}
