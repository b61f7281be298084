import { NoServiceError } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import {
  type AssignmentKind,
  assignmentKinds,
  type Catalog,
  CONTROLLER,
  DEFINITIONS,
  definitionKinds,
  isBuiltIn,
  kindAssigned,
  modelOf,
  roleMirrored,
  withoutService,
} from '../catalog/index.ts';
import { hasStatus } from '../http/index.ts';
import type { Estate } from './estate.ts';
import type { EstateObject } from './object.ts';

/** A role definition that a user or team has on one object or, if `object` is null, on the whole system. */
export interface Assignment {
  kind: AssignmentKind;
  row: Item;
  /** Where it is on the server, which is how `Impact.grants` names it: `role_user_assignments/7`. */
  path: string;
  definition: EstateObject;
  grantee: EstateObject;
  object: EstateObject | null;
  /** The role of the role module whose grant the server would mirror as this assignment. */
  role: string | undefined;
  /** The gateway's assignment, if this is the controller's copy of one. */
  original?: Assignment | undefined;
}

type Definition = Pick<Assignment, 'definition' | 'role'>;

/** What the older roles allow that no managed definition stands for, apart from `read`. */
const UNMANAGED_ROLES: Readonly<Record<string, string>> = {
  adhoc: 'adhoc_inventory use_inventory view_inventory',
  approval: 'approve_workflowjobtemplate view_organization view_workflowjobtemplate',
  execute:
    'execute_jobtemplate execute_workflowjobtemplate view_jobtemplate view_organization view_workflowjobtemplate',
};

function permissionsOf({ permissions }: Item): string {
  return [permissions].flat().map(withoutService).sort().join(' ');
}

/**
 * The older role that a definition stands for. The server mirrors a grant with the oldest definition that has the same
 * permissions, so a custom one that only allows viewing an inventory may take the place of Inventory Read Compat.
 */
function roleOf(catalog: Catalog, definition: Item, all: readonly Item[]): string | undefined {
  const kind = kindAssigned(catalog, definition);
  if (!kind || isBuiltIn(catalog.kind(DEFINITIONS), definition)) return roleMirrored(catalog, definition);
  const permissions = permissionsOf(definition);
  if (all.some((other) => other.id < definition.id && permissionsOf(other) === permissions)) return undefined;
  return kind.roles?.find(
    (role) => permissions === (role === 'read' ? `view_${modelOf(kind)}` : UNMANAGED_ROLES[role]),
  );
}

/** A server that is older than custom roles lacks their lists, and so has none. Only a platform has a gateway's. */
function listed({ reader }: Estate, endpoint: string): Promise<Item[]> {
  return reader
    .where(endpoint, {})
    .catch((error: unknown) => (hasStatus(error, 404) || error instanceof NoServiceError ? [] : Promise.reject(error)));
}

/** Every role definition of one service or of all, built in or not, with the older role that it stands for. */
export async function definitionsOf(estate: Estate, service?: string): Promise<Definition[]> {
  const { catalog } = estate;
  const kinds = definitionKinds(catalog).filter((kind) => kind.service === (service ?? kind.service));
  const lists = kinds.map(async ({ endpoint, type }) => {
    const rows = await listed(estate, endpoint);
    return rows.map((row) => ({ definition: estate.object({ ...row, type }), role: roleOf(catalog, row, rows) }));
  });
  return (await Promise.all(lists)).flat();
}

/**
 * From AAP 2.6 on, the gateway keeps all roles and the controller lists copies of them. This gives a function that finds
 * the original of such a copy among `all`. `keyOf` gives what the two have in common.
 */
function originalsIn<T extends Definition>(all: readonly T[], keyOf: (one: T) => unknown[]): (one: T) => T | undefined {
  const isLocal = ({ definition }: T): boolean => definition.kind.service === CONTROLLER;
  const textOf = (one: T): string => JSON.stringify([one.definition.name, one.definition.row.content_type, keyOf(one)]);
  const originals = new Map(all.filter((one) => !isLocal(one)).map((one) => [textOf(one), one]));
  return (one) => (isLocal(one) ? originals.get(textOf(one)) : undefined);
}

/** The controller's definitions that are copies of the gateway's, by id, each with its original. */
export async function copiedDefinitions(estate: Estate): Promise<Map<number, EstateObject>> {
  const all = await definitionsOf(estate);
  const originalOf = originalsIn(all, () => []);
  return new Map(
    all.flatMap((one) => {
      const original = originalOf(one);
      return original ? [[one.definition.row.id, original.definition]] : [];
    }),
  );
}

async function assignmentsOfKind(estate: Estate, kind: AssignmentKind): Promise<Assignment[]> {
  const { catalog, reader } = estate;
  const { grantee } = kind.assigns;
  const definitions = new Map((await definitionsOf(estate, kind.service)).map((one) => [one.definition.row.id, one]));
  const read = async (stored: Item): Promise<Assignment[]> => {
    const defined = definitions.get(stored.role_definition as number);
    const on = kindAssigned(catalog, stored);
    const [object = null] = on ? await estate.anywhere(on.endpoint, { id: Number(stored.object_id) }) : [];
    const holder = await reader.linked(stored, grantee, `${grantee}s`);
    if (!defined || !holder || (stored.content_type && !object)) return [];
    const row = { ...stored, type: kind.type };
    return [{ ...defined, kind, row, path: `${kind.endpoint}/${row.id}`, grantee: estate.object(holder), object }];
  };
  return definitions.size ? (await Promise.all((await listed(estate, kind.endpoint)).map(read))).flat() : [];
}

/** Every assignment of one service or of all whose object is found, inside the estate or not. It reads whole lists only. */
export async function assignmentsOf(estate: Estate, service?: string): Promise<Assignment[]> {
  const kinds = assignmentKinds(estate.catalog).filter((kind) => kind.service === (service ?? kind.service));
  const all = (await Promise.all(kinds.map((kind) => assignmentsOfKind(estate, kind)))).flat();
  const originalOf = originalsIn(all, ({ grantee, object }) => [grantee.kind.type, grantee.row.id, object?.row.id]);
  return all.map((one) => ({ ...one, original: originalOf(one) }));
}

/** An assignment is where its object is. One on the whole system is, like its definition, in no organization. */
export function isCovered(estate: Estate, { object, definition }: Assignment): boolean {
  return estate.covers(object ?? definition);
}

/** True if the grantee has the older role too. An assignment that was made directly gives none. */
export async function hasOlderRole({ grantee, object, role }: Assignment): Promise<boolean> {
  if (!object || !role || grantee.row.hidden) return false;
  return (await grantee.grants()).some(
    ({ resource, role: held }) => held === role && resource?.kind === object.kind && resource.row.id === object.row.id,
  );
}
