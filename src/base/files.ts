import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.ts';

const MAX_FILE_BYTES = 32 * 2 ** 20;
const PIECE_BYTES = 2 ** 16;

/** What messages call standard input. */
export const STDIN = '<stdin>';

function reason(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

function unreadable(file: string, why: string): InputError {
  return new InputError(`cannot be read: ${why}.`, { file });
}

/** Gives a function to call with each piece that is read from a file. It throws once they add up to too much. */
export function sizeGuard(file: string): (piece: Uint8Array | string) => void {
  let size = 0;
  return (piece) => {
    size += Buffer.byteLength(piece);
    if (size > MAX_FILE_BYTES) throw unreadable(file, `it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`);
  };
}

/** Reads piece by piece, because a pipe or a device does not tell its size and may never end. */
export function readBytes(file: string): Buffer {
  const [guard, buffer] = [sizeGuard(file), Buffer.allocUnsafe(PIECE_BYTES)];
  const pieces: Buffer[] = [];
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    for (let size = readSync(descriptor, buffer); size; size = readSync(descriptor, buffer)) {
      guard(buffer.subarray(0, size));
      pieces.push(Buffer.from(buffer.subarray(0, size)));
    }
    return Buffer.concat(pieces);
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(file, reason(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** UTF-8, less any byte order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('is not UTF-8 text. Save it as UTF-8.', { file });
  }
}

export function readText(file: string): string {
  return decodeText(readBytes(file), file);
}

/** Writes the content beside the file, and gives the function that puts it in the file's place. */
function stage(file: string, content: string | Uint8Array, mode: number | undefined, drafts: string[]): () => void {
  const existing = existsSync(file) ? statSync(file) : undefined;
  // A device or pipe (/dev/stdout) must be written to, not replaced.
  if (existing && !existing.isFile()) return () => writeFileSync(file, content);
  const target = existing ? realpathSync(file) : file;
  const draft = `${target}.${randomBytes(6).toString('hex')}.tmp`;
  const wanted = mode ?? existing?.mode;
  drafts.push(draft);
  writeFileSync(draft, content, { mode: wanted, flag: 'wx' });
  if (wanted !== undefined) chmodSync(draft, wanted);
  return () => renameSync(draft, target);
}

/**
 * Replaces each file in one step, so that a kill leaves the old content or the new. None is replaced until all the
 * contents are on the disk. A file keeps its mode unless one is given.
 */
export function replaceFiles(contents: ReadonlyMap<string, string | Uint8Array>, mode?: number): void {
  const drafts: string[] = [];
  const attempt = <T>(file: string, work: () => T): T => {
    try {
      return work();
    } catch (error) {
      for (const draft of drafts) rmSync(draft, { force: true });
      throw new InputError(`cannot be written: ${reason(error)}.`, { file });
    }
  };
  const staged = [...contents].map(([file, content]) => ({
    file,
    replace: attempt(file, () => stage(file, content, mode, drafts)),
  }));
  for (const { file, replace } of staged) attempt(file, replace);
}

export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  replaceFiles(new Map([[file, content]]), mode);
}
