import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.ts';

const MAX_FILE_BYTES = 32 * 2 ** 20;

function reason(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

export function readBytes(file: string): Buffer {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error(`it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`);
    return readFileSync(file);
  } catch (error) {
    throw new InputError(`cannot be read: ${reason(error)}.`, { file });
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

/** Replaces a file in one step, so that a kill leaves the old content or the new. It keeps its mode unless given one. */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  const existing = existsSync(file) ? statSync(file) : undefined;
  const target = existing?.isFile() ? realpathSync(file) : file;
  const draft = `${target}.${randomBytes(6).toString('hex')}.tmp`;
  const wanted = mode ?? existing?.mode;
  try {
    // A device or pipe (/dev/stdout) must be written to, not replaced.
    if (existing && !existing.isFile()) {
      writeFileSync(file, content);
      return;
    }
    writeFileSync(draft, content, { mode: wanted, flag: 'wx' });
    if (wanted !== undefined) chmodSync(draft, wanted);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new InputError(`cannot be written: ${reason(error)}.`, { file });
  }
}
