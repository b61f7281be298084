import { type Item, isPending, nameOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import {
  assignmentsAt,
  DEFINITIONS,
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

/**
 * The grants that end with an object: those on it, those that a user or team holds, and those of a role definition.
 * With `inFull`, every title names organizations, at the cost of further requests.
 */
export async function grantsAround(view: View, kind: Kind, item: Item, inFull = false): Promise<Impact['grants']> {
  if (isPending(item.id)) return [];
  const isDefinition = kind.endpoint === DEFINITIONS;
  const onIt = { content_type__model: modelOf(kind), object_id: item.id };
  const lists = GRANTEES.flatMap((grantee) => {
    const endpoint = assignmentsAt(grantee);
    const through = isDefinition || kind.type === grantee ? [{ [kind.type]: item.id }] : [];
    return [...(isAssignable(kind) ? [onIt] : []), ...through].map(async (query) => {
      const rows = (await view.client.all(endpoint, query)).filter(({ id }) => !view.planned?.isDeleted(endpoint, id));
      const grants = rows.map(async (row) => ({
        id: `${endpoint}/${row.id}`,
        title: inFull || isDefinition ? await describeInFull(view, endpoint, row) : describeAssignment(row),
      }));
      return Promise.all(grants);
    });
  });
  return Promise.all(lists).then(
    (all) => all.flat(),
    (error: unknown) => (hasStatus(error, 404) ? olderGrants(view, kind, item) : Promise.reject(error)),
  );
}
