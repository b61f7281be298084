import type { Fields } from '../../base/values.ts';
import { refuse } from '../engine/replies.ts';
import { type Field, type Model, parent, pick, type Row, ref, type Store } from '../engine/schema.ts';

/** A model of EDA's. Its table is named after its path. */
export interface EdaModel extends Model {
  /** The `name` filter takes any part of a name, and not only its start. */
  nameAnywhere?: boolean;
  /** The other filters. Any that is not named here is ignored. */
  filters?: readonly string[];
  /** The references that a row gives as whole objects instead of ids: in every reply, and in that for one object. */
  nested?: { always?: readonly string[]; alone?: readonly string[] };
  /** The keys that such a nested object has. */
  nestedKeys?: readonly string[];
  /** The fields that a list leaves out. */
  unlisted?: readonly string[];
  /** Its times are `created` and `modified`, as at the gateway, and not `created_at` and `modified_at`. */
  plainTimes?: boolean;
  newestFirst?: boolean;
}

export type EdaModels = Record<string, EdaModel>;

export const organization_id = parent('organizations');

export function typeNameOf(store: Store, credential: Row | undefined): string {
  return String(store.follow(credential, 'credential_type_id')?.name);
}

/** A reference to a credential whose type's name fits `types`. */
export function credentialOf(types: RegExp, more?: Partial<Field>): Field {
  const check = (id: unknown, store: Store): string | undefined =>
    types.test(typeNameOf(store, store.get('eda-credentials', id))) ? undefined : 'The credential is of another type.';
  return ref('eda-credentials', { check, ...more });
}

export function conflict(detail: string): never {
  refuse({ detail }, 409);
}

/** A row as EDA gives it. `alone` is true for the reply that reads one object. */
export function viewOf(store: Store, row: Row, alone = false): Fields {
  const { fields, nested = {}, unlisted, plainTimes } = store.model(row.table) as EdaModel;
  const nesting = [...(nested.always ?? []), ...((alone && nested.alone) || [])];
  const { id, created, modified } = row;
  const view: Fields = plainTimes ? { id, created, modified } : { id, created_at: created, modified_at: modified };
  for (const [name, { hidden, show }] of Object.entries(fields)) {
    if (!alone && unlisted?.includes(name)) continue;
    const link = name.replace(/_id$/, '');
    if (nesting.includes(link)) view[link] = briefOf(store, store.follow(row, name));
    else if (!hidden && !/^(created|modified)$/.test(name)) view[name] = show ? show(store, row) : row[name];
  }
  return view;
}

function briefOf(store: Store, row: Row | undefined): Fields | null {
  if (!row) return null;
  const { nestedKeys = ['description'] } = store.model(row.table) as EdaModel;
  return pick({ ...row, ...viewOf(store, row) }, ['id', 'name', ...nestedKeys]);
}
