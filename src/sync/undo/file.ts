// An undo file is an ordinary variable file. Its first variable says where it comes from and what it cannot put back.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { readText, writeAtomically } from '../../base/files.ts';
import { dig } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { type Fields, isEmpty } from '../../base/values.ts';
import { yamlOf } from '../../estate/dump/write.ts';
import type { ConfigEntry } from '../entry.ts';

export const UNDO_VARIABLE = 'towerkit_undo';

const FORMAT = 1;
const HEADER = '# Written by towerkit apply --undo-file. To roll that apply back, apply this file.';

/** An earlier undo file is kept beside the new one, since it may be the only record of an apply that failed halfway. */
export function writeUndoFile(file: string, server: string, cannot_restore: string[], variables: Fields): void {
  const earlier = existsSync(file) && statSync(file).isFile() ? readText(file) : '';
  if (earlier.trim() && !earlier.startsWith(HEADER))
    throw new InputError('exists and is not an undo file. Nothing was changed. Choose another name.', { file });
  if (earlier.trim()) writeAtomically(`${file}.previous`, earlier, 0o600);
  const lists = isEmpty(variables) ? { controller_organizations: [] } : variables;
  const about = { [UNDO_VARIABLE]: { format: FORMAT, server, cannot_restore } };
  writeAtomically(file, yamlOf({ ...about, ...lists }, HEADER), 0o600);
}

/** The warnings with which an undo file is applied. Throws for one of a later format. */
export function warningsOfUndo(about: unknown): string[] {
  const format = dig(about, 'format');
  if (format !== FORMAT)
    throw new InputError(`has format ${format}, and this towerkit reads format ${FORMAT}. Upgrade towerkit.`);
  return [dig(about, 'cannot_restore') ?? []].flat().map((limit) => `The undo file cannot restore ${limit}.`);
}

/** The server needs a password for a deleted user. Unless its variable is set, the user gets one that nobody knows. */
export function withSomePassword(entry: ConfigEntry): void {
  const { password } = entry.args;
  if (password instanceof Reference && password.args.length === 1)
    entry.args.password = password.withArgs([...password.args, `${randomBytes(24).toString('base64url')}-Aa1`]);
}
