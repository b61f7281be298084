import { NoServiceError } from '../base/errors.ts';
import { type Item, isPending, nameOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import {
  type AssignmentKind,
  assignmentKinds,
  CONTROLLER,
  GRANTEES,
  isAssignable,
  type Kind,
  kindAssigned,
  modelOf,
  titleOfAssignment,
} from '../catalog/index.ts';
import type { Impact } from '../diff/index.ts';
import { hasStatus } from '../http/index.ts';
import type { View } from './view.ts';

/** A role assignment as it reads in a sentence: `Inventory Use on "Servers" for the team "Ops"`. */
function describeAssignment(row: Item): string {
  const name = (field: string): string => nameOf(dig(row, 'summary_fields', field));
  const grantee = GRANTEES.find((type) => type in row) ?? '';
  const on = row.object_id ? ` on "${name('content_object')}"` : '';
  return `${name('role_definition')}${on} for the ${grantee} "${name(grantee)}"`;
}

/** The same, from a server that has only the older roles API. */
async function olderGrants({ client }: View, { endpoint, type }: Kind, item: Item): Promise<Impact['grants']> {
  const roles = Object.values((dig(item, 'summary_fields', 'object_roles') ?? {}) as Record<string, Item>);
  const onIt = roles.flatMap((role) =>
    GRANTEES.map(async (grantee) =>
      (await client.all(`roles/${role.id}/${grantee}s`)).map((row) => ({ role, on: nameOf(item), grantee, row })),
    ),
  );
  const held = (GRANTEES.some((one) => one === type) ? await client.all(`${endpoint}/${item.id}/roles`) : []).map(
    (role) => ({
      ...{ role, on: dig(role, 'summary_fields', 'resource_name') },
      ...{ grantee: type, row: item },
    }),
  );
  return [...(await Promise.all(onIt)).flat(), ...held]
    .filter(({ grantee, row, on }) => !(grantee === type && row.id === item.id && on === nameOf(item)))
    .map(({ role, on, grantee, row }) => ({
      id: `roles/${role.id}/${grantee}s/${row.id}`,
      title: `${role.name}${on ? ` on "${on}"` : ''} for the ${grantee} "${nameOf(row)}"`,
    }));
}

/** An assignment with the organizations of its object and its team, which its row does not name. */
async function describeInFull(view: View, endpoint: string, row: Item): Promise<string> {
  const kind = kindAssigned(view.catalog, row);
  await Promise.all([
    kind && view.find(kind.endpoint, { id: Number(row.object_id) }),
    row.team && view.find('teams', { id: Number(row.team) }),
  ]);
  return titleOfAssignment(view.catalog, view.target(endpoint, row).key);
}

/** The assignments of one kind that end with an object. */
async function assignmentsAround(view: View, of: AssignmentKind, kind: Kind, item: Item): Promise<Item[]> {
  const { catalog, client, planned } = view;
  const { grantee, definitions } = of.assigns;
  // The controller keeps roles only on its own objects.
  const takesRoles = isAssignable(kind) && (of.service !== CONTROLLER || kind.service === CONTROLLER);
  const [on, held, defined] = await Promise.all([
    takesRoles ? client.all(of.endpoint, { content_type__model: modelOf(kind), object_id: item.id }) : [],
    kind.type === grantee ? client.all(of.endpoint, { [grantee]: item.id }) : [],
    kind.endpoint === definitions ? client.all(of.endpoint, { role_definition: item.id }) : [],
  ]);
  // Two services may have a model of one name, such as `project`.
  const onIt = on.filter((row) => kindAssigned(catalog, row)?.endpoint === kind.endpoint);
  return [...onIt, ...held, ...defined].filter(({ id }) => !planned?.isDeleted(of.endpoint, id));
}

/**
 * The grants that end with an object: those on it, those that a user or team holds, and those of a role definition.
 * With `inFull`, every title names organizations, at the cost of further requests.
 */
export async function grantsAround(view: View, kind: Kind, item: Item, inFull = false): Promise<Impact['grants']> {
  if (isPending(item.id)) return [];
  const kinds = assignmentKinds(view.catalog);
  const grantsOf = async (of: AssignmentKind): Promise<Impact['grants']> => {
    const whole = inFull || kind.endpoint === of.assigns.definitions;
    const grants = (await assignmentsAround(view, of, kind, item)).map(async (row) => ({
      id: `${of.endpoint}/${row.id}`,
      title: whole ? await describeInFull(view, of.endpoint, row) : describeAssignment(row),
    }));
    return Promise.all(grants);
  };
  const grantsAt = async (local: boolean): Promise<Impact['grants']> =>
    (await Promise.all(kinds.filter(({ service }) => (service === CONTROLLER) === local).map(grantsOf))).flat();
  const [local, central] = await Promise.all([
    grantsAt(true).catch((error: unknown) =>
      hasStatus(error, 404) ? olderGrants(view, kind, item) : Promise.reject(error),
    ),
    grantsAt(false).catch((error: unknown) => (error instanceof NoServiceError ? [] : Promise.reject(error))),
  ]);
  // The controller lists copies of the gateway's assignments.
  const originals = new Set(central.map(({ title }) => title));
  return [...local.filter(({ title }) => !originals.has(title)), ...central];
}
