import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError, type Problem } from '../base/errors.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import { type ReadOptions, readYaml } from '../base/yaml.ts';

/** The folders in which Ansible and `filetree_read` also read files that have no extension. */
const VARIABLE_FOLDER = /^(group|host)_vars$|\.d$/;

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The variable files in a tree, by name. `seen` keeps links from leading in a circle. */
function filesUnder(folder: string, seen: Set<string>, bare = false): string[] {
  if (seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  const all = bare || VARIABLE_FOLDER.test(basename(folder));
  const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (isFolder(path)) return filesUnder(path, seen, all);
    return /\.(ya?ml|json)$/i.test(name) || (all && /^[^.~]+$/.test(name)) ? [path] : [];
  });
}

/** The variables of each of these files, and of each file in these trees. A file that is named twice is read once. */
export function readFiles(paths: readonly string[], options: ReadOptions): Fields[] {
  const [folders, files] = [new Set<string>(), new Set<string>()];
  const problems: Problem[] = [];
  const read = (file: string, named: boolean): Fields[] => {
    try {
      const value = readYaml(file, options) ?? {};
      if (isMap(value)) return files.has(realpathSync(file)) || !files.add(realpathSync(file)) ? [] : [value];
      if (named) throw new InputError('must hold a map of variables, such as controller_projects.', { file });
      options.warn?.(`${file}: is not a map of variables, and is left out.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
    return [];
  };
  const maps = paths.flatMap((path) =>
    isFolder(path) ? filesUnder(path, folders).flatMap((file) => read(file, false)) : read(path, true),
  );
  if (problems.length) throw new InputError(problems);
  return maps;
}

/** The maps that give a variable a value. */
export function holdersOf(maps: readonly Fields[], name: string): Fields[] {
  return maps.filter((map) => (own(map, name) ?? null) !== null);
}
