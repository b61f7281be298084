import { type Item, isPending, organizationOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isMap, mapValues, withoutUndefined } from '../base/values.ts';
import { type AssignmentKind, kindAssigned } from './assignments.ts';
import type { Catalog } from './catalog.ts';
import { type Kind, UNIFIED } from './kind.ts';

/**
 * One object on the server, as plain data. The key has its name and its parents, each of them with an id and a key:
 * `{ name: 'web1', inventory: { id: 3, name: 'Servers', organization: { id: 1, name: 'Acme' } } }`.
 */
export interface Target {
  /** The endpoint. */
  kind: string;
  key: Fields;
  /** Negative for an object that a check run would create, and missing for one that is about to be created. */
  id?: number | undefined;
}

/** Gives the row of an object that has been read already. It never asks the server. */
export type KnownRows = (endpoint: string, id: number) => Item | undefined;

/** A parent that has not been read is described as far as the row's `summary_fields` go. */
function keyOf(catalog: Catalog, kind: Kind, row: Fields, known: KnownRows): Fields {
  const parentKey = (endpoint: string, id: unknown, summary: unknown): Fields | null | undefined => {
    if (typeof id !== 'number') return id === null ? null : undefined;
    const parent = known(endpoint, id) ?? (isMap(summary) ? summary : undefined);
    // A template and a project may have the same name, so a holder that can be either says which it is.
    const type = endpoint === UNIFIED && parent?.type;
    return {
      id,
      ...(type ? { type } : {}),
      ...(parent && keyOf(catalog, catalog.ofType(parent.type) ?? catalog.kind(endpoint), parent, known)),
    };
  };
  if (kind.assigns) return assignmentKey(catalog, kind.assigns, row, known, parentKey);
  const parents = mapValues(kind.parents, (endpoint, field) =>
    parentKey(endpoint, row[field], dig(row, 'summary_fields', field)),
  );
  // A role has no parent field. It is known by the object that it is on.
  const { resource_type: type, resource_id: id, resource_name: name } = (row.summary_fields ?? {}) as Fields;
  const resource = name && { type, ...parentKey(catalog.ofType(type)?.endpoint ?? '', id, { name }), name };
  const qualifiers = Object.fromEntries(kind.qualifiers.map((field) => [field, row[field]]));
  return withoutUndefined({ [kind.nameField]: catalog.nameOf(row, kind), ...qualifiers, ...parents, resource });
}

/** An assignment is known by its `role_definition`, its `user` or `team`, and its `object`, which is null for the whole system. */
function assignmentKey(
  catalog: Catalog,
  { grantee, definitions }: AssignmentKind['assigns'],
  row: Fields,
  known: KnownRows,
  parentKey: (endpoint: string, id: unknown, summary: unknown) => Fields | null | undefined,
): Fields {
  const summaries = (row.summary_fields ?? {}) as Fields;
  const kind = kindAssigned(catalog, known(definitions, Number(row.role_definition)) ?? row);
  const id = Number(row.object_id);
  const object = kind && known(kind.endpoint, id);
  // Not every kind has its organization in its key.
  const organization =
    object && parentKey('organizations', organizationOf(object), dig(object, 'summary_fields', 'organization'));
  return {
    name: catalog.nameOf(row),
    role_definition: parentKey(definitions, row.role_definition, summaries.role_definition),
    [grantee]: parentKey(`${grantee}s`, row[grantee], summaries[grantee]),
    object: kind
      ? withoutUndefined({ type: kind.type, ...parentKey(kind.endpoint, id, summaries.content_object), organization })
      : null,
  };
}

export function targetOf(catalog: Catalog, endpoint: string, row: Fields, known: KnownRows): Target {
  const key = keyOf(catalog, catalog.kind(endpoint), row, known);
  return { kind: endpoint, key, ...(typeof row.id === 'number' && { id: row.id }) };
}

/** An object that exists is known by its id. One that is only planned is known by those parts that both keys have. */
function sameKey(planned: unknown, actual: unknown): boolean {
  if (!isMap(planned) || !isMap(actual)) return planned === actual;
  const { id, ...parts } = planned;
  if (id !== undefined && !isPending(id)) return id === actual.id;
  return Object.entries(parts).every(([field, part]) => actual[field] === undefined || sameKey(part, actual[field]));
}

/** True if `actual` is the object that a plan meant, although it may have been created or renamed since. */
export function sameTarget(planned: Target, actual: Target): boolean {
  return planned.kind === actual.kind && sameKey({ ...planned.key, id: planned.id }, { ...actual.key, id: actual.id });
}
