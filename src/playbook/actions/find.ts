import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import type { Fields } from '../../base/values.ts';
import { type Args, p } from '../../params/index.ts';
import { Pattern } from '../../template/index.ts';
import { globPattern } from '../inventory/patterns.ts';
import { ANY, FLAG, INTEGER, ON, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { expandShellNames, isFolder, statOf } from '../search.ts';
import { defineAction } from './action.ts';
import { modeOf, pathOf } from './file-attributes.ts';
import { checksumOf, describeStats } from './stat.ts';

const PARAMS = {
  paths: p.strings({ ...REQUIRED, aliases: ['name', 'path'] }),
  patterns: p.strings({ ...PLAIN, aliases: ['pattern'] }),
  excludes: p.strings({ ...PLAIN, aliases: ['exclude'] }),
  use_regex: FLAG,
  file_type: p.choice(['any', 'directory', 'file', 'link'], { ...PLAIN, default: 'file' }),
  contains: TEXT,
  read_whole_file: FLAG,
  age: TEXT,
  age_stamp: p.choice(['atime', 'ctime', 'mtime'], { ...PLAIN, default: 'mtime' }),
  size: TEXT,
  mode: ANY,
  exact_mode: ON,
  hidden: FLAG,
  recurse: FLAG,
  depth: INTEGER,
  follow: FLAG,
  get_checksum: FLAG,
};
type Options = Args<typeof PARAMS>;

const UNITS: Record<'age' | 'size', Record<string, number>> = {
  age: { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 },
  size: { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 },
};

/** The test that `age` or `size` stands for: `2d` is at least two days, and `-2d` at most. */
function boundOf(option: 'age' | 'size', written: string | undefined): (amount: number) => boolean {
  if (written === undefined) return () => true;
  const [, digits, unit] = /^(-?\d+)([a-z])?$/.exec(written.toLowerCase()) ?? [];
  const bound = Number(digits) * (unit ? Number(UNITS[option][unit]) : 1);
  if (Number.isNaN(bound)) {
    const units = Object.keys(UNITS[option]).join(', ');
    throw new InputError([{ path: [option], message: `must be a whole number, alone or with one of ${units}.` }]);
  }
  return (amount) => (bound < 0 ? amount <= -bound : amount >= bound);
}

function nameTest({ patterns = [], excludes = [], use_regex }: Options): (name: string) => boolean {
  const fits = (name: string, pattern: string): boolean =>
    use_regex
      ? Pattern.of(pattern, false, false, 'match').matches(name, 1).length > 0
      : globPattern(pattern).test(name);
  return (name) =>
    (!patterns.length || patterns.some((pattern) => fits(name, pattern))) &&
    !excludes.some((pattern) => fits(name, pattern));
}

function holdsText(file: string, { contains, read_whole_file }: Options): boolean {
  if (contains === undefined) return true;
  const text = readBytes(file).toString().replace(/\r\n?/g, '\n');
  const pattern = Pattern.of(contains, false, false, read_whole_file ? 'search' : 'match');
  const pieces = read_whole_file ? [text] : (text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  return pieces.some((piece) => pattern.matches(piece, 1).length > 0);
}

/** The test of all that the options ask of a file's type, age, size and mode. */
function statsTest({ file_type, age, age_stamp, size, mode, exact_mode }: Options): (stats: Stats) => boolean {
  const [fitsAge, fitsSize, now] = [boundOf('age', age), boundOf('size', size), Date.now()];
  const bits = mode ? modeOf(mode, 0) : undefined;
  return (stats) =>
    ({ any: true, directory: stats.isDirectory(), file: stats.isFile(), link: stats.isSymbolicLink() })[file_type] &&
    fitsAge((now - stats[`${age_stamp}Ms`]) / 1000) &&
    (!stats.isFile() || fitsSize(stats.size)) &&
    (bits === undefined || (exact_mode ? (stats.mode & 0o7777) === bits : (stats.mode & bits) !== 0));
}

/** Each entry as a path below the root: a folder's files, then its folders, then what those hold. */
function* walk(root: string, options: Options, skip: (path: string, reason: string) => void): Generator<string> {
  const deepest = options.recurse ? options.depth || Infinity : 1;
  function* within(folder: string, above: readonly string[]): Generator<string> {
    const stats = statOf(join(root, folder));
    const identity = `${stats?.dev} ${stats?.ino}`;
    // A link that is followed may lead back to a folder around it.
    if (above.length >= deepest || above.includes(identity)) return;
    let paths: string[] = [];
    try {
      paths = readdirSync(join(root, folder)).map((name) => join(folder, name));
    } catch (error) {
      skip(folder, messageOf(error));
    }
    const folders = new Set(paths.sort().filter((path) => isFolder(join(root, path))));
    yield* [...paths.filter((path) => !folders.has(path)), ...folders];
    for (const path of folders)
      if (options.follow || statOf(join(root, path), lstatSync)?.isDirectory())
        yield* within(path, [...above, identity]);
  }
  yield* within('', []);
}

export const find = defineAction({
  params: PARAMS,
  refuses: ['encoding'],
  local: true,
  async run(options, context) {
    const [fitsName, fitsStats] = [nameTest(options), statsTest(options)];
    const files: Fields[] = [];
    const skipped = new Map<string, string>();
    let examined = 0;
    for (const given of options.paths) {
      // Results begin as the path was written, so a relative one stays relative.
      const [shown, root] = [expandShellNames(given, { ...context.run.env, ...context.env }), pathOf(given, context)];
      for (const below of walk(root, options, (path, reason) =>
        skipped.set(path ? join(shown, path) : shown, reason),
      )) {
        examined++;
        const [path, name] = [join(root, below), basename(below)];
        const stats = (options.hidden || !name.startsWith('.')) && fitsName(name) && statOf(path, lstatSync);
        if (!stats || !fitsStats(stats) || (options.file_type === 'file' && !holdsText(path, options))) continue;
        const checksum = options.get_checksum && stats.isFile() && { checksum: await checksumOf(path, 'sha1') };
        files.push({ path: join(shown, below), ...describeStats(stats), ...checksum });
      }
    }
    const warnings = [...skipped].map(([path, reason]) => `find could not search ${path}: ${reason}`);
    return {
      files,
      matched: files.length,
      examined,
      skipped_paths: Object.fromEntries(skipped),
      ...(skipped.size ? { msg: 'Not all paths examined', warnings } : { msg: 'All paths examined' }),
    };
  },
});
