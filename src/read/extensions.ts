// Finds what an object has beyond the options of its module. The server is asked only if the row has an unknown field.
import type { Item } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isEmpty } from '../base/values.ts';
import { type DescribedField, isPlainField, type Kind } from '../catalog/index.ts';
import { same } from '../diff/index.ts';
import type { Descriptions } from './descriptions.ts';
import type { Reader } from './reader.ts';
import { unknownFields } from './unknown-fields.ts';

const APPROVAL_FIELDS = ['id', 'name', 'description', 'unified_job_type', 'timeout'];

const BLANKS: Fields = { boolean: false, integer: 0, float: 0, json: {} };

function initialOf({ type, default: initial }: DescribedField): unknown {
  return initial === undefined ? (BLANKS[type] ?? '') : initial;
}

function isSet(value: unknown, field: DescribedField | undefined): boolean {
  const initial = field?.default;
  return isEmpty(initial) ? !isEmpty(value) && value !== false && value !== 0 : !same(value, initial);
}

/** The fields that towerkit has no option for, that it can set all the same, and that are not at their default. */
export async function extensionsOf(
  descriptions: Descriptions,
  kind: Kind,
  row: Item,
): Promise<{ field: string; value: unknown; initial: unknown }[]> {
  const unknown = unknownFields(kind, row);
  if (!unknown.length) return [];
  const settable = (await descriptions.of(kind.endpoint))?.writable ?? kind.extensions ?? {};
  return unknown
    .filter((field) => isPlainField(settable, field) && isSet(row[field], settable[field]))
    .map((field) => ({ field, value: row[field], initial: initialOf(settable[field] as DescribedField) }));
}

async function uncarriedOfApproval({ descriptions }: Reader, kind: Kind, node: Item): Promise<string[]> {
  const approval = dig(node, 'summary_fields', 'unified_job_template') as Fields | undefined;
  if (approval?.unified_job_type !== 'workflow_approval') return [];
  const unknown = Object.keys(approval).filter((field) => !APPROVAL_FIELDS.includes(field));
  if (!unknown.length) return [];
  const described = await descriptions.of(`${kind.endpoint}/${node.id}/create_approval_template`);
  return unknown.filter((field) => isSet(approval[field], described?.writable?.[field]));
}

/** The names of what is set on an object and that towerkit cannot set: unknown references, lists and parts of approvals. */
export async function uncarriedOf(reader: Reader, kind: Kind, row: Item): Promise<string[]> {
  const unknown = unknownFields(kind, row);
  const writable = unknown.length ? (await reader.descriptions.of(kind.endpoint))?.writable : undefined;
  const names = unknown.filter((field) => {
    if (isPlainField(writable ?? kind.extensions, field) || !isSet(row[field], writable?.[field])) return false;
    // The server fills in a field that it does not take, unless that is a list, which is written at a path of its own.
    return !writable || field in writable || Array.isArray(row[field]);
  });
  for (const [name, { type }] of Object.entries(kind.extensions ?? {})) {
    const has = type === 'relation' && dig(row, 'related', name);
    if (has && (await reader.list(`${kind.endpoint}/${row.id}/${name}`)).length) names.push(name);
  }
  return [...names, ...(await uncarriedOfApproval(reader, kind, row))];
}
