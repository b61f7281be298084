import { parse, resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { SharedFlags } from './flags.ts';
import type { Io } from './io.ts';

interface Sources {
  flags: SharedFlags;
  io: Io;
  output: { warn(message: string): void };
  path(file: string): string;
  prompt(question: string, options: { hidden: boolean }): Promise<string>;
}

/** The two parts of `--vault-id dev@FILE`. The label may be left out, and the source may be `prompt`. */
function splitVaultId(id: string): { label: string | undefined; source: string } {
  const at = id.indexOf('@');
  return { label: id.slice(0, Math.max(at, 0)) || undefined, source: id.slice(at + 1) };
}

/**
 * The password in a file or, as in Ansible, the one that a script prints. A script whose name ends in `-client`, such
 * as `keyring-client.py`, is told the label of the password that is wanted.
 */
async function readVaultPassword(file: string, { env, cwd }: Io, label?: string): Promise<string> {
  let text = readText(file);
  if (text.startsWith('#!')) {
    const { spawnSync } = await import('node:child_process');
    const args = label && parse(file).name.endsWith('-client') ? ['--vault-id', label] : [];
    const run = spawnSync(resolve(file), args, { env, cwd, encoding: 'utf8', stdio: ['inherit', 'pipe', 'inherit'] });
    const reason = run.error?.message ?? `exit code ${run.status}`;
    if (run.status !== 0) throw new InputError(`the vault password script failed (${reason}).`, { file });
    text = run.stdout;
  }
  if (!text.trim()) throw new InputError('gives an empty vault password.', { file });
  return text.trim();
}

/** The passwords that the flags name. As in Ansible, each is tried on every vault, whatever their labels say. */
export async function readVaultPasswords(context: Sources): Promise<string[]> {
  const { flags, io } = context;
  const { vault_id = [], vault_password_file = [io.env.ANSIBLE_VAULT_PASSWORD_FILE ?? ''] } = flags;
  const ask = async (question: string): Promise<string> => (await context.prompt(question, { hidden: true })).trim();
  const passwords: string[] = [];
  const failures: InputError[] = [];
  for (const { label, source } of vault_id.map(splitVaultId)) {
    if (source === 'prompt') {
      passwords.push(await ask(`Vault password (${label ?? 'default'}): `));
      continue;
    }
    try {
      passwords.push(await readVaultPassword(context.path(source), io, label));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push(error);
    }
  }
  for (const file of vault_password_file.filter(Boolean))
    passwords.push(await readVaultPassword(context.path(file), io));
  if (flags.ask_vault_pass) passwords.push(await ask('Vault password: '));
  // A project may list the identities of all its environments, of which each user has only some.
  if (failures.length && !passwords.length) throw new InputError(failures.flatMap(({ problems }) => problems));
  for (const { message } of failures) context.output.warn(`A vault password is left out: ${message}`);
  return passwords;
}
