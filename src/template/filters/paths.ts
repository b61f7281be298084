import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { posix } from 'node:path';
import { own } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, spend, timeMatch } from '../limits.ts';
import { type Builtin, type Builtins, define } from '../python/signature.ts';
import { strip } from '../python/string-methods.ts';
import { replaceEach } from '../python/text.ts';
import { asList, asText, tuple } from '../python/values.ts';

const FILE_STEPS = 100;
const MAX_PATH = 65_536;

function asPath(value: unknown): string {
  return asText(value).length > MAX_PATH ? fail('the text is too long to be a path.') : (value as string);
}

export function onPath(body: (path: string) => unknown): Builtin {
  return define('path', (path) => body(asPath(path)));
}

/** What a call to the file system gives, or nothing if the path is missing or closed to us. */
export function probe<T>(call: (path: string) => T, path: string): T | undefined {
  spend(FILE_STEPS);
  try {
    return call(path);
  } catch {
    return undefined;
  }
}

export function statusOf(path: string): Stats | undefined {
  return probe((file) => statSync(file), path);
}

function basename(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function dirname(path: string): string {
  const head = path.slice(0, path.lastIndexOf('/') + 1);
  return strip(head, '/', false) || head;
}

function joinPaths(parts: readonly string[]): string {
  const relevant = parts.slice(
    Math.max(
      parts.findLastIndex((part) => part.startsWith('/')),
      0,
    ),
  );
  return join(
    relevant.map((part, index) => (index === relevant.length - 1 || !part || part.endsWith('/') ? part : `${part}/`)),
  );
}

/** Follows the links in as much of the path as exists. */
function realpath(path: string): string {
  const parent = posix.dirname(path);
  return (
    probe((file) => realpathSync(file), path) ?? (parent === path ? path : posix.join(realpath(parent), basename(path)))
  );
}

function commonPath(paths: readonly string[]): string {
  const absolute = new Set(paths.map((path) => path.startsWith('/')));
  if (absolute.size !== 1) fail('the paths must be all absolute or all relative.');
  const [first = [], ...others] = paths.map((path) => path.split('/').filter((part) => part && part !== '.'));
  const end = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  return (absolute.has(true) ? '/' : '') + first.slice(0, end < 0 ? undefined : end).join('/');
}

function matchingNames(folder: string, pattern: string): string[] {
  if (!/[*?[]/.test(pattern)) return [pattern];
  const source = pattern.replace(/\[(!?)(\]?[^\]]*)\]|\W/gs, (all, negated: string, set?: string) => {
    if (set) return `[${negated && '^'}${set.replace(/[\\^\]]/g, '\\$&')}]`;
    return { '*': '.*', '?': '.' }[all] ?? all.replace(/./gs, '\\$&');
  });
  const wanted = probe((text) => new RegExp(`^${pattern.startsWith('.') ? '' : '(?!\\.)'}${text}$`, 's'), source);
  const names = probe((path) => readdirSync(path), folder || '.') ?? [];
  spend(names.length * 10);
  return timeMatch(pattern.split('*').length > 3, () => names.filter((name) => wanted?.test(name))).sort();
}

function glob(pattern: string): string[] {
  const step = (folders: string[], part: string): string[] =>
    folders.flatMap((folder) => matchingNames(folder, part).map((name) => joinPaths([folder, name])));
  return pattern.split('/').reduce(step, [pattern.startsWith('/') ? '/' : '']);
}

export const PATH_FILTERS: Builtins = {
  basename: onPath(basename),
  commonpath: define('paths', (paths) => commonPath(asList(paths).map(asPath))),
  dirname: onPath(dirname),
  expanduser: onPath((path) =>
    path.replace(/^~([^/]*)/, (all, user) =>
      !user || user === probe(() => userInfo(), '')?.username ? homedir() : all,
    ),
  ),
  expandvars: define('path', (text) =>
    replaceEach(
      asText(text),
      /\$(?:(\w+)|\{([^${}]*)\})/g,
      ([all, bare, braced]) => own(process.env, bare ?? braced ?? '') ?? all,
    ),
  ),
  fileglob: onPath((pattern) => glob(pattern).filter((path) => statusOf(path)?.isFile())),
  normpath: onPath((path) => posix.normalize(path).replace(/(?<=.)\/$/, '')),
  path_join: define('paths', (paths) => (typeof paths === 'string' ? paths : joinPaths(asList(paths).map(asPath)))),
  realpath: onPath((path) => realpath(posix.resolve(path))),
  relpath: define('path start?', (path, start = '.') => posix.relative(asPath(start), asPath(path)) || '.'),
  splitext: onPath((path) => {
    const extension = posix.extname(basename(path).replace(/^\.+/, ''));
    return tuple([path.slice(0, path.length - extension.length), extension]);
  }),
};
