import { isPending, KNOWN_LATER } from '../base/items.ts';
import { HIDDEN } from '../base/secrets.ts';
import { type Fields, isEmpty, leavesOf } from '../base/values.ts';
import { type Catalog, holderNameOf, type Target } from '../catalog/index.ts';
import { type Difference, differencesOf, formatKeys } from './differences.ts';
import type { Change, FieldChange, Operation, Request, Values } from './operation.ts';
import { type Concealed, hideSecrets, MASK } from './secrets.ts';

const ACTIONS = {
  create: 'create',
  copy: 'create',
  update: 'update',
  delete: 'delete',
  attach: 'associate',
  detach: 'disassociate',
} as const;

/** How a target reads in a diff. A role reads as `execute on job_template Deploy`. */
function labelOf(catalog: Catalog, { kind, key, id }: Target): string | number | undefined {
  const name = key[catalog.kind(kind).nameField] as string | undefined;
  const resource = key.resource as Fields | undefined;
  return resource ? `${name?.toLowerCase()} on ${resource.type} ${resource.name}` : (name ?? id);
}

function showValue({ path, before, after }: Difference, concealed: Concealed): FieldChange {
  const key = path.at(-1) ?? '';
  const change: FieldChange = { path: formatKeys(path) };
  // The value that a secret replaces is most likely the old secret.
  const wasSecret = !isEmpty(before) && leavesOf(after).some((leaf) => !isEmpty(leaf) && concealed.has(String(leaf)));
  if (before !== undefined) change.before = wasSecret ? HIDDEN : hideSecrets(key, before, concealed);
  if (after !== undefined) change.after = hideSecrets(key, after, concealed);
  if (before === MASK && !isEmpty(after)) {
    change.after = concealed.get(String(after)) ?? HIDDEN;
    change.note = 'a stored secret cannot be compared; update_secrets: false keeps it';
  }
  if (isPending(after) && /(^|_)id$/.test(key)) change.after = KNOWN_LATER;
  return change;
}

function showLink(catalog: Catalog, { path, ...sides }: Difference, updating: boolean): FieldChange {
  const { before, after } = sides as { before?: Target; after?: Target };
  return {
    path: formatKeys(path),
    ...(before && { before: labelOf(catalog, before) }),
    ...(after && { after: labelOf(catalog, after) }),
    ...(updating && isPending(after?.id) && { note: 'id known after apply' }),
  };
}

/** The values that a write sets on an object of this endpoint, as users see them. */
export function fieldChangesOf(
  catalog: Catalog,
  endpoint: string,
  values: Values,
  concealed: Concealed,
): FieldChange[] {
  return differencesOf(catalog.kind(endpoint), values).map((difference) =>
    difference.link ? showLink(catalog, difference, !isEmpty(values.before)) : showValue(difference, concealed),
  );
}

function fieldsOf(catalog: Catalog, operation: Exclude<Operation, Request>, concealed: Concealed): FieldChange[] {
  switch (operation.action) {
    case 'create': {
      const { nameField } = catalog.kind(operation.kind);
      return fieldChangesOf(catalog, operation.kind, operation, concealed).filter(({ path }) => path !== nameField);
    }
    case 'update':
      return fieldChangesOf(catalog, operation.kind, operation, concealed);
    case 'copy':
      return [{ path: 'copy_from', after: labelOf(catalog, operation.source) }];
    case 'attach':
      return [{ path: operation.relation, after: labelOf(catalog, operation.member) }];
    case 'detach':
      return [{ path: operation.relation, before: labelOf(catalog, operation.member) }];
    case 'delete':
      return [];
  }
}

/** An operation as users see it, with names in place of ids and with its secrets hidden. */
export function changeOf(catalog: Catalog, operation: Operation, concealed: Concealed): Change {
  if (operation.action === 'request') return operation.shown;
  const { action, kind, id } = operation;
  const parent = holderNameOf(catalog, operation);
  return {
    action: ACTIONS[action],
    type: catalog.kind(kind).type,
    name: String(labelOf(catalog, operation) ?? ''),
    fields: fieldsOf(catalog, operation, concealed),
    ...(id !== undefined && { id }),
    ...(parent !== undefined && { parent }),
  };
}
