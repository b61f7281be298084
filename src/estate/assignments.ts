import type { Item } from '../base/items.ts';
import {
  assignmentsAt,
  type Catalog,
  DEFINITIONS,
  GRANTEES,
  type Grantee,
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
  /** Its `type` is `role_user_assignment` or `role_team_assignment`. */
  row: Item;
  /** Where it is on the server, which is how `Impact.grants` names it: `role_user_assignments/7`. */
  path: string;
  definition: EstateObject;
  grantee: EstateObject;
  object: EstateObject | null;
  /** The role of the role module whose grant the server would mirror as this assignment. */
  role: string | undefined;
}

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

/** A server that is older than custom roles lacks their lists, and so has none. */
function listed({ reader }: Estate, endpoint: string): Promise<Item[]> {
  return reader.where(endpoint, {}).catch((error: unknown) => (hasStatus(error, 404) ? [] : Promise.reject(error)));
}

/** Every role definition, built in or not, with the older role that it stands for. */
export async function definitionsOf(estate: Estate): Promise<Pick<Assignment, 'definition' | 'role'>[]> {
  const { catalog } = estate;
  const { type } = catalog.kind(DEFINITIONS);
  const rows = await listed(estate, DEFINITIONS);
  return rows.map((row) => ({ definition: estate.object({ ...row, type }), role: roleOf(catalog, row, rows) }));
}

/** Every assignment on the server whose object is found, inside the estate or not. It reads whole lists only. */
export async function assignmentsOf(estate: Estate): Promise<Assignment[]> {
  const { catalog, reader } = estate;
  const definitions = new Map((await definitionsOf(estate)).map((one) => [one.definition.row.id, one]));
  const read = async (type: Grantee, stored: Item): Promise<Assignment[]> => {
    const defined = definitions.get(stored.role_definition as number);
    const kind = kindAssigned(catalog, stored);
    const [object = null] = kind ? await estate.anywhere(kind.endpoint, { id: Number(stored.object_id) }) : [];
    const holder = await reader.linked(stored, type, `${type}s`);
    if (!defined || !holder || (stored.object_id && !object)) return [];
    const row = { ...stored, type: `role_${type}_assignment` };
    return [{ ...defined, row, path: `${assignmentsAt(type)}/${row.id}`, grantee: estate.object(holder), object }];
  };
  const lists = (definitions.size ? GRANTEES : []).map(async (type) =>
    Promise.all((await listed(estate, assignmentsAt(type))).map((row) => read(type, row))),
  );
  return (await Promise.all(lists)).flat(2);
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
