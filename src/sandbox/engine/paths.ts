import { own } from '../../base/values.ts';
import { roleOf } from './relations.ts';
import { forbid, refuse } from './replies.ts';
import { COMMON, type Field, type Row, type Store } from './schema.ts';
import { shown } from './views.ts';

/** A path such as `inventory__organization__name`, resolved against a model. */
export interface FieldPath {
  field: Field;
  /** What the path leads to from a row: several values across a list, and null where there is nothing. */
  values: (row: Row) => unknown[];
  /** The rows for which it leads to a value, when indexes can tell. */
  rowsWith?: ((value: unknown) => ReadonlySet<Row>) | undefined;
}

function across(next: (row: Row) => Row[], rest: FieldPath): FieldPath {
  const values = (row: Row): unknown[] => {
    const others = next(row);
    return others.length ? others.flatMap(rest.values) : [null];
  };
  return { field: rest.field, values };
}

export function resolvePath(store: Store, endpoint: string, steps: readonly string[]): FieldPath {
  const model = store.model(endpoint);
  const table = model.viewOf ?? endpoint;
  const [step = 'id', ...rest] = steps;
  const name = step === 'pk' ? 'id' : own(model.fields, step) ? step : step.replace(/_id$/, '');
  const field = own(model.fields, name);
  const relation = own(model.relations ?? {}, name);
  if (field?.secret) forbid(`${name} holds secrets, so it cannot be searched.`);
  if (relation && (!field || field.show)) {
    return across((row) => relation.rows(store, row), resolvePath(store, relation.table, rest));
  }
  if (model.roles?.some((role) => `${role}_role` === name)) {
    return across((row) => [roleOf(store, row, name) ?? []].flat(), resolvePath(store, 'roles', rest));
  }
  if (field?.table && rest.length) {
    const target = field.table;
    const inner = resolvePath(store, target, rest);
    const { rowsWith } = inner;
    return {
      ...across((row) => [store.get(target, row[name]) ?? []].flat(), inner),
      rowsWith:
        rowsWith &&
        ((value) => new Set([...rowsWith(value)].flatMap((other) => [...store.having(table, name, other.id)]))),
    };
  }
  // A computed field may stand for a whole path, such as a role's content_type__model.
  const whole = rest.length ? steps.join('__') : name;
  const leaf = own(model.fields, whole);
  if (!leaf || (leaf.readOnly && leaf.show && !leaf.searchable)) {
    refuse({ detail: `The sandbox knows no searchable field "${whole}" on ${endpoint}.` });
  }
  const byId = (id: unknown): Set<Row> => new Set([store.get(table, id) ?? []].flat());
  const byIndex = (value: unknown): ReadonlySet<Row> => store.having(table, whole, value);
  return {
    field: leaf,
    values: (row) => [shown(store, model, row, whole) ?? null],
    rowsWith: leaf === COMMON.id ? byId : leaf.show || leaf.kind === 'json' ? undefined : byIndex,
  };
}
