// Which files a dump writes into a folder, and which it removes.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { readBytes, writeAtomically } from '../../base/files.ts';
import type { Fields } from '../../base/values.ts';
import { type List, variableOf } from '../../catalog/index.ts';
import { HEADER, yamlOf } from './write.ts';

/** The folder of whatever is in no organization: the dump's own. */
export const TOP = '';

/** Windows keeps these names for devices, and `plan` reads more files in the last two than in other folders. */
const RESERVED = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]|(group|host)_vars)$/i;

/** The end that `organizationFolder` gives a name. A name that has it already could take another's folder. */
const DIGEST = /-[\da-f]{8}$/i;

/** Equal for two names that some file system takes for the same. */
function folded(name: string): string {
  return name.normalize('NFKC').toLowerCase().toUpperCase();
}

/**
 * The name of an organization's folder, given the names of all organizations. It is the organization's own name where
 * that is safe on every file system. Otherwise it is the safe part of the name and a digest of the whole.
 */
export function organizationFolder(name: string, all: readonly string[]): string {
  const characters = [...name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N} _-]|^[ -]/gu, '_')];
  // A name may have 255 bytes, and a character up to four.
  const safe = characters.slice(0, 60).join('').trimEnd();
  const hasTwin = all.some((other) => other !== name && folded(other) === folded(name));
  if (safe === name && !hasTwin && !RESERVED.test(name) && !DIGEST.test(name)) return name;
  return `${safe}-${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
}

/** The header names the folder, so that a copy of it which someone made is not taken for a stale one. */
function headerOf(folder: string): string {
  return folder === TOP ? HEADER : `${HEADER} Folder: ${folder}`;
}

function firstLineOf(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  return statSync(file).isFile() ? new TextDecoder().decode(readBytes(file)).split(/\r?\n/, 1)[0] : '';
}

function foldersIn(directory: string): string[] {
  if (!existsSync(directory)) return [];
  return readdirSync(directory, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? [one.name] : []));
}

export function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new InputError(`cannot be made a folder: ${messageOf(error)}`, { file: folder });
  }
}

/** What a dump does to its directory. */
export interface DumpFiles {
  directory: string;
  folders: string[];
  /** The text of each file to write. */
  texts: Map<string, string>;
  /** The files to remove. */
  stale: string[];
}

/**
 * One file for each list of each folder. A dump replaces and removes only files that an earlier dump wrote.
 * Unless `folders` has `TOP`, they are just a part of the dump, and all other folders are left alone.
 * `doubt` says why the dump may lack organizations that exist. It then refuses to remove an organization's folder.
 */
export function filesOf(
  directory: string,
  lists: readonly List[],
  folders: ReadonlyMap<string, Fields>,
  doubt?: string,
): DumpFiles {
  for (const file of [TOP, ...folders.keys()].map((folder) => join(directory, folder)))
    if (existsSync(file) && !statSync(file).isDirectory())
      throw new InputError('cannot be made a folder: it is a file. Move it away, or choose another folder.', { file });
  const [texts, stale] = [new Map<string, string>(), [] as string[]];
  for (const folder of new Set([...folders.keys(), ...(folders.has(TOP) ? foldersIn(directory) : [])])) {
    const variables = folders.get(folder);
    for (const variable of lists.map(variableOf)) {
      const file = join(directory, folder, `${variable.replace(/^controller_/, '')}.yml`);
      const line = firstLineOf(file);
      // Any other folder may hold a dump of its own.
      const ours = variables ? line?.startsWith(HEADER) : line?.normalize() === headerOf(folder).normalize();
      if (ours && !variables && doubt)
        throw new InputError(`belongs to a split dump, and this dump would remove it. ${doubt}`, {
          file: dirname(file),
        });
      if (!variables?.[variable]) {
        if (ours) stale.push(file);
      } else if (ours === false)
        throw new InputError(
          'was not written by a dump, so it is not overwritten. Move it away, or choose another folder.',
          { file },
        );
      else texts.set(file, yamlOf({ [variable]: variables[variable] }, headerOf(folder)));
    }
  }
  return { directory, folders: [...folders.keys()], texts, stale };
}

/** True if writing these files would change anything. */
export function wouldChange({ texts, stale }: DumpFiles): boolean {
  return (
    stale.length > 0 ||
    [...texts].some(([file, text]) => !existsSync(file) || !readBytes(file).equals(Buffer.from(text)))
  );
}

export function writeDump({ directory, folders, texts, stale }: DumpFiles): string[] {
  // Removal comes first, because where case does not count, a stale "acme" is the same folder as a new "Acme".
  for (const file of stale) rmSync(file);
  for (const folder of foldersIn(directory).map((name) => join(directory, name)))
    if (stale.some((file) => dirname(file) === folder) && !readdirSync(folder).length) rmdirSync(folder);
  for (const folder of folders) makeFolder(join(directory, folder));
  for (const [file, text] of texts) writeAtomically(file, text);
  return [...texts.keys()];
}
