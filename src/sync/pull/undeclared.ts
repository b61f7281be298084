// Finds what the server has and the files lack. That is whatever an exact plan would delete, revoke or list as undeclared.
import type { Item } from '../../base/items.ts';
import { append } from '../../base/lists.ts';
import { type Fields, filterValues } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { holderNameOf, type Kind, type List, roleOptionOf, variableOf } from '../../catalog/index.ts';
import { assignmentItems } from '../../estate/dump/assignments.ts';
import { homeOf } from '../../estate/dump/homes.ts';
import { rolesOf } from '../../estate/dump/roles.ts';
import { changedSettings } from '../../estate/dump/settings.ts';
import { Estate, type EstateObject } from '../../estate/index.ts';
import { idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Selector } from '../plan/selectors.ts';
import { changedElsewhere, listsToPrune, type Pruning, prunings } from '../prune/index.ts';
import type { Drafts } from './drafts.ts';
import type { Findings } from './findings.ts';
import type { Server } from './server.ts';

/** New grants, as an item of a list. `home` is the organization of what they are on. */
export interface NewGrants {
  list: List;
  item: Fields;
  home: string | undefined;
}

/** The names of the modules whose lists are known in whole. What any other list seems to lack may be declared after all. */
export function wholeLists(findings: Findings, drafts: Drafts): Set<string> {
  const { config, server, left } = findings;
  const { catalog } = server.estate;
  // A list with nothing after its colon is as good as an empty one for adding to it.
  const isBare = (name: unknown): boolean =>
    config.parts.every((part) => part.name !== name || part.holder[name] === null || Array.isArray(part.holder[name]));
  const incomplete = new Map([...config.incomplete].filter(([, { path = [] }]) => path.length > 1 || !isBare(path[0])));
  const [omission] = config.omissions;
  if (omission)
    left.push({
      item: 'new objects',
      msg: `None is added, because the input was not read whole: ${config.omissions.join(' ')}`,
    });
  const whole = listsToPrune(catalog, { ...config, incomplete }, ({ item, location }) => {
    if (!omission) left.push({ item, location, msg: 'Nothing is added to it, because a part of it has no value.' });
  });
  for (const { list, name, holder } of config.parts)
    if (!drafts.has(locate(holder)?.file) && whole.delete(list.module))
      left.push({ item: name, msg: 'Nothing is added to it, because the extra variables give it.' });
  return whole;
}

function pruningOf({ server, config, claims }: Findings, listed: ReadonlySet<string>): Pruning {
  const { task, runner } = server;
  const ignore = (): void => {};
  return {
    ...{ task, listed, claims, modules: runner.options.modules, exact: true, organization: config.organization },
    ...{ resolve: (value) => runner.resolve(value, {}, task.options), doubt: ignore, leave: ignore },
  };
}

/** True for a kind whose objects are items of one of these lists. A kind such as `unified_job_templates` has none. */
function isListed({ runner, estate }: Server, listed: ReadonlySet<string>, kind: Kind): boolean {
  const name = estate.catalog.moduleOf(kind) ?? '';
  return listed.has(name) && runner.options.modules[name]?.resource?.endpoint === kind.endpoint;
}

/** These objects and all that they hold, less what is declared. A node is no object of its own, but part of its workflow's item. */
async function withContents(
  { server, claims }: Findings,
  rows: readonly Item[],
  listed: ReadonlySet<string>,
): Promise<EstateObject[]> {
  const { estate } = server;
  const found = new Map(rows.map((row) => [idOf(row), estate.object(row)]));
  const hasItems = (kind: Kind): boolean => isListed(server, listed, kind);
  // The map grows while it is walked.
  for (const object of found.values())
    for (const kind of estate.catalog.heldBy(object.kind).filter(hasItems))
      for (const held of await estate.heldBy(object, kind)) found.set(idOf(held.row), held);
  return [...found].flatMap(([key, object]) => (claims.declared.has(key) || !hasItems(object.kind) ? [] : [object]));
}

export async function undeclaredObjects(findings: Findings, listed: ReadonlySet<string>): Promise<EstateObject[]> {
  const rows: Item[] = [];
  // Nothing is picked, so that the prune goes on to look at what these objects hold.
  const picks = (_: string, row: Item): boolean => rows.push(row) < 0;
  if (listed.size) await prunings({ ...pruningOf(findings, listed), picks });
  return withContents(findings, rows, listed);
}

