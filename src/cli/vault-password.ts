import { resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Io } from './io.ts';

/** The password in a file or, as in Ansible, the one that a script prints. */
export async function readVaultPassword(file: string, { env, cwd }: Io): Promise<string> {
  let text = readText(file);
  if (text.startsWith('#!')) {
    const { spawnSync } = await import('node:child_process');
    const run = spawnSync(resolve(file), { env, cwd, encoding: 'utf8', stdio: ['inherit', 'pipe', 'inherit'] });
    const reason = run.error?.message ?? `exit code ${run.status}`;
    if (run.status !== 0) throw new InputError(`the vault password script failed (${reason}).`, { file });
    text = run.stdout;
  }
  if (!text.trim()) throw new InputError('gives an empty vault password.', { file });
  return text.trim();
}
