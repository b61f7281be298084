import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError, type Problem } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { append } from '../base/lists.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import { parseYamlOrVault, type ReadOptions } from '../base/yaml.ts';

/** The folders in which Ansible and `filetree_read` also read files that have no extension. */
const VARIABLE_FOLDER = /^(group|host)_vars$|\.d$/;

const VARIABLE_FILE = /\.(ya?ml|json)$/i;

/** A name that may be a slip for that of a variable file, such as `teams`, `teams.ym` or `teams.yml.txt`. */
const MISNAMED = /^[^.~]+$|\.(y[aml]+|txt)$/i;

const DECLARES_LIST = /^(controller|tower|aap)_\w+:\s*(\[|-\s)/m;

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** True for a file that declares a list, although its name keeps it from being read. */
function isMisnamed(path: string): boolean {
  const small = MISNAMED.test(basename(path)) && statSync(path).isFile() && statSync(path).size < 2 ** 20;
  return small && DECLARES_LIST.test(readFileSync(path, 'utf8'));
}

/** The variable files in a tree, by name. `seen` keeps links from leading in a circle. */
function filesUnder(folder: string, seen: Set<string>, warn?: (message: string) => void, bare = false): string[] {
  if (seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  const all = bare || VARIABLE_FOLDER.test(basename(folder));
  const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (isFolder(path)) return filesUnder(path, seen, warn, all);
    // A broken link may have led to a folder of variables, so it is kept to be reported.
    if (!existsSync(path)) return [path];
    if (VARIABLE_FILE.test(name) || (all && /^[^.~]+$/.test(name))) return [path];
    if (warn && isMisnamed(path)) warn(`${path}: is left out, because its name does not end in .yml, .yaml or .json.`);
    return [];
  });
}

function isPlaybook(value: unknown): value is Fields[] {
  const isPlay = (play: unknown): boolean =>
    isMap(play) && ('import_playbook' in play || ('hosts' in play && ('tasks' in play || 'roles' in play)));
  return Array.isArray(value) && value.length > 0 && value.every(isPlay);
}

/** True for a playbook that holds no list of its own, and that can therefore be left out without loss. */
function isPlainPlaybook(value: unknown): boolean {
  const holdsList = ({ vars }: Fields): boolean =>
    isMap(vars) &&
    Object.keys(vars).some((name) => /^(controller|tower|aap|gateway|eda)_/.test(name) && Array.isArray(vars[name]));
  return isPlaybook(value) && !value.some(holdsList);
}

interface FileOptions extends ReadOptions {
  /** Is told of each file that cannot be read. The others are then given all the same. */
  unreadable?: ((error: InputError) => void) | undefined;
  /** The real paths of the files that have been read already. They are passed over, and the others are added. */
  seen?: Set<string> | undefined;
  /** Says which files of a tree are read, by their names. */
  picks?: ((name: string) => boolean) | undefined;
}

/**
 * The variables of each of these files, and of each file in these trees. A file that is named twice is read once.
 * `omitted` is told of whatever may have been meant as input and was not read, because prune must not go on then.
 */
export function readFiles(paths: readonly string[], options: FileOptions, omitted?: (why: string) => void): Fields[] {
  const [folders, files] = [new Set<string>(), options.seen ?? new Set<string>()];
  const problems: Problem[] = [];
  const warn = (message: string): void => {
    options.warn?.(message);
    omitted?.(message);
  };
  const read = (file: string, named: boolean): Fields[] => {
    try {
      if (!named && !existsSync(file) && !VARIABLE_FILE.test(file)) {
        omitted?.(`${file}: is a link that leads nowhere.`);
        return [];
      }
      const path = statSync(file, { throwIfNoEntry: false })?.isFile() ? realpathSync(file) : file;
      if (files.has(path)) return [];
      const text = (options.read ?? readText)(file);
      // A command that failed while writing a file leaves it empty, or with only its first lines.
      if (text.split('\n').every((line) => /^\s*(---\s*)?(#|$)/.test(line)))
        omitted?.(`${file}: is empty. If that is meant, write {} into it.`);
      const value = parseYamlOrVault(text, file, { ...options, warn }) ?? {};
      if (isMap(value)) {
        files.add(path);
        return [value];
      }
      const hint = isPlaybook(value) ? ' To run a playbook, use towerkit run.' : '';
      if (named) throw new InputError(`must hold a map of variables, such as controller_projects.${hint}`, { file });
      (isPlainPlaybook(value) ? options.warn : warn)?.(`${file}: is not a map of variables, and is left out.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (options.unreadable) options.unreadable(error);
      else append(problems, error.problems);
    }
    return [];
  };
  const maps = paths.flatMap((path) => {
    if (!isFolder(path)) return read(path, true);
    if (!filesUnder(path, new Set()).length)
      omitted?.(`${path}: holds no variable file. Only .yml, .yaml and .json files are read.`);
    const picked = filesUnder(path, folders, warn).filter((file) => options.picks?.(basename(file)) ?? true);
    return picked.flatMap((file) => read(file, false));
  });
  if (problems.length) throw new InputError(problems);
  return maps;
}

/** The maps that give a variable a value. With `orNull`, also those that name it without one. */
export function holdersOf(maps: readonly Fields[], name: string, orNull = false): Fields[] {
  return maps.filter((map) => own(map, name) !== undefined && (orNull || map[name] !== null));
}
