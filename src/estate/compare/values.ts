// Compares the plain fields of two objects, and hides the secrets in what differs.
import { hide, secretsIn } from '../../base/hide.ts';
import { dig } from '../../base/paths.ts';
import { mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { HIDDEN } from '../../base/secrets.ts';
import { isEmpty, isMap, mapLeaves } from '../../base/values.ts';
import type { Kind } from '../../catalog/index.ts';
import { differencesIn, type FieldChange, formatKeys, formOf, MASK, same, viewOf } from '../../diff/index.ts';
import { sortKeys } from '../dump/items.ts';
import type { Both, Findings } from './findings.ts';

/** One field of one object. */
export interface Field {
  kind: Kind;
  title: string;
  name: string;
  /** Its option is declared as a secret. */
  secret?: boolean | undefined;
}

/** The whole value is hidden before a part is taken from it, since a key around that part may make it a secret. */
function shown({ name, secret }: Field, view: unknown, { secrets }: Findings): unknown {
  secrets.suspect(secretsIn(view, placeOf(name)));
  const whole = secret && !isMap(view);
  return mapLeaves(hide(view, placeOf(name)), (leaf) => (leaf === MASK || (whole && !isEmpty(leaf)) ? HIDDEN : leaf));
}

/** Records each secret that both servers have stored, and that neither gives back. */
function skipMasked({ title, name }: Field, [from, to]: Both<unknown>, findings: Findings): void {
  mapPlaces(from, placeOf(), (leaf, { path }) => {
    if (leaf !== MASK || dig(to, ...path) !== MASK) return;
    const place = formatKeys([name, ...path.map(String)]);
    findings.skip('secret', title, `${place} is set on both servers, and neither gives it back.`);
  });
}

/** How the values of a field differ. A value that is not set is left out of a change. */
export function valueChanges(field: Field, [from, to]: Both<unknown>, findings: Findings): FieldChange[] {
  const { kind, name } = field;
  const { unmasked, exact } = formOf(kind, name);
  const views: Both<unknown> = [viewOf(kind, name, from), viewOf(kind, name, to)];
  if (!unmasked) skipMasked(field, views, findings);
  const differences = differencesIn(kind, name, from, to);
  if (!differences.length) return [];
  const [first, second] = views.map((view) => shown(field, view, findings));
  return differences.map(({ path, before, after }) => {
    const keys = path.slice(1);
    const unset = after === undefined || (!keys.length && (exact ? after === null : isEmpty(after)));
    const change: FieldChange = { path: formatKeys(path) };
    if (before !== undefined) change.before = sortKeys(dig(first, ...keys));
    if (!unset) change.after = sortKeys(dig(second, ...keys));
    return same(change.before, change.after) ? { ...change, note: 'the hidden values differ' } : change;
  });
}
