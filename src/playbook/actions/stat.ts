import { createHash } from 'node:crypto';
import {
  accessSync,
  constants,
  createReadStream,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Fields } from '../../base/values.ts';
import { p } from '../../params/index.ts';
import { FLAG, PLAIN, REQUIRED } from '../kinds.ts';
import { statOf } from '../search.ts';
import { defineAction } from './action.ts';
import { ownership, pathOf } from './file-attributes.ts';

const BITS = ['xoth', 'woth', 'roth', 'xgrp', 'wgrp', 'rgrp', 'xusr', 'wusr', 'rusr'];

function permits(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** What both `stat` and `find` say about a file. */
export function describeStats(stats: Stats): Fields {
  const { owner, group, ...rest } = ownership(stats);
  return {
    ...rest,
    ...Object.fromEntries(BITS.map((name, bit) => [name, Boolean((stats.mode >> bit) & 1)])),
    pw_name: owner,
    gr_name: group,
    isdir: stats.isDirectory(),
    isreg: stats.isFile(),
    islnk: stats.isSymbolicLink(),
    ischr: stats.isCharacterDevice(),
    isblk: stats.isBlockDevice(),
    isfifo: stats.isFIFO(),
    issock: stats.isSocket(),
    isuid: Boolean(stats.mode & 0o4000),
    isgid: Boolean(stats.mode & 0o2000),
    inode: stats.ino,
    dev: stats.dev,
    nlink: stats.nlink,
    atime: stats.atimeMs / 1000,
    mtime: stats.mtimeMs / 1000,
    ctime: stats.ctimeMs / 1000,
  };
}

export async function checksumOf(path: string, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

function describe(path: string, stats: Stats): Fields {
  const target = stats.isSymbolicLink() && readlinkSync(path);
  return {
    ...describeStats(stats),
    ...(target && {
      lnk_target: target,
      lnk_source: existsSync(path) ? realpathSync(path) : resolve(dirname(path), target),
    }),
    readable: permits(path, constants.R_OK),
    writeable: permits(path, constants.W_OK),
    executable: permits(path, constants.X_OK),
  };
}

export const stat = defineAction({
  params: {
    path: p.string({ ...REQUIRED, aliases: ['dest', 'name'] }),
    follow: FLAG,
    get_checksum: FLAG,
    checksum_algorithm: p.choice(['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'], {
      ...PLAIN,
      aliases: ['checksum', 'checksum_algo'],
    }),
    get_mime: p.boolean({ ...PLAIN, aliases: ['mime', 'mime_type', 'mime-type'] }),
    get_attributes: p.boolean({ ...PLAIN, aliases: ['attr', 'attributes'] }),
  },
  local: true,
  async run({ path: given, follow, get_checksum = true, checksum_algorithm = 'sha1' }, context) {
    const path = pathOf(given, context);
    const stats = statOf(path, follow ? statSync : lstatSync);
    if (!stats) return { stat: { exists: false } };
    const facts: Fields = { exists: true, path: given, ...describe(path, stats) };
    if (get_checksum && facts.isreg && facts.readable) facts.checksum = await checksumOf(path, checksum_algorithm);
    return { stat: facts };
  },
});
