// Which users and teams have been given something that includes a role on an object. Teams are not followed here.

import { TaskError } from '../../base/errors.ts';
import { type Item, wordsOf } from '../../base/items.ts';
import { groupBy } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { own } from '../../base/values.ts';
import {
  CONTROLLER,
  isBuiltIn,
  type Kind,
  modelOf,
  type Right,
  setsAuditorFlag,
  withoutService,
} from '../../catalog/index.ts';
import { type Assignment, assignmentsOf, definitionsOf, type Estate, type EstateObject } from '../index.ts';

/** A role that a user or team was given. */
export interface Holding {
  grantee: EstateObject;
  /** The role as the server names it, such as `Organization Admin`. */
  name: string;
  /** Null for a role on the whole system. */
  on: EstateObject | null;
  custom: boolean;
}

export type Holders = (object: EstateObject, role: string) => Promise<Holding[]>;

/** The roles whose permission begins with another word, on every kind. */
const ACTIONS: Readonly<Record<string, string>> = { admin: 'change', read: 'view' };

export function rightOf({ rights = {} }: Kind, role: string): Right {
  return own(rights, role) ?? {};
}

/** The holders of roles on objects that this one refers to, each written as `organization.member`. */
export async function holdersAbove(
  holders: Holders,
  object: EstateObject,
  paths: readonly string[] = [],
): Promise<Holding[]> {
  const lists = paths.map(async (path) => {
    const [field = '', role = ''] = path.split('.');
    const above = await object.linked(field, object.kind.references[field] ?? '');
    return above ? holders(above, role) : [];
  });
  return (await Promise.all(lists)).flat();
}

/** A server with role definitions goes by their permissions alone. It still lists the older roles, but ignores them. */
function byPermission(assignments: readonly Assignment[]): Holders {
  const placeOf = (object: EstateObject | null): string => (object ? `${object.kind.endpoint}/${object.row.id}` : '');
  // The user's own row says who is a system auditor, on every server.
  const counted = assignments.filter(({ definition, grantee }) => !setsAuditorFlag(definition.row, grantee.kind.type));
  const byPlace = groupBy(counted, ({ object }) => placeOf(object));
  return async (object, role) => {
    const { permission = `${own(ACTIONS, role) ?? role}_${modelOf(object.kind)}` } = rightOf(object.kind, role);
    const places = new Set([placeOf(object), `organizations/${object.organization}`, placeOf(null)]);
    return [...places]
      .flatMap((place) => byPlace.get(place) ?? [])
      .filter(({ definition }) => [definition.row.permissions].flat().map(withoutService).includes(permission))
      .map(({ grantee, definition: { kind, row, name }, object: on }) => ({
        grantee,
        name,
        on,
        custom: !isBuiltIn(kind, row),
      }));
  };
}

/** An older server has a hierarchy: whoever has a role has its children too. Each role lists its parents. */
function byHierarchy(estate: Estate): Holders {
  const { reader, catalog } = estate;
  const resourceOf = async ({ summary_fields: summary }: Item): Promise<EstateObject | undefined> => {
    const kind = catalog.ofType(dig(summary, 'resource_type'));
    return kind && (await estate.anywhere(kind.endpoint, { id: Number(dig(summary, 'resource_id')) }))[0];
  };
  const holders: Holders = async (object, role) => {
    const { olderRoles } = rightOf(object.kind, role);
    if (!object.kind.roles) return holdersAbove(holders, object, olderRoles);
    const start = dig(object.row, 'summary_fields', 'object_roles', `${role}_role`) as Item | undefined;
    if (!start && object.row.hidden) return [];
    if (!start)
      throw new TaskError(`This server has no role ${role} on the ${wordsOf(object.kind.type)} "${object.name}".`);
    const found: Holding[] = [];
    // The map grows while it is walked.
    const roles = new Map([[start.id, { name: String(start.name), on: object }]]);
    for (const [id, { name, on }] of roles) {
      const [users, parents] = await Promise.all([
        reader.list(`roles/${id}/users`),
        reader.list(`roles/${id}/parents`),
      ]);
      for (const user of users) found.push({ grantee: estate.object(user), name, on, custom: false });
      for (const parent of parents) {
        // The parents without an object are those of superusers and system auditors.
        const above = await resourceOf(parent);
        if (!above) continue;
        // A team holds a role by having its member role among the parents.
        const isGrant =
          above.kind.type === 'team' &&
          reader.roleName(above.row, parent.id) === 'member' &&
          above.row.url !== on.row.url;
        if (isGrant) found.push({ grantee: above, name, on, custom: false });
        else if (!roles.has(parent.id)) roles.set(parent.id, { name: String(parent.name), on: above });
      }
    }
    return found;
  };
  return holders;
}

/** Finds holders in the way that this server decides access. */
export async function holdersOn(estate: Estate): Promise<Holders> {
  return (await definitionsOf(estate, CONTROLLER)).length
    ? byPermission(await assignmentsOf(estate, CONTROLLER))
    : byHierarchy(estate);
}
