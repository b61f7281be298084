import { isPending, KNOWN_LATER } from '../base/items.ts';
import { HIDDEN } from '../base/secrets.ts';
import { type Fields, isEmpty, leavesOf } from '../base/values.ts';
import { type Catalog, holderNameOf, organizationNameOf, type Target, titleOfTarget } from '../catalog/index.ts';
import { type Difference, differencesOf, formatKeys } from './differences.ts';
import type { Change, FieldChange, Impact, Operation, Request, Values } from './operation.ts';
import { type Concealed, hideSecrets, MASK } from './secrets.ts';

const ACTIONS = {
  create: 'create',
  copy: 'create',
  update: 'update',
  delete: 'delete',
  attach: 'associate',
  detach: 'disassociate',
} as const;

/** How many of the objects that go with a deletion are named, for each type. */
const MAX_TITLES = 5;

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

/** Says where the objects that a field refers to are, unless they are all in `home`, the owner's organization. */
function placeNote(catalog: Catalog, home: string | undefined, before?: Target, after?: Target): string | undefined {
  if (before && after && labelOf(catalog, before) === labelOf(catalog, after))
    return `from ${titleOfTarget(catalog, before)} to ${titleOfTarget(catalog, after)}`;
  const named = after ?? before;
  const place = named && organizationNameOf(catalog, named);
  return place === undefined || place === home ? undefined : `in ${place}`;
}

function showLink(catalog: Catalog, { path, ...sides }: Difference, updating: boolean, home?: string): FieldChange {
  const { before, after } = sides as { before?: Target; after?: Target };
  const notes = [placeNote(catalog, home, before, after), updating && isPending(after?.id) && 'id known after apply'];
  return {
    path: formatKeys(path),
    ...(before && { before: labelOf(catalog, before) }),
    ...(after && { after: labelOf(catalog, after) }),
    ...(notes.some(Boolean) && { note: notes.filter(Boolean).join('; ') }),
  };
}

/** The values that a write sets on an object of this endpoint, as users see them. */
export function fieldChangesOf(
  catalog: Catalog,
  endpoint: string,
  values: Values,
  concealed: Concealed,
): FieldChange[] {
  const home = 'key' in values ? organizationNameOf(catalog, values as Values & Target) : undefined;
  return differencesOf(catalog.kind(endpoint), values).map((difference) =>
    difference.link ? showLink(catalog, difference, !isEmpty(values.before), home) : showValue(difference, concealed),
  );
}

function fieldsOf(catalog: Catalog, operation: Exclude<Operation, Request>, concealed: Concealed): FieldChange[] {
  const link = (field: string, before: Target | undefined, after: Target | undefined): FieldChange[] => [
    showLink(catalog, { path: [field], before, after }, false, organizationNameOf(catalog, operation)),
  ];
  switch (operation.action) {
    case 'create': {
      const { nameField } = catalog.kind(operation.kind);
      return fieldChangesOf(catalog, operation.kind, operation, concealed).filter(({ path }) => path !== nameField);
    }
    case 'update':
      return fieldChangesOf(catalog, operation.kind, operation, concealed);
    case 'copy':
      return link('copy_from', undefined, operation.source);
    case 'attach':
      return link(operation.relation, undefined, operation.member);
    case 'detach':
      return link(operation.relation, operation.member, undefined);
    case 'delete':
      return [];
  }
}

function showImpact(catalog: Catalog, { along, grants, broken, partial }: Impact): Partial<Change> {
  const typeOf = ({ kind }: Target): string => catalog.kind(kind).type;
  const groups = [...new Set(along.map(typeOf))].map((type) => {
    const targets = along.filter((target) => typeOf(target) === type);
    return {
      type,
      count: targets.length,
      titles: targets.slice(0, MAX_TITLES).map((one) => titleOfTarget(catalog, one)),
    };
  });
  const titles = grants.slice(0, MAX_TITLES).map(({ title }) => title);
  if (grants.length) groups.push({ type: 'grant', count: grants.length, titles });
  return {
    ...(groups.length && { along: groups }),
    ...(broken.length && {
      broken: broken.map((one) => ({
        type: typeOf(one),
        id: one.id,
        title: titleOfTarget(catalog, one),
        lacks: one.lacks,
      })),
    }),
    ...(partial && { note: 'this login does not see everything, so more may depend on it' }),
  };
}

/** An operation as users see it, with names in place of ids and with its secrets hidden. */
export function changeOf(catalog: Catalog, operation: Operation, concealed: Concealed): Change {
  if (operation.action === 'request') return operation.shown;
  const { action, kind, id } = operation;
  const parent = holderNameOf(catalog, operation);
  const organization = organizationNameOf(catalog, operation);
  return {
    action: ACTIONS[action],
    type: catalog.kind(kind).type,
    name: String(labelOf(catalog, operation) ?? ''),
    fields: fieldsOf(catalog, operation, concealed),
    ...(id !== undefined && { id }),
    ...(parent !== undefined && { parent }),
    ...(organization !== undefined && { organization }),
    title: titleOfTarget(catalog, operation),
    ...(operation.action === 'delete' && operation.impact && showImpact(catalog, operation.impact)),
  };
}
