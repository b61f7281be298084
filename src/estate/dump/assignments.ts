import type { Item } from '../../base/items.ts';
import { groupBy } from '../../base/lists.ts';
import type { Fields } from '../../base/values.ts';
import {
  assignmentKinds,
  DEFINITIONS,
  definitionKinds,
  isBuiltIn,
  type Kind,
  type List,
  setsAuditorFlag,
  variableOf,
} from '../../catalog/index.ts';
import { type Assignment, assignmentsOf, copiedDefinitions, hasOlderRole, isCovered } from '../assignments.ts';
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

/** The items that make those of these assignments that belong in a list. */
async function listOf(estate: Estate, { module }: List, chosen: readonly Assignment[]): Promise<Fields[]> {
  const ofType = chosen.filter(({ kind }) => estate.catalog.moduleOf(kind) === module);
  const held = groupBy(ofType, ({ grantee }) => grantee.row.id);
  const grantees = await inOrder(estate, distinct(ofType.map(({ grantee }) => grantee)));
  return (await Promise.all(grantees.map((one) => itemsOf(estate, one, held.get(one.row.id) ?? [])))).flat();
}

function holdsAssignments({ catalog }: Estate, { module }: List): boolean {
  return assignmentKinds(catalog).some((kind) => catalog.moduleOf(kind) === module);
}

/** The items that make the assignments which `keep` chooses among all on the server, under the names of their lists. */
export async function assignmentItems(
  estate: Estate,
  keep: (row: Item, candidate: Candidate) => boolean,
): Promise<Record<string, Fields[]>> {
  const chosen = (await candidatesOf(estate)).filter((one) => keep(one.row, one));
  const lists = estate.catalog.lists
    .filter((list) => holdsAssignments(estate, list))
    .map(async (list): Promise<[string, Fields[]]> => [variableOf(list), await listOf(estate, list, chosen)]);
  return Object.fromEntries(await Promise.all(lists));
}

function isDumped(estate: Estate, candidate: Candidate): boolean {
  return !candidate.expressed && !candidate.original && isCovered(estate, candidate);
}

/** A dump's items for a list of assignments, and none for any other list. Each goes where its object is. */
export async function dumpedAssignments(estate: Estate, list: List, homeOf: HomeOf): Promise<Placed[]> {
  if (!holdsAssignments(estate, list)) return [];
  const chosen = (await candidatesOf(estate)).filter((one) => isDumped(estate, one));
  return byHome(
    chosen,
    ({ object, definition }) => homeOf(object ?? definition),
    (share) => listOf(estate, list, share),
  );
}

/**
 * These objects of a dump, and the others of their kind that its assignments need: users and definitions, which are in
 * no organization. A "Compat" definition is among them, because a new server has none. The controller's copy of a
 * gateway's definition is not, because the gateway makes that.
 */
export async function withAssigned(estate: Estate, kind: Kind, objects: EstateObject[]): Promise<EstateObject[]> {
  if (kind.endpoint !== 'users' && !definitionKinds(estate.catalog).includes(kind)) return objects;
  const needed = (await candidatesOf(estate))
    .filter((one) => isDumped(estate, one))
    .flatMap(({ definition, grantee, object }) => (object ? [definition, grantee] : []))
    .filter(({ kind: { endpoint }, row }) => endpoint === kind.endpoint && !row.managed && !row.hidden);
  const copies = kind.endpoint === DEFINITIONS ? await copiedDefinitions(estate) : undefined;
  return distinct([...objects, ...needed]).filter(({ row }) => !copies?.has(row.id));
}