/** Under --only: the undeclared objects that a selector names, and those that are `wanted` because an item now refers to them. */
export async function selectedObjects(
  { server, claims }: Findings,
  listed: ReadonlySet<string>,
  selectors: readonly Selector[],
  wanted: ReadonlySet<string>,
): Promise<{ objects: EstateObject[]; matched: Set<Selector> }> {
  const { catalog, reader } = server.estate;
  const estate = new Estate(reader, server.organization && [server.organization]);
  const [objects, matched] = [[] as EstateObject[], new Set<Selector>()];
  for (const kind of catalog.kinds.filter((one) => catalog.has(one.endpoint) && isListed(server, listed, one))) {
    const named = selectors.filter((selector) => selector.kind === catalog.moduleOf(kind));
    if (!named.length && ![...wanted].some((key) => key.startsWith(`${kind.type}/`))) continue;
    for (const object of await estate.objects(kind)) {
      const holder = holderNameOf(catalog, server.task.view.target(kind.endpoint, object.row));
      const naming = named.filter(({ name }) => [object.name, `${object.name}++${holder}`].includes(name));
      for (const selector of naming) matched.add(selector);
      if (!claims.declared.has(idOf(object.row)) && (naming.length || wanted.has(idOf(object.row))))
        objects.push(object);
    }
  }
  return { objects, matched };
}

/** For each of these modules, its settings that are not at their defaults and that no item gives. */
export async function undeclaredSettings(
  { server, config, claims, unchecked }: Findings,
  modules: readonly string[],
): Promise<Record<string, Fields>> {
  const found = await changedElsewhere(server.module, server.task.view, config.entries, claims, new Set(modules));
  append(unchecked, found.unchecked);
  const { catalog, reader } = server.estate;
  const settings: Record<string, Fields> = {};
  for (const kind of modules.flatMap((module) => catalog.settingsOf(module) ?? [])) {
    const names = found.undeclared.filter(({ type }) => type === kind.type).map(({ name }) => name);
    const dumped = names.length ? await changedSettings(reader, server.module, kind) : {};
    settings[catalog.moduleOf(kind) ?? ''] = filterValues(dumped, (_, key) => names.includes(key));
  }
  return settings;
}

/** The items that make the grants which an exact plan would revoke. */
export async function undeclaredGrants(findings: Findings, listed: ReadonlySet<string>): Promise<NewGrants[]> {
  const { estate } = findings.server;
  const { catalog } = estate;
  const revocations: ConfigEntry[] = listed.has('role') ? await prunings(pruningOf(findings, listed)) : [];
  const revoked = new Set(revocations.map(({ kind, args }) => JSON.stringify([kind, { ...args, state: undefined }])));
  const isRevoked = (module: string | undefined, args: Fields): boolean => revoked.has(JSON.stringify([module, args]));
  const idsOf = (object: EstateObject): { id: number } => ({ id: object.row.id });
  const homes = new Map<string, string | undefined>();
  const objects: EstateObject[] = [];
  const itemsIn = async (picks: (object: EstateObject | null) => boolean): Promise<Record<string, Fields[]>> => ({
    [variableOf(catalog.listOf('role') as List)]: await rolesOf(
      estate,
      (holder, on, _, role) =>
        isRevoked('role', {
          role,
          [holder.kind.endpoint]: [idsOf(holder)],
          [roleOptionOf(on.kind) ?? '']: [idsOf(on)],
        }) && picks(on),
    ),
    ...(await assignmentItems(
      estate,
      (_, { kind, definition, grantee, object }) =>
        isRevoked(catalog.moduleOf(kind), {
          role_definition: idsOf(definition),
          [grantee.kind.type]: idsOf(grantee),
          ...(object && { object: idsOf(object) }),
        }) && picks(object),
    )),
  });
  if (!revocations.some(({ module }) => !module.resource)) return [];
  // An item goes to the files of one organization, so the grants are gone through once to learn which there are.
  await itemsIn((object) => Boolean(object && objects.push(object) < 0));
  for (const object of objects) homes.set(idOf(object.row), await homeOf(object));
  const groups = [...new Set([undefined, ...homes.values()])].map(async (home) => {
    const items = await itemsIn((object) => (object ? homes.get(idOf(object.row)) : undefined) === home);
    return catalog.lists.flatMap((list) => (items[variableOf(list)] ?? []).map((item) => ({ list, item, home })));
  });
  return (await Promise.all(groups)).flat();
}
