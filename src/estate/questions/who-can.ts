import { InputError } from '../../base/errors.ts';
import { wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Catalog, CONTROLLER, holderOf, type Kind } from '../../catalog/index.ts';
import type { Runner } from '../../core/index.ts';
import { compareText } from '../dump/names.ts';
import type { EstateObject } from '../index.ts';
import { type Holders, type Holding, holdersAbove, holdersOn, rightOf } from './holders.ts';
import { type Answer, ask, describe, type NamedObject, type Question, type QuestionOptions } from './question.ts';
import { kindCalled, type Name, respelt, subjectOf } from './subject.ts';

/** In the order in which a user's paths are listed. */
const VIAS = ['superuser', 'auditor', 'everyone', 'system', 'organization', 'direct', 'custom', 'team'] as const;

/** One reason why a user has a right. */
interface Path {
  via: (typeof VIAS)[number];
  /**
   * The user has the first role. Each role but the last makes the user a member of the `team` that has the next.
   * A role that is `on` nothing is on the whole system. A superuser, a system auditor and everyone need none.
   */
  roles: { name: string; on: NamedObject | null; team: NamedObject | null }[];
}

export interface WhoCan extends Answer {
  object: NamedObject;
  role: string;
  users: { id: number; username: string; paths: Path[] }[];
}

/** The roles that a system auditor has on everything. */
const AUDITOR_ROLES = ['read', 'auditor'];

function rolesOf({ service, roles, assignable, rights = {} }: Kind): string[] {
  // The answer comes from the controller's roles, which say nothing about another service's objects.
  const assigned = assignable && service === CONTROLLER;
  return [...new Set([...(roles ?? (assigned ? ['admin', 'read'] : [])), ...Object.keys(rights)])];
}

/** The role that a word means on this kind. */
function roleCalled(catalog: Catalog, kind: Kind, given: string): string {
  const [roles, role, type] = [rolesOf(kind), respelt(given).replace(/_role$/, ''), wordsOf(kind.type)];
  if (roles.includes(role)) return role;
  if (roles.length)
    throw new InputError(
      `The type ${type} has no role "${given}".${didYouMean(role, roles)} Its roles are ${roles.join(', ')}.`,
    );
  if (kind.service !== CONTROLLER)
    throw new InputError(`who-can answers only for the controller's objects, and not for the type ${type}.`);
  const holder = holderOf(kind);
  const instead = holder && catalog.listedAt(holder.endpoint).some((one) => rolesOf(one).length);
  const hint = instead ? ` Ask about the ${wordsOf(holder.field).replace('unified job ', '')} that it belongs to.` : '';
  throw new InputError(`The type ${type} has no roles of its own.${hint}`);
}

/** False only if the setting is known to be off. Both that matter are on by default, and a lesser login cannot read them. */
async function isOn({ server, partial }: Question, setting: string): Promise<boolean> {
  return partial || dig((await server.get_endpoint('settings/all')).body, setting) !== false;
}

/** The roles that give the right, whether a user or a team has them. */
async function holdingsOf(
  question: Question,
  holders: Holders,
  object: EstateObject,
  role: string,
): Promise<Holding[]> {
  const { alsoGivenBy, anyOrganization, needsSetting } = rightOf(object.kind, role);
  if (needsSetting && !(await isOn(question, needsSetting))) return [];
  const overseeing = anyOrganization && (await isOn(question, anyOrganization.setting)) ? anyOrganization.roles : [];
  const organizations = overseeing.length ? await question.estate.anywhere('organizations') : [];
  const lists = await Promise.all([
    holders(object, role),
    holdersAbove(holders, object, alsoGivenBy),
    ...organizations.flatMap((organization) => overseeing.map((one) => holders(organization, one))),
  ]);
  return lists.flat();
}

/**
 * Follows the teams among `holdings` to their members. Each chain begins with a role that a user has and ends with one
 * of `holdings`. Of the chains that begin with the same role, only the shortest is given.
 */
async function chainsTo(holders: Holders, holdings: readonly Holding[]): Promise<[Holding, ...Holding[]][]> {
  const chains = new Map<string, [Holding, ...Holding[]]>();
  const add = (chain: [Holding, ...Holding[]]): void => {
    const [{ grantee, name, on }] = chain;
    // A team's members are sought only once, so teams that are members of each other come to an end.
    const key = grantee.kind.type === 'team' ? [grantee.row.id] : [grantee.row.id, name, on?.kind.type, on?.row.id];
    if (!chains.has(String(key))) chains.set(String(key), chain);
  };
  for (const holding of holdings) add([holding]);
  // The map grows while it is walked.
  for (const chain of chains.values()) {
    const [{ grantee }] = chain;
    if (grantee.kind.type === 'team') for (const member of await holders(grantee, 'member')) add([member, ...chain]);
  }
  return [...chains.values()].filter(([{ grantee }]) => grantee.kind.type === 'user');
}

function viaOf(object: EstateObject, [{ on, custom }, ...further]: [Holding, ...Holding[]]): Path['via'] {
  if (further.length) return 'team';
  if (custom) return 'custom';
  if (!on) return 'system';
  if (on.kind === object.kind && on.row.id === object.row.id) return 'direct';
  return on.kind.type === 'team' ? 'team' : 'organization';
}

async function usersWith(question: Question, object: EstateObject, role: string): Promise<WhoCan['users']> {
  const [holders, everyone] = await Promise.all([holdersOn(question.estate), question.estate.anywhere('users')]);
  const users = new Map<number, WhoCan['users'][number]>();
  const add = ({ row: { id }, name: username }: EstateObject, path: Path): void => {
    users.set(id, { id, username, paths: [...(users.get(id)?.paths ?? []), path] });
  };
  const isPublic = rightOf(object.kind, role).everyone?.(object.row);
  for (const user of everyone) {
    if (user.row.is_superuser) add(user, { via: 'superuser', roles: [] });
    const isAuditor = user.row.is_system_auditor || dig(user.row, 'summary_fields', 'gateway', 'is_platform_auditor');
    if (isAuditor && AUDITOR_ROLES.includes(role)) add(user, { via: 'auditor', roles: [] });
    if (isPublic) add(user, { via: 'everyone', roles: [] });
  }
  for (const chain of await chainsTo(holders, await holdingsOf(question, holders, object, role))) {
    const roles = chain.map(async ({ name, on, grantee }) => ({
      name,
      on: on && (await describe(question, on)),
      team: grantee.kind.type === 'team' ? await describe(question, grantee) : null,
    }));
    add(chain[0].grantee, { via: viaOf(object, chain), roles: await Promise.all(roles) });
  }
  for (const { paths } of users.values()) paths.sort((a, b) => VIAS.indexOf(a.via) - VIAS.indexOf(b.via));
  return [...users.values()].sort((a, b) => compareText(a.username, b.username));
}

/** The users who have a role on an object, each with every role of theirs that leads to it. */
export function whoCan(
  runner: Runner,
  role: string,
  type: string,
  name: Name,
  options: QuestionOptions = {},
): Promise<WhoCan> {
  return ask(runner, options, 'users and roles that it cannot see are missing', async (question) => {
    const kind = kindCalled(question, type);
    const known = roleCalled(question.estate.catalog, kind, role);
    const { object, named } = await subjectOf(question, kind, name);
    return { object: named, role: known, users: await usersWith(question, object, known) };
  });
}
