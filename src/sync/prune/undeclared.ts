// What an exact plan finds undeclared, and is too dangerous to remove unasked.
import { type Item, isPending, nameOf, wordsOf } from '../../base/items.ts';
import { toJson } from '../../base/values.ts';
import { fateOf, type Kind } from '../../catalog/index.ts';
import type { TowerModule } from '../../core/index.ts';
import { touchedInBuiltIn } from '../../estate/dump/left-out.ts';
import { changedSettings, settingTrail } from '../../estate/dump/settings.ts';
import { type EstateObject, PlannedReader } from '../../estate/index.ts';
import { usesOf, type View } from '../../read/index.ts';
import { type Claims, idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';
import type { UncheckedItem, Undeclared } from '../findings.ts';
import { homeOf } from '../plan/boundary.ts';
import type { StrayFinder } from './objects.ts';

export async function undeclaredOrganizations(server: TowerModule, { declared }: Claims): Promise<Item[]> {
  return (await server.get_all('organizations')).filter((row) => !isPending(row.id) && !declared.has(idOf(row)));
}

/** What an exact plan finds changed outside any list that it prunes: settings, and the schedules of management jobs. */
export async function changedElsewhere(
  server: TowerModule,
  view: View,
  entries: readonly ConfigEntry[],
  { declared }: Claims,
  listed: ReadonlySet<string>,
): Promise<{ undeclared: Undeclared[]; unchecked: UncheckedItem[] }> {
  const reader = new PlannedReader(server, view);
  const { catalog } = view;
  const undeclaredOf = async (kind: Kind): Promise<Omit<Undeclared, 'msg'>[]> => {
    const given = entries
      .filter((entry) => entry.kind === catalog.moduleOf(kind))
      .flatMap(({ args }) => [args.name, ...Object.keys(args.settings ?? {})]);
    const names = Object.keys(await changedSettings(reader, server, kind)).filter((name) => !given.includes(name));
    return names.map((name) => ({ item: `${settingTrail(kind)} ${toJson(name)}`, type: kind.type, name }));
  };
  const [[me], lists, schedules] = await Promise.all([
    reader.list('me'),
    Promise.all(catalog.settings.filter((kind) => listed.has(catalog.moduleOf(kind) ?? '')).map(undeclaredOf)),
    touchedInBuiltIn(reader, catalog.kind('schedules')),
  ]);
  const settings = lists.flat();
  const names = settings.map(({ name }) => name);
  const unchecked = schedules
    .filter((row) => !declared.has(idOf(row)))
    .map(({ name }) => {
      const item = `schedule ${toJson(name)}`;
      const msg = `The ${item} of a management job was added or changed. Such a schedule is compared only if it is declared.`;
      return { what: 'management schedule', item, msg };
    });
  const msg = 'It is not at its default. Add it to the files, with this value or with the default.';
  if (me?.is_superuser) return { undeclared: settings.map((one) => ({ ...one, msg })), unchecked };
  // The server tells the defaults only to a login that may write settings.
  const unknown = `Only a superuser can tell whether these undeclared settings are at their defaults: ${names.join(', ')}.`;
  return {
    undeclared: [],
    unchecked: [...unchecked, ...settings.map(({ item }) => ({ what: 'setting', item, msg: unknown }))],
  };
}

/** Why a stray that is in no organization has to stay, if it does: something that is left alone depends on it. */
export async function neededOutside(
  view: View,
  finder: StrayFinder,
  untouched: readonly Item[],
  stray: EstateObject,
): Promise<string | undefined> {
  const { kind, row } = stray;
  const owner = await stray.owner();
  if (owner && finder.isLeftAlone(owner)) return `It belongs to the user "${owner.name}".`;
  for (const use of await usesOf(view, kind, row)) {
    const home = homeOf(view, await view.complete(view.target(use.kind.endpoint, use.row)));
    const blocks = fateOf(use.kind, use.field) === 'refused' && !finder.isTaken(finder.estate.object(use.row));
    if (blocks || untouched.some(({ name }) => name === home))
      return `The ${wordsOf(use.kind.type)} "${nameOf(use.row)}"${home ? ` in ${home}` : ''} uses it.`;
  }
  return undefined;
}
