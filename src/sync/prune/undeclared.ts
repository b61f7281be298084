// What an exact plan finds undeclared, and is too dangerous to remove unasked.
import { type Item, isPending, nameOf, wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { toJson } from '../../base/values.ts';
import { fateOf } from '../../catalog/index.ts';
import type { TowerModule } from '../../core/index.ts';
import { settingsOf } from '../../estate/dump/settings.ts';
import { type EstateObject, PlannedReader } from '../../estate/index.ts';
import { usesOf, type View } from '../../read/index.ts';
import { type Claims, idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Undeclared } from '../findings.ts';
import { homeOf } from '../plan/boundary.ts';
import type { StrayFinder } from './objects.ts';

export async function undeclaredOrganizations(server: TowerModule, { declared }: Claims): Promise<Item[]> {
  return (await server.get_all('organizations')).filter((row) => !isPending(row.id) && !declared.has(idOf(row)));
}

/** The settings that someone has changed and that no entry names. */
export async function undeclaredSettings(
  server: TowerModule,
  view: View,
  entries: readonly ConfigEntry[],
): Promise<Undeclared[]> {
  const declared = entries
    .filter(({ kind }) => kind === 'settings')
    .flatMap(({ args }) => [args.name, ...Object.keys(args.settings ?? {})]);
  const changed = dig(await settingsOf(new PlannedReader(server, view), server), 0, 'settings') ?? {};
  const msg = 'It is not at its default. Declare it, with this value or with the default.';
  return Object.keys(changed)
    .filter((name) => !declared.includes(name))
    .map((name) => ({ item: `setting ${toJson(name)}`, type: 'settings', name, msg }));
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
