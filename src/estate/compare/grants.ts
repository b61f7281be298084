// The roles of users and teams, in both of the server's sets of roles.
import { groupBy } from '../../base/lists.ts';
import { GRANTEES, type Kind, setsAuditorFlag } from '../../catalog/index.ts';
import { assignmentsOf, definitionsOf, hasOlderRole, isCovered, isCreatorsRole } from '../index.ts';
import type { Entity } from './entity.ts';
import type { Both } from './findings.ts';
import type { Side } from './side.ts';

/** A role of the role module or, with a `definition`, an assignment. */
export interface Grant {
  grantee: Entity;
  /** Such as `execute`, or the name of the definition. */
  role: string;
  /** Null for a role on the whole system. */
  on: Entity | null;
  definition?: Entity;
  /** The kind of an assignment. */
  kind?: Kind;
  /** For an assignment: the role of the role module that the grantee has too, and for which the server makes it. */
  mirror?: string | undefined;
  /** For an assignment: the server grants its `mirror` along with it, as AWX does after 24.6.1. */
  bothWays?: boolean;
  /** The server gave the role by itself, so it is no difference that another server did not. */
  automatic?: boolean;
}

/** Definitions that came to AWX when it began to mirror in both directions. Nothing else in its API tells. */
const LATER_DEFINITIONS = ['Controller Team Member', 'Platform Auditor'];

async function rolesOn(side: Side): Promise<Grant[]> {
  const { estate } = side;
  const grantees = await Promise.all(GRANTEES.map((type) => estate.anywhere(`${type}s`)));
  const lists = grantees.flat().map(async (grantee) => {
    const grants = (await grantee.grants()).map(async ({ role, resource }): Promise<Grant[]> => {
      if (!role || !resource || !estate.covers(resource)) return [];
      const automatic = await isCreatorsRole(estate, grantee, role, resource);
      return [{ grantee: await side.entityOf(grantee), role, on: await side.entityOf(resource), automatic }];
    });
    return Promise.all(grants);
  });
  return (await Promise.all(lists)).flat(2);
}

async function assignmentsOn(side: Side): Promise<Grant[]> {
  const { estate } = side;
  const compared = (await assignmentsOf(estate)).filter(
    // The user's `is_system_auditor` shows that one.
    (one) => isCovered(estate, one) && !setsAuditorFlag(one.definition.row, one.grantee.kind.type),
  );
  const bothWays = (await definitionsOf(estate)).some(({ definition }) => LATER_DEFINITIONS.includes(definition.name));
  return Promise.all(
    compared.map(async (one) => ({
      grantee: await side.entityOf(one.grantee),
      role: one.definition.name,
      on: one.object && (await side.entityOf(one.object)),
      definition: await side.entityOf(one.definition),
      kind: one.kind,
      mirror: (await hasOlderRole(one)) ? one.role : undefined,
      bothWays,
    })),
  );
}

/** The grants on the objects of an estate. */
export async function readGrants(side: Side): Promise<Grant[]> {
  const grants = (await Promise.all([rolesOn(side), assignmentsOn(side)])).flat();
  for (const { grantee, role, on, mirror } of grants) if (on && !mirror) grantee.connect(`role ${role}`, on);
  return grants;
}

/**
 * The grants that each server has and the other lacks. Which definition mirrors a role depends on the order in which
 * the definitions were made, so a mirror counts only where the other server has the role without any. A role that
 * comes with an assignment does not count where the other server has that assignment.
 */
export function loneGrants([from, to]: Both<readonly Grant[]>): Both<Grant[]> {
  const lone = (own: readonly Grant[], others: readonly Grant[]): Grant[] => {
    const byGrantee = groupBy(others, ({ grantee }) => grantee);
    const indexes = new Map(
      [...byGrantee].map(([grantee, held]) => [grantee.partner, groupBy(held, ({ on }) => (on ? on.partner : null))]),
    );
    const bringing = groupBy(
      own.filter(({ mirror, bothWays }) => mirror && bothWays),
      ({ grantee }) => grantee,
    );
    return own.filter(({ grantee, role, on, definition, mirror, automatic }) => {
      const there = indexes.get(grantee)?.get(on) ?? [];
      const has = (name: string, assigned: boolean): boolean =>
        there.some((other) => other.role === name && Boolean(other.definition) === assigned);
      if (automatic || has(role, Boolean(definition))) return false;
      const brings = (one: Grant): boolean => one.on === on && one.mirror === role && has(one.role, true);
      if (!definition && bringing.get(grantee)?.some(brings)) return false;
      return !mirror || (has(mirror, false) && !there.some((other) => other.mirror === mirror));
    });
  };
  return [lone(from, to), lone(to, from)];
}
