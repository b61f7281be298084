import { chmodSync, chownSync, lstatSync, readFileSync, type Stats } from 'node:fs';
import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import { InputError, TaskError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { ANY, TEXT } from '../kinds.ts';
import { expandShellNames, isFile, statOf } from '../search.ts';
import type { ActionContext } from './action.ts';

export const ATTRIBUTES = { mode: ANY, owner: TEXT, group: TEXT };
/** SELinux contexts, chattr flags and writing in place. */
export const UNSUPPORTED = ['attributes', 'attr', 'selevel', 'serole', 'setype', 'seuser', 'unsafe_writes'];

export interface Attributes {
  mode?: unknown;
  owner?: string | undefined;
  group?: string | undefined;
}

/** As under Ansible's local connection, a relative path starts from the playbook's folder. */
export function pathOf(path: string, { run, env, step }: ActionContext, from = step.scope.play.directory): string {
  return resolve(from, expandShellNames(path, { ...run.env, ...env }));
}

const WHO: Record<string, number> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const RIGHTS: Record<string, number> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };

/** A number, octal digits, or chmod's letters applied to the `current` mode. */
export function modeOf(written: unknown, current: number, isFolder = false): number {
  if (typeof written === 'number') return written & 0o7777;
  if (/^(0o)?[0-7]{1,5}$/.test(String(written))) return Number.parseInt(String(written).replace('o', ''), 8);
  let mode = current & 0o7777;
  const bitsOf = (letter: string): number => {
    if (letter === 'X') return isFolder || mode & 0o111 ? 0o111 : 0;
    return RIGHTS[letter] ?? ((mode >> (3 * 'ogu'.indexOf(letter))) & 7) * 0o111;
  };
  for (const clause of String(written).split(',')) {
    const [, who, changes] = /^([ugoa]*)((?:[-+=][rwxXstugo]*)+)$/.exec(clause) ?? [];
    if (!changes)
      throw new InputError([
        { path: ['mode'], message: 'must be octal, such as "0644", or symbolic, such as u=rw,go=r.' },
      ]);
    const mask = [...(who || 'a')].reduce((sum, letter) => sum | (WHO[letter] ?? 0), 0);
    for (const [sign, ...letters] of changes.split(/(?=[-+=])/)) {
      const bits = letters.reduce((sum, letter) => sum | bitsOf(letter), 0) & mask;
      mode = sign === '-' ? mode & ~bits : (sign === '=' ? mode & ~mask : mode) | bits;
    }
  }
  return mode;
}

function accounts(kind: 'passwd' | 'group'): [name: string, id: number][] {
  const lines = isFile(`/etc/${kind}`) ? readFileSync(`/etc/${kind}`, 'utf8').split('\n') : [];
  const listed = lines.map((line) => line.split(':')).map(([name = '', , id]): [string, number] => [name, Number(id)]);
  // The user may come from a directory service.
  const mine = process.getuid?.();
  return kind === 'group' || listed.some(([, id]) => id === mine) ? listed : [...listed, [userName(), mine ?? -1]];
}

export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}

function idOf(kind: 'passwd' | 'group', name: string): number {
  const id = /^\d+$/.test(name) ? Number(name) : accounts(kind).find(([known]) => known === name)?.[1];
  if (id === undefined) throw new TaskError(`This machine has no ${kind === 'group' ? kind : 'user'} "${name}".`);
  return id;
}

/** Gives a path its mode and owners. Tells whether they differed. */
export function setAttributes(path: string, { mode, owner, group }: Attributes, check: boolean): boolean {
  const stats = statOf(path);
  if (!stats) return false;
  const [uid, gid] = [owner ? idOf('passwd', owner) : stats.uid, group ? idOf('group', group) : stats.gid];
  const wanted = modeOf(mode ?? stats.mode, stats.mode, stats.isDirectory());
  const [reowned, remoded] = [uid !== stats.uid || gid !== stats.gid, wanted !== (stats.mode & 0o7777)];
  if (reowned && !check) chownSync(path, uid, gid);
  if (remoded && !check) chmodSync(path, wanted);
  return reowned || remoded;
}

export function ownership({ uid, gid, mode, size }: Stats): Fields {
  const nameOf = (kind: 'passwd' | 'group', id: number): string =>
    accounts(kind).find(([, known]) => known === id)?.[0] ?? String(id);
  return {
    uid,
    gid,
    owner: nameOf('passwd', uid),
    group: nameOf('group', gid),
    mode: (mode & 0o7777).toString(8).padStart(4, '0'),
    size,
  };
}

export function stateOf(path: string): string {
  const stats = statOf(path, lstatSync);
  return !stats ? 'absent' : stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'directory' : 'file';
}

/** What the result of a file task says about its path. */
export function describePath(path: string): Fields {
  const stats = statOf(path, lstatSync);
  return { state: stateOf(path), ...(stats && ownership(stats)) };
}
