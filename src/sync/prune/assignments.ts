import { dig } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import {
  CONTROLLER,
  isBuiltIn,
  type Kind,
  kindAssigned,
  roleMirrored,
  roleOptionOf,
  setsAuditorFlag,
} from '../../catalog/index.ts';
import { decodedOf } from '../../core/index.ts';
import { same } from '../../diff/index.ts';
import {
  type Assignment,
  assignmentsOf,
  copiedDefinitions,
  definitionsOf,
  type EstateObject,
  hasOlderRole,
  isCovered,
} from '../../estate/index.ts';
import { seesEverything } from '../../read/index.ts';
import { definitionKey, grantOf, idOf } from '../claims.ts';
import { isImplied } from './access.ts';
import type { StrayFinder } from './objects.ts';

/** A module and the options with which it revokes one assignment, apart from `state`. */
export interface Revocation {
  module: string;
  args: Fields;
}

/** True if the files make the assignment, in a list of assignments or as the mirror of an older role. */
function isDeclared({ claims, estate }: StrayFinder, assignment: Assignment): boolean {
  const { definition, grantee, object, role } = assignment;
  const names = [roleMirrored(estate.catalog, definition.row) ?? definitionKey(definition.row), role];
  const entries = names.flatMap((name) => claims.grants.get(grantOf(grantee.row, name, object?.row)) ?? []);
  if (entries.some(({ args }) => args.state !== 'absent')) return true;
  const user = claims.declared.get(idOf(grantee.row));
  const option = (name: string): unknown => user && decodedOf(user).args[name];
  // A user's item that gives an auditor's flag either keeps the assignment or ends it itself.
  if (definition.name === 'Platform Auditor') return option('is_platform_auditor') !== undefined;
  if (!setsAuditorFlag(definition.row, grantee.kind.type))
    return Boolean(object && role && isImplied(claims, grantee.row, role, object.row));
  return option('is_system_auditor') !== undefined || !grantee.row.is_system_auditor;
}

/**
 * The assignments of these kinds that the estate covers and the files do not declare, whoever holds them.
 * Ask after all that is to be pruned has been taken, because its assignments go along with it.
 */
export async function strayAssignments(finder: StrayFinder, kinds: readonly Kind[]): Promise<Assignment[]> {
  const { estate, isTaken } = finder;
  const all = kinds.length ? await assignmentsOf(estate) : [];
  const strays = all.filter((one) => {
    const { kind, definition, grantee, object, original } = one;
    if (!kinds.includes(kind) || !isCovered(estate, one)) return false;
    // The controller's copy goes when the gateway's assignment does.
    if (original && (kinds.includes(original.kind) || isTaken(original.definition))) return false;
    if (finder.isLeftAlone(definition) || (object && finder.isLeftAlone(object))) return false;
    return ![definition, grantee, object].some((part) => part && isTaken(part)) && !isDeclared(finder, one);
  });
  const [me] = strays.length ? await estate.reader.list('me') : [];
  return strays.filter(({ grantee: { kind, row } }) => {
    // A login that sees everything misses a grantee only if the plan deletes it.
    if (row.hidden) return !me || !seesEverything(me);
    // Anyone but a superuser would lose the right to finish the apply.
    return kind.type !== 'user' || row.id !== me?.id || Boolean(me.is_superuser);
  });
}

/** What revokes each stray, less what the plan revokes already, by an item or by one of `revoked`. */
export async function assignmentRevocations(
  finder: StrayFinder,
  kinds: readonly Kind[],
  revoked: readonly Fields[],
): Promise<Revocation[]> {
  const revocations = (await strayAssignments(finder, kinds)).map(async (stray): Promise<Revocation[]> => {
    const { kind, definition, grantee, object, role } = stray;
    const [holder, on] = [{ id: grantee.row.id }, object && { id: object.row.id }];
    if (await hasOlderRole(stray)) {
      // Revoking the older role ends its mirror too.
      const args = { role, [grantee.kind.endpoint]: [holder], [roleOptionOf(object?.kind) ?? '']: [on] };
      if (revoked.some((other) => same(other, args))) return [];
      if (kind.service === CONTROLLER) return [{ module: 'role', args }];
    }
    if (await isRevokedByItem(finder, stray)) return [];
    const args = { role_definition: { id: definition.row.id }, [grantee.kind.type]: holder, ...(on && { object: on }) };
    return [{ module: finder.estate.catalog.moduleOf(kind) ?? '', args }];
  });
  return (await Promise.all(revocations)).flat();
}

