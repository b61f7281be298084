import { type Item, isPending, nameOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import type { Catalog, Kind } from '../catalog/index.ts';
import type { Impact } from '../diff/index.ts';
import { hasStatus } from '../http/index.ts';
import type { View } from './view.ts';

const GRANTEES = ['user', 'team'];

/** True for a user from whom the server hides no object and no role. */
export function seesEverything({ is_superuser, is_system_auditor }: Item): boolean {
  return Boolean(is_superuser || is_system_auditor);
}

/** How role assignments name a kind: `jobtemplate`. */
function modelOf({ type }: Kind): string {
  return type.replaceAll('_', '');
}

/** The kind of object that a role assignment is on. It is undefined for a role on the whole system. */
export function kindAssigned(catalog: Catalog, { content_type }: Item): Kind | undefined {
  return catalog.kinds.find((kind) => String(content_type).endsWith(`.${modelOf(kind)}`));
}

/** A role assignment as it reads in a sentence: `Inventory Use on "Servers" for the team "Ops"`. */
export function describeAssignment(row: Item): string {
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
  const held = (GRANTEES.includes(type) ? await client.all(`${endpoint}/${item.id}/roles`) : []).map((role) => ({
    ...{ role, on: dig(role, 'summary_fields', 'resource_name') },
    ...{ grantee: type, row: item },
  }));
  return [...(await Promise.all(onIt)).flat(), ...held]
    .filter(({ grantee, row, on }) => !(grantee === type && row.id === item.id && on === nameOf(item)))
    .map(({ role, on, grantee, row }) => ({
      id: `roles/${role.id}/${grantee}s/${row.id}`,
      title: `${role.name}${on ? ` on "${on}"` : ''} for the ${grantee} "${nameOf(row)}"`,
    }));
}

/** The grants that end with an object: those on it and, for a user or team, those that it holds. */
export async function grantsAround(view: View, kind: Kind, item: Item): Promise<Impact['grants']> {
  if (isPending(item.id)) return [];
  const onIt = { content_type__model: modelOf(kind), object_id: item.id };
  const lists = GRANTEES.flatMap((grantee) => {
    const endpoint = `role_${grantee}_assignments`;
    const queries = [...(kind.roles ? [onIt] : []), ...(kind.type === grantee ? [{ [grantee]: item.id }] : [])];
    return queries.map(async (query) =>
      (await view.client.all(endpoint, query)).map((row) => ({
        id: `${endpoint}/${row.id}`,
        title: describeAssignment(row),
      })),
    );
  });
  return Promise.all(lists).then(
    (all) => all.flat(),
    (error: unknown) => (hasStatus(error, 404) ? olderGrants(view, kind, item) : Promise.reject(error)),
  );
}
