import { isLink } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { Deferred, needing } from '../base/references.ts';
import { type Fields, isEmpty, isMap, leavesOf, mapValues, own, withoutUndefined } from '../base/values.ts';
import { type Catalog, type Kind, type KnownRows, type Target, targetOf } from '../catalog/index.ts';
import { differencesIn } from './differences.ts';
import { formOf, mayLink, viewOf } from './forms.ts';
import type { Values } from './operation.ts';
import { MASK } from './secrets.ts';
import {
  type KeptSecret,
  keptIn,
  type SecretRules,
  settleDeferred,
  settleMasks,
  withStoredSecrets,
} from './stored-secrets.ts';

export interface CompareRules extends SecretRules {
  /** Is told of each secret that stays as it is stored. */
  onKept?: ((secret: KeptSecret) => void) | undefined;
}

/** The whole value that a plain field is to have, given the part that the user wrote. */
function valueToStore(kind: Kind, field: string, given: unknown, stored: unknown, rules: CompareRules): unknown {
  const { settle, unmasked } = formOf(kind, field);
  const deferring = leavesOf(given).some((leaf) => leaf instanceof Deferred);
  const readable = deferring && unmasked ? viewOf(kind, field, stored) : stored;
  const known = deferring ? settleDeferred(rules)(given, readable, [field]) : given;
  const keeping = (rules.keepSecrets || rules.exact) && !unmasked;
  const kept = keeping ? withStoredSecrets(rules)(known, stored, [field]) : known;
  const whole = settle ? settle(kept, stored, { exact: Boolean(rules.exact) }) : kept;
  const value = unmasked ? whole : settleMasks(rules)(whole, stored, [field]);
  if (rules.onKept && (deferring || !unmasked)) keptIn(value, given, field, !unmasked).forEach(rules.onKept);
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
  rules: CompareRules,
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
