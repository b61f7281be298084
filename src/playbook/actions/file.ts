import { randomBytes } from 'node:crypto';
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, TaskError } from '../../base/errors.ts';
import { type Args, p } from '../../params/index.ts';
import { FLAG, ON, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { expandShellNames, isFolder, statOf } from '../search.ts';
import { type ActionContext, defineAction } from './action.ts';
import {
  ATTRIBUTES,
  type Attributes,
  describePath,
  pathOf,
  setAttributes,
  stateOf,
  UNSUPPORTED,
} from './file-attributes.ts';

const PARAMS = {
  ...ATTRIBUTES,
  path: p.string({ ...REQUIRED, aliases: ['dest', 'name'] }),
  state: p.choice(['absent', 'directory', 'file', 'hard', 'link', 'touch'], PLAIN),
  src: TEXT,
  recurse: FLAG,
  force: FLAG,
  follow: ON,
  access_time: TEXT,
  modification_time: TEXT,
};
type Options = Args<typeof PARAMS>;

/** Makes a folder and those above it, each with the attributes. Tells whether it was missing. */
export function makeFolder(path: string, attributes: Attributes, check: boolean): boolean {
  if (isFolder(path)) return false;
  if (existsSync(path)) throw new TaskError(`${path} exists, and is not a directory.`);
  makeFolder(dirname(path), attributes, check);
  if (!check) mkdirSync(path);
  setAttributes(path, attributes, check);
  return true;
}

function setBelow(folder: string, attributes: Attributes, check: boolean): boolean {
  const changes = readdirSync(folder).map((name) => {
    const path = join(folder, name);
    const changed = stateOf(path) !== 'link' && setAttributes(path, attributes, check);
    return (stateOf(path) === 'directory' && setBelow(path, attributes, check)) || changed;
  });
  return changes.includes(true);
}

function link(path: string, { src, state, force }: Options, context: ActionContext): boolean {
  if (!src) throw new InputError([{ path: ['src'], message: 'is required for a link.' }]);
  const target = expandShellNames(src, context.run.env);
  const source = state === 'hard' ? pathOf(src, context) : resolve(dirname(path), target);
  const found = stateOf(path);
  if (!existsSync(source) && !force && !context.check)
    throw new TaskError(`${source} does not exist. Set force to link to it anyway.`);
  const linked =
    state === 'hard'
      ? found === 'file' && statOf(source)?.ino === statSync(path).ino
      : found === 'link' && readlinkSync(path) === target;
  if (linked) return false;
  if (found !== 'absent' && found !== state && !force)
    throw new TaskError(`${path} is a ${found}. Set force to replace it.`);
  if (context.check) return true;
  if (found === 'directory') rmdirSync(path);
  else rmSync(path, { force: true });
  if (state === 'hard') linkSync(source, path);
  else symlinkSync(target, path);
  return true;
}

function setTimes(path: string, options: Options, check: boolean): boolean {
  const stats = statOf(path);
  if (!stats) return false;
  const timeOf = (name: 'access_time' | 'modification_time', current: Date): Date => {
    const written = options[name] || (options.state === 'touch' ? 'now' : 'preserve');
    if (written === 'now' || written === 'preserve') return written === 'now' ? new Date() : current;
    const time = new Date(
      /^\d{12}\.\d\d$/.test(written) ? written.replace(/(....)(..)(..)(..)(..)\./, '$1-$2-$3T$4:$5:') : Number.NaN,
    );
    if (Number.isNaN(time.getTime()))
      throw new InputError([{ path: [name], message: 'must be now, preserve, or a time as YYYYmmddHHMM.SS.' }]);
    return time.getTime() === current.getTime() ? current : time;
  };
  const [atime, mtime] = [timeOf('access_time', stats.atime), timeOf('modification_time', stats.mtime)];
  const changed = atime !== stats.atime || mtime !== stats.mtime;
  if (changed && !check) utimesSync(path, atime, mtime);
  return changed;
}

function create(path: string, options: Options, context: ActionContext): boolean {
  const { state } = options;
  if (state === 'link' || state === 'hard') return link(path, options, context);
  if (state === 'directory') return makeFolder(path, options, context.check);
  if (state === 'file' && isFolder(path)) throw new TaskError(`${path} is a directory, not a file.`);
  if (existsSync(path)) return false;
  if (state !== 'touch')
    throw new TaskError(`${path} does not exist. Use state: touch to create it.`, { path, state: 'absent' });
  if (!context.check) writeFileSync(path, '', { flag: 'a' });
  return true;
}

export const file = defineAction({
  params: PARAMS,
  refuses: [...UNSUPPORTED, 'access_time_format', 'modification_time_format'],
  local: true,
  run(given, context) {
    const { check } = context;
    const named = pathOf(given.path, context);
    const options: Options = { ...given, state: given.state ?? (given.recurse ? 'directory' : undefined) };
    const { state, src, recurse, follow } = options;
    if (state === 'absent') {
      const changed = stateOf(named) !== 'absent';
      if (changed && !check) rmSync(named, { recursive: true });
      return { changed, path: given.path, state };
    }
    const isLink = state === 'link' || state === 'hard';
    const path = isLink && src && stateOf(named) === 'directory' && !given.force ? join(named, basename(src)) : named;
    const changes = [
      create(path, options, context),
      (follow || stateOf(path) !== 'link') && setAttributes(path, options, check),
      recurse && isFolder(path) && setBelow(path, options, check),
      setTimes(path, options, check),
    ];
    return {
      changed: changes.includes(true),
      [isLink || state === 'touch' ? 'dest' : 'path']: given.path,
      ...(src && { src }),
      ...describePath(path),
    };
  },
});

export const tempfile = defineAction({
  params: { state: p.choice(['file', 'directory'], PLAIN), path: TEXT, prefix: TEXT, suffix: TEXT },
  local: true,
  run({ state, path: folder, prefix = 'ansible.', suffix = '' }, context) {
    if (context.check) return { skipped: true, msg: 'tempfile does not run in check mode' };
    const path = join(
      pathOf(folder || context.run.env.TMPDIR || tmpdir(), context),
      prefix + randomBytes(6).toString('hex') + suffix,
    );
    if (state === 'directory') mkdirSync(path, 0o700);
    else writeFileSync(path, '', { mode: 0o600, flag: 'wx' });
    return { changed: true, path, ...describePath(path) };
  },
});
