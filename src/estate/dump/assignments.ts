import type { Item } from '../../base/items.ts';
import { groupBy } from '../../base/lists.ts';
import type { Fields } from '../../base/values.ts';
import {
  assignmentsAt,
  DEFINITIONS,
  GRANTEES,
  type Grantee,
  isBuiltIn,
  type Kind,
  type List,
  setsAuditorFlag,
} from '../../catalog/index.ts';
import { type Assignment, assignmentsOf, hasOlderRole, isCovered } from '../assignments.ts';
import type { Estate, EstateObject } from '../index.ts';
import { byHome, type HomeOf, type Placed } from './homes.ts';
import { compareText, inOrder, refTo } from './names.ts';

/** An assignment that may be written as an item. It is `expressed` if another list makes it already. */
export type Candidate = Assignment & { expressed: boolean };

/**
 * True if `controller_roles` or a user's `is_system_auditor` makes the assignment. That of a custom definition never
 * counts, since whether the server mirrors a role with it depends on which definition is the older.
 */
async function isExpressed(assignment: Assignment): Promise<boolean> {
  const { kind, row } = assignment.definition;
  return setsAuditorFlag(row, assignment.grantee.kind.type) || (isBuiltIn(kind, row) && hasOlderRole(assignment));
}

async function candidatesOf(estate: Estate): Promise<Candidate[]> {
  const all = await assignmentsOf(estate);
  return Promise.all(all.map(async (one) => ({ ...one, expressed: await isExpressed(one) })));
}

function distinct(objects: readonly EstateObject[]): EstateObject[] {
  return [...new Map(objects.map((object) => [object.row.id, object])).values()];
}

/** One item for each definition that a user or team has, with everything that it is on. */
async function itemsOf(estate: Estate, grantee: EstateObject, held: readonly Assignment[]): Promise<Fields[]> {
  // Roles on credentials and execution environments go only to those who have one on the organization.
  const place = ({ row, name }: EstateObject): string =>
    `${/organization$/.test(`${row.content_type}`) ? 0 : 1}${name}`;
  const definitions = distinct(held.map((one) => one.definition)).sort((a, b) => compareText(place(a), place(b)));
  const items = definitions.map(async ({ row, name }) => {
    const on = held.flatMap(({ definition, object }) => (object && definition.row.id === row.id ? [object] : []));
    const objects = await Promise.all((await inOrder(estate, on)).map((one) => refTo(estate, one.kind.endpoint, one)));
    const holder = await refTo(estate, grantee.kind.endpoint, grantee);
    return { role_definition: name, [grantee.kind.type]: holder, ...(objects.length && { objects }) };
  });
  return Promise.all(items);
}

/** The items that make those of these assignments that are of users, or those that are of teams. */
async function listOf(estate: Estate, type: Grantee, chosen: readonly Assignment[]): Promise<Fields[]> {
  const ofType = chosen.filter(({ grantee }) => grantee.kind.type === type);
  const held = groupBy(ofType, ({ grantee }) => grantee.row.id);
  const grantees = await inOrder(estate, distinct(ofType.map(({ grantee }) => grantee)));
  return (await Promise.all(grantees.map((one) => itemsOf(estate, one, held.get(one.row.id) ?? [])))).flat();
}

/** The items that make the assignments which `keep` chooses among all on the server, under the names of their two lists. */
export async function assignmentItems(
  estate: Estate,
  keep: (row: Item, candidate: Candidate) => boolean,
): Promise<Record<string, Fields[]>> {
  const chosen = (await candidatesOf(estate)).filter((one) => keep(one.row, one));
  const lists = GRANTEES.map(
    async (type): Promise<[string, Fields[]]> => [
      `controller_${assignmentsAt(type)}`,
      await listOf(estate, type, chosen),
    ],
  );
  return Object.fromEntries(await Promise.all(lists));
}

function isDumped(estate: Estate, candidate: Candidate): boolean {
  return !candidate.expressed && isCovered(estate, candidate);
}

/** A dump's items for one of the two lists of assignments, and none for any other list. Each goes where its object is. */
export async function dumpedAssignments(estate: Estate, { name }: List, homeOf: HomeOf): Promise<Placed[]> {
  const type = GRANTEES.find((one) => assignmentsAt(one) === name);
  if (!type) return [];
  const chosen = (await candidatesOf(estate)).filter((one) => isDumped(estate, one));
  return byHome(
    chosen,
    ({ object, definition }) => homeOf(object ?? definition),
    (share) => listOf(estate, type, share),
  );
}

/**
 * These objects of a dump, and the others of their kind that its assignments need: users and definitions, which are in
 * no organization. A "Compat" definition is among them, because a new server has none.
 */
export async function withAssigned(estate: Estate, kind: Kind, objects: EstateObject[]): Promise<EstateObject[]> {
  if (![DEFINITIONS, 'users'].includes(kind.endpoint)) return objects;
  const needed = (await candidatesOf(estate))
    .filter((one) => isDumped(estate, one))
    .flatMap(({ definition, grantee, object }) => (object ? [definition, grantee] : []))
    .filter(({ kind: { endpoint }, row }) => endpoint === kind.endpoint && !row.managed && !row.hidden);
  return distinct([...objects, ...needed]);
}
