import { groupBy } from '../../base/lists.ts';
import type { Change } from '../../diff/index.ts';
import { compareText } from '../dump/names.ts';
import { Changes, type Pair } from './changes.ts';
import type { Entity } from './entity.ts';
import { type Both, type Findings, onBoth } from './findings.ts';
import { type Grant, loneGrants, readGrants } from './grants.ts';
import { pair } from './pair.ts';
import { importedOnOther, readEstate, readNeeded, skipImports, unreadLists } from './scope.ts';
import { settingChanges } from './settings.ts';
import type { Side } from './side.ts';

export interface Differences {
  /** One for each object that differs, as if the first server were to become the second. */
  changes: Change[];
  /** How many objects were compared, including those that differ. */
  compared: number;
}

/** The objects of both servers in pairs, in the order of a plan's lists. */
function pairsOf(sides: Both<Side>, [from, to]: Both<Entity[]>): Pair[] {
  const { catalog } = sides[0].estate;
  const rankOf = ({ object: { kind }, parents }: Entity): number => {
    const rank = catalog.lists.findIndex(({ module }) => module === catalog.moduleOf(kind));
    const holder = parents.at(-1);
    return rank >= 0 ? rank : holder ? rankOf(holder) + 0.5 : catalog.lists.length;
  };
  return [
    ...from.map((entity) => ({ entity, pair: [entity, entity.partner] as const })),
    ...to.filter(({ partner }) => !partner).map((entity) => ({ entity, pair: [undefined, entity] as const })),
  ]
    .map(({ entity, pair }) => ({ pair, rank: rankOf(entity), title: entity.title }))
    .sort((a, b) => a.rank - b.rank || compareText(a.title, b.title))
    .map((one) => one.pair);
}

/** Reads both estates, pairs their objects, and gives what differs. What it cannot compare goes into `findings`. */
export async function compareEstates(sides: Both<Side>, findings: Findings): Promise<Differences> {
  const grants = await onBoth(sides, async (side) => (await Promise.all([readGrants(side), readEstate(side)]))[0]);
  await readNeeded(sides, grants);
  const settings = sides[0].estate.organizations ? [] : await settingChanges(sides, findings);
  const entities = await onBoth(sides, (side) => side.entities());
  pair(entities);

  // What one server did not give is left out on both.
  const unread = unreadLists(sides, findings);
  const imported = await onBoth(sides, async (side, other) => importedOnOther(await side.entities(), other, findings));
  const ignored = new Set(imported.flat());
  const isKnown = (entity: Entity | null | undefined): boolean =>
    !entity || (!unread.has(entity.object.kind.endpoint) && !ignored.has(entity) && entity.parents.every(isKnown));
  const isKnownGrant = ({ on, kind }: Grant): boolean =>
    isKnown(on) && !(kind?.assigns && [kind.endpoint, kind.assigns.definitions].some((path) => unread.has(path)));
  const pairs = pairsOf(sides, entities).filter((both) => both.every(isKnown));
  for (const both of pairs) skipImports(both, findings);
  const lone = loneGrants(grants).map((list) => list.filter(isKnownGrant));

  const words = new Changes(sides, entities.flat(), ignored, findings);
  const roles = groupBy(lone.flat(), ({ grantee, definition }) => (definition ? null : grantee));
  const rolesOf = (grantee: Entity | undefined): Grant[] => (grantee && roles.get(grantee)) ?? [];
  const objects = pairs.map(([from, to]) => words.ofObject([from, to], [rolesOf(from), rolesOf(to)]));
  const assignments = (['delete', 'create'] as const)
    .flatMap((action, index) =>
      (lone[index] ?? []).flatMap((one) => (one.definition ? words.ofAssignment(one, action) : [])),
    )
    .sort((a, b) => compareText(String(a.title), String(b.title)));
  const changes = [...settings, ...objects.flat(), ...assignments];
  const equal = pairs.filter((both, index) => both.every((one) => one?.contents) && !objects[index]?.length);
  return { changes, compared: changes.length + equal.length };
}
