import { readdirSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { TaskError } from '../base/errors.ts';
import { decodeText, readBytes } from '../base/files.ts';
import { own } from '../base/values.ts';
import { isVaultText, type Vault } from '../base/vault.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where a task was written, which decides where its files are looked for. */
export interface Origin {
  /** The roles around the task, outermost first. A built-in role has no path. */
  roles: readonly { path?: string | undefined }[];
  /** The files that led to the task, ending with its own. */
  files: readonly string[];
  play: { directory: string };
}

const YAML_ENDINGS = ['.yml', '.yaml', '.json', ''];

/** What is at a path, or undefined, whatever the reason. */
export function statOf(path: string, stat: (path: string) => Stats = statSync): Stats | undefined {
  try {
    return stat(path);
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return statOf(path)?.isDirectory() === false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

export function expandHome(path: string, env: Environment): string {
  return path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
}

/** `~`, `$NAME` and `${NAME}` as Python expands them: an unset name stays. */
export function expandShellNames(text: string, env: Environment): string {
  const named = text.replace(/\$(?:(\w+)|\{([^}]*)\})/g, (whole, bare, braced) => own(env, bare ?? braced) ?? whole);
  return expandHome(named, env);
}

/** The folders in which a task's files are sought, nearest first. */
export function searchPath({ roles, files, play }: Origin): string[] {
  const ofRoles = roles.flatMap(({ path }) => path ?? []).reverse();
  return [...new Set([...ofRoles, dirname(files.at(-1) as string), play.directory])];
}

/** Where a name may be, given the subfolder (`files`, `templates`, `vars`) that is usual for its kind. */
export function placesOf(name: string, subfolder: string, origin: Origin, env: Environment): string[] {
  const path = expandHome(name, env);
  return [
    ...new Set(searchPath(origin).flatMap((folder) => [resolve(folder, subfolder, path), resolve(folder, path)])),
  ];
}

export function firstOf(places: readonly string[], name: string, fits: (path: string) => unknown = isFile): string {
  const found = places.find((place) => fits(place));
  if (found === undefined) throw new TaskError(`Could not find "${name}". Tried: ${[...new Set(places)].join(', ')}.`);
  return found;
}

/** `stem` with any of the endings that Ansible tries. */
export function yamlFile(stem: string): string | undefined {
  return YAML_ENDINGS.map((ending) => stem + ending).find(isFile);
}

/** The files of variables for a name: one file, or all of those in a folder. */
export function variableFiles(stem: string): string[] {
  if (!isFolder(stem)) return [yamlFile(stem) ?? []].flat();
  const names = readdirSync(stem).filter((name) => !/^\.|~$/.test(name));
  return names.sort().flatMap((name) => {
    const path = join(stem, name);
    return isFolder(path) ? variableFiles(path) : /^[^.]*$|\.(ya?ml|json)$/.test(name) ? [path] : [];
  });
}

/** A file's bytes, decrypted if it is a vault. */
export function readOpened(file: string, vault: Vault): Buffer {
  const bytes = readBytes(file);
  if (!isVaultText(bytes.toString('utf8', 0, 64))) return bytes;
  const opened = vault.decrypt(bytes.toString(), { file });
  vault.secrets.add(opened.toString());
  return opened;
}

export function readOpenedText(file: string, vault: Vault): string {
  return decodeText(readOpened(file, vault), file);
}
