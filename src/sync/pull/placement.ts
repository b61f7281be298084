// Chooses where a new item goes: beside the others of its kind and organization, however the files are laid out.

import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { groupBy } from '../../base/lists.ts';
import { dig, type Path } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { type List, variableOf, variablesOf } from '../../catalog/index.ts';
import { organizationFolder } from '../../estate/dump/folders.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Part } from '../input.ts';

/** An item that is in the files already. */
export interface Neighbour {
  entry: ConfigEntry;
  /** The name of its organization. */
  home: string | undefined;
  /** The type and id of what holds its object, such as a host's inventory. */
  within: string | undefined;
}

export interface Place {
  file: string;
  holder: Fields;
  /** The list, and the index before which the item goes. */
  path: Path;
}

export interface Newcomer extends Omit<Neighbour, 'entry'> {
  list: List;
  /** Says whether a file that exists could hold it. */
  fits(file: string): boolean;
}

const fileOf = ({ holder }: { holder?: Fields | undefined }): string => locate(holder)?.file ?? '';
const isInside = (file: string, folder: string): boolean =>
  `${dirname(file)}${sep}`.startsWith(`${folder}${sep}`) || folder === '.';

function endOf({ holder, name }: Part): Place {
  return { file: fileOf({ holder }), holder, path: [name, ((holder[name] ?? []) as unknown[]).length] };
}

/** The deepest folder that holds all these files. */
function folderAround(files: readonly string[]): string {
  let folder = dirname(files[0] ?? '');
  while (!files.every((file) => isInside(file, folder)) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** The folder in which each organization has a folder of its name, as after `dump --split-by organization`. */
function rootOfSplit(neighbours: readonly Neighbour[], organizations: readonly string[]): string | undefined {
  const roots = neighbours
    .filter(({ entry }) => entry.kind === 'organization')
    .map(({ entry, home = '' }) => {
      const folder = dirname(fileOf(entry));
      return basename(folder) === organizationFolder(home, organizations) ? dirname(folder) : undefined;
    });
  return new Set(roots).size === 1 ? roots[0] : undefined;
}

export class Placement {
  readonly #byHome: Map<string | undefined, Neighbour[]>;
  readonly #partsByFile: Map<string, Part[]>;
  readonly #root: string | undefined;

  /** `folders` are the paths whose every file is read, so that a new one would be too. */
  constructor(
    private readonly parts: readonly Part[],
    neighbours: readonly Neighbour[],
    private readonly folders: readonly string[],
    /** The names of all organizations on the server. */
    private readonly organizations: readonly string[],
  ) {
    this.#root = rootOfSplit(neighbours, organizations);
    this.#byHome = groupBy(neighbours, ({ home }) => home);
    this.#partsByFile = groupBy(parts, fileOf);
  }

  of(newcomer: Newcomer): Place {
    const local = this.#byHome.get(newcomer.home) ?? [];
    const files = [...groupBy(local, ({ entry }) => fileOf(entry))]
      .sort((a, b) => b[1].length - a[1].length)
      .map(([file]) => file);
    return (
      this.#besideSibling(newcomer, local) ??
      this.#inOwnFolder(newcomer) ??
      this.#inList(newcomer, files) ??
      this.#inNewList(newcomer, files)
    );
  }

  /** Where each organization has a folder, a new one gets a folder too, and what is in none stays above them. */
  #inOwnFolder({ list, home, fits }: Newcomer): Place | undefined {
    if (this.#root === undefined || (home !== undefined && this.#byHome.has(home))) return undefined;
    const folder = join(this.#root, home === undefined ? '' : organizationFolder(home, this.organizations));
    const part = this.#partsFor(list, fits).findLast((one) => dirname(fileOf(one)) === folder);
    const file = this.#newFile(folder, list);
    return part ? endOf(part) : file === undefined ? undefined : { file, holder: {}, path: [variableOf(list), 0] };
  }

  #partsFor(list: List, fits: Newcomer['fits']): Part[] {
    return this.parts.filter(
      (part) => part.list === list && Array.isArray(part.holder[part.name] ?? []) && fits(fileOf(part)),
    );
  }

  /** The file that a dump would give this list, unless it exists already or a plan would not read it. */
  #newFile(folder: string, list: List): string | undefined {
    const file = join(folder, `${variableOf(list).replace(/^controller_/, '')}.yml`);
    const isRead = this.folders.some((one) => isInside(file, one));
    return isRead && !existsSync(file) && !this.#partsByFile.has(file) ? file : undefined;
  }

  #besideSibling({ list, within, fits }: Newcomer, local: readonly Neighbour[]): Place | undefined {
    // Hosts are also listed inside an item of bulk_hosts, which is for one inventory.
    const siblings = local.filter(
      ({ entry, ...sibling }) =>
        entry.kind === list.module &&
        typeof entry.path.at(-1) === 'number' &&
        (entry.path.length === 2 || sibling.within === within),
    );
    const isUsable = ({ entry }: Neighbour): boolean =>
      Array.isArray(dig(entry.holder, ...entry.path.slice(0, -1))) && fits(fileOf(entry));
    const { entry } =
      siblings.findLast((one) => one.within === within && isUsable(one)) ?? siblings.findLast(isUsable) ?? {};
    return (
      entry && {
        file: fileOf(entry),
        holder: entry.holder ?? {},
        path: [...entry.path.slice(0, -1), Number(entry.path.at(-1)) + 1],
      }
    );
  }

  /** At the end of a list of its kind, in the organization's own files or folder if it has any. */
  #inList({ list, fits, home }: Newcomer, files: readonly string[]): Place | undefined {
    const isBare = ({ name }: Part): boolean => !variablesOf(list).includes(name);
    const folder = files.length ? folderAround(files) : undefined;
    const all = this.#partsFor(list, fits);
    const part =
      all.find((one) => files.includes(fileOf(one))) ??
      all.findLast(
        (one) => (folder === undefined || isInside(fileOf(one), folder)) && !this.#isOfAnother(fileOf(one), home),
      ) ??
      // An export's list would no longer be read beside one under the usual name.
      all.findLast(isBare);
    return part && endOf(part);
  }

  /** True for a file that has several lists, all about one other organization, beside other files. */
  #isOfAnother(file: string, home: string | undefined): boolean {
    const homes = [...this.#byHome].flatMap(([name, all]) =>
      all.some(({ entry }) => fileOf(entry) === file) ? [name] : [],
    );
    const named = homes.filter((name) => name !== undefined);
    return (
      this.#partsByFile.size > 1 &&
      (this.#partsByFile.get(file)?.length ?? 0) > 1 &&
      named.length === 1 &&
      named[0] !== home
    );
  }

  /** In a file that has several lists already. Where each list has a file of its own, this one gets one too. */
  #inNewList({ list, fits, home }: Newcomer, files: readonly string[]): Place {
    const name = variableOf(list);
    const largest = [...this.#partsByFile].sort((a, b) => b[1].length - a[1].length).map(([file]) => file);
    const near = files.length ? files : largest;
    const holderOf = (file: string): Fields => this.#partsByFile.get(file)?.[0]?.holder ?? {};
    const usable = near.filter((file) => fits(file) && !(name in holderOf(file)));
    const mixed = usable.find(
      (file) => (this.#partsByFile.get(file)?.length ?? 0) > 1 && !this.#isOfAnother(file, home),
    );
    const file = mixed ?? this.#newFile(folderAround(near), list) ?? usable[0] ?? near[0] ?? '';
    return { file, holder: holderOf(file), path: [name, 0] };
  }
}
