import { dig } from '../base/paths.ts';
import { Deferred } from '../base/references.ts';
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
import { NAME_KEYS } from '../params/index.ts';
import { type FieldChange, isPending } from './change.ts';
import { type Concealed, diffValues, looksSecret, MASK } from './diff.ts';
import { formOf } from './forms.ts';

export interface CompareOptions {
  updateSecrets: boolean;
  concealed: Concealed;
  /** A stored secret stays even where the wanted value leaves it out or empty. */
  keepSecrets?: boolean | undefined;
}

export interface Comparison {
  /** The fields that differ, as the server takes them. */
  body: Fields;
  fields: FieldChange[];
}

/** An object from the server, or a task's result, standing where its id would. */
export function isLink(value: unknown): value is Fields & { id: number } {
  return isMap(value) && typeof value.id === 'number' && typeof value.type === 'string';
}

/** False where a map is the user's own, and may only look like an object. A setting's name is in capitals. */
export function mayLink(field: string): boolean {
  return /^[a-z]/.test(field) && field !== 'extra_data' && !formOf('', field).unmasked;
}

export function nameOf(item: unknown): string {
  const name = [...NAME_KEYS, 'input_field_name', 'id'].map((key) => dig(item, key)).find((value) => !isEmpty(value));
  return String(name ?? '');
}

/** What a list's member was before. A survey's questions are matched by their variable. */
function storedMember(member: unknown, index: number, stored: unknown): unknown {
  const variable = dig(member, 'variable');
  if (variable === undefined) return dig(stored, index);
  return [stored].flat().find((other) => dig(other, 'variable') === variable);
}

/** Puts what the server has in the place of each secret that could not be resolved, masked there or not. */
function settleDeferred(wanted: unknown, stored: unknown): unknown {
  if (wanted instanceof Deferred) return isEmpty(stored) ? wanted : stored;
  if (Array.isArray(wanted))
    return wanted.map((member, index) => settleDeferred(member, storedMember(member, index, stored)));
  return isMap(wanted) ? mapValues(wanted, (member, key) => settleDeferred(member, dig(stored, key))) : wanted;
}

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

function compareLink(field: string, stored: Fields, wanted: unknown): FieldChange[] {
  const id = isLink(wanted) ? wanted.id : wanted;
  const old = own(stored, field) ?? null;
  if (old === id || (old === null && isEmpty(id))) return [];
  const change: FieldChange = { path: field };
  if (old !== null) change.before = nameOf(dig(stored, 'summary_fields', field)) || old;
  if (!isEmpty(id)) change.after = isLink(wanted) ? nameOf(wanted) : id;
  if (isPending(id) && stored.id !== undefined) change.note = 'id known after apply';
  return [change];
}

/** What must be written for `stored` (`{}` for a new object) to have the `wanted` fields. Others are not managed. */
export function compareFields(endpoint: string, stored: Fields, wanted: Fields, options: CompareOptions): Comparison {
  const comparison: Comparison = { body: {}, fields: [] };
  const note = (field: string, value: unknown, changes: FieldChange[]): void => {
    if (changes.length) comparison.body[field] = value;
    comparison.fields.push(...changes);
  };
  for (const [field, given] of Object.entries(withoutUndefined(wanted))) {
    const { settle, view = (value: unknown): unknown => value, encode, unmasked } = formOf(endpoint, field);
    const linked = isLink(given) || dig(stored, 'summary_fields', field, 'id') !== undefined;
    if (linked && mayLink(field)) {
      note(field, isLink(given) ? given.id : given || null, compareLink(field, stored, given));
      continue;
    }
    // Older servers leave a user's password out instead of masking it.
    const old = field === 'password' && stored.id !== undefined ? (stored.password ?? MASK) : own(stored, field);
    const deferring = leavesOf(given).some((leaf) => leaf instanceof Deferred);
    const known = deferring ? settleDeferred(given, unmasked ? view(old) : old) : given;
    const kept = options.keepSecrets && !unmasked ? withStoredSecrets(field, known, old) : known;
    const whole = settle ? settle(kept, old) : kept;
    const value = unmasked ? whole : settleMasks(whole, old, options.updateSecrets);
    const [before, after] = [view(old), view(value)];
    if (value === undefined || (isEmpty(before) && isEmpty(after))) continue;
    const changes = diffValues(field, isEmpty(before) ? undefined : before, after, options.concealed);
    note(field, encode ? encode(value) : value, changes);
  }
  return comparison;
}