/** True if an item with `state: absent` revokes an older role that the server still has, and this mirror with it. */
async function isRevokedByItem(
  { claims, estate }: StrayFinder,
  { grantee, object, role }: Assignment,
): Promise<boolean> {
  if (!object || !claims.grants.has(grantOf(grantee.row, role, object.row))) return false;
  const stored = await estate.reader.list(`${grantee.kind.endpoint}/${grantee.row.id}/roles`);
  return stored.some(({ id }) => id === dig(object.row, 'summary_fields', 'object_roles', `${role}_role`, 'id'));
}

/**
 * Counts an older role as declared where a declared assignment of a custom definition is its mirror, since revoking the
 * role would end the assignment. Those of built-in definitions are claimed under the older role from the start.
 */
export async function claimMirroredRoles({ estate, claims: { grants } }: StrayFinder): Promise<void> {
  const custom = [...grants].filter(([key, { args }]) => key.includes(' role_definition/') && args.state !== 'absent');
  for (const { definition, role } of custom.length ? await definitionsOf(estate, CONTROLLER) : [])
    for (const [key, entry] of role ? custom : [])
      grants.set(key.replace(` ${definitionKey(definition.row)} `, ` ${role} `), entry);
}

/** The custom definitions of these kinds that the files neither declare nor use, and that have no assignment outside the estate. */
export async function strayDefinitions(finder: StrayFinder, kinds: readonly Kind[]): Promise<EstateObject[]> {
  const { estate, claims } = finder;
  const { catalog, reader } = estate;
  const granted = [...claims.grants].flatMap(([key, { args }]) => (args.state === 'absent' ? [] : [key]));
  const [definitions, copies] = await Promise.all([definitionsOf(estate), copiedDefinitions(estate)]);
  // The gateway and the controller may both list a definition, and it is enough that the files name one of the two.
  const named = new Set(definitions.flatMap(({ definition }) => (finder.isNeeded(definition) ? definition.name : [])));
  const unused = definitions.flatMap(({ definition, role }) => {
    const original = definition.kind.service === CONTROLLER && copies.get(definition.row.id);
    if (!kinds.includes(definition.kind) || named.has(definition.name) || (original && kinds.includes(original.kind)))
      return [];
    // A definition without a kind is the hub's, which is not managed. Only the hub has custom roles on the whole system.
    const kind = kindAssigned(catalog, definition.row);
    if (!kind || isBuiltIn(definition.kind, definition.row)) return [];
    // The files use a definition with which the server mirrors one of their older roles.
    return role && granted.some((key) => key.includes(` ${role} ${kind.type}/`)) ? [] : [definition];
  });
  const candidates = await finder.among(unused);
  if (!candidates.length) return [];
  const [[me], all] = await Promise.all([reader.list('me'), assignmentsOf(estate)]);
  const outside = new Set(all.filter((one) => !isCovered(estate, one)).map(({ definition }) => definition.name));
  const strays = candidates.filter(({ name }) => !outside.has(name));
  for (const one of finder.exact ? candidates.filter(({ name }) => outside.has(name)) : [])
    finder.spare(one, 'It is assigned in an organization that is not declared.');
  if (me && seesEverything(me)) return strays;
  for (const stray of strays)
    finder.spare(
      stray,
      `The role definition "${stray.name}" is not pruned: this login cannot see all its assignments.`,
    );
  return [];
}
