// An undo file is an ordinary variable file. Its first variable says where it comes from and what it cannot put back.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { readText, writeAtomically } from '../../base/files.ts';
import { dig } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { type Fields, isEmpty } from '../../base/values.ts';
import { yamlOf } from '../../estate/dump/write.ts';
import type { View } from '../../read/index.ts';
import type { ConfigEntry } from '../entry.ts';

export const UNDO_VARIABLE = 'towerkit_undo';

const FORMAT = 1;
const HEADER = '# Written by towerkit apply --undo-file. To roll that apply back, apply this file.';

/** What an undo file says about itself. */
export interface UndoHeader {
  server: string;
  /** Tells the same server at another address from another server. */
  install_uuid: unknown;
  /**
   * Its items also have the fields that only some servers have, such as `opa_query_path`. Files from 0.2.0
   * lack those, so there a field that is left out need not have been at its default.
   */
  all_fields: boolean;
  cannot_restore: string[];
}

/** The id that a server gave itself when it was installed, or null if it has only the default of all zeros. */
export async function installationOf(view: View): Promise<unknown> {
  const { install_uuid } = (await view.get<Fields>('ping')).body;
  return /[^0-]/.test(String(install_uuid ?? '')) ? install_uuid : null;
}

/**
 * An earlier undo file is kept under a number, since it may be the only record of an apply that failed halfway.
 * Gives the name under which it is kept, if there was one.
 */
export function writeUndoFile(file: string, header: UndoHeader, variables: Fields): string | undefined {
  const earlier = existsSync(file) && statSync(file).isFile() ? readText(file) : '';
  if (earlier.trim() && !earlier.startsWith(HEADER))
    throw new InputError('exists and is not an undo file. Nothing was changed. Choose another name.', { file });
  let number = 1;
  while (existsSync(`${file}.${number}`)) number++;
  const kept = earlier.trim() ? `${file}.${number}` : undefined;
  if (kept) writeAtomically(kept, earlier, 0o600);
  const lists = isEmpty(variables) ? { controller_organizations: [] } : variables;
  writeAtomically(file, yamlOf({ [UNDO_VARIABLE]: { format: FORMAT, ...header }, ...lists }, HEADER), 0o600);
  return kept;
}

/** Throws for the header of a later format. */
export function readUndoHeader(about: unknown): UndoHeader {
  const format = dig(about, 'format');
  if (format !== FORMAT)
    throw new InputError(`has format ${format}, and this towerkit reads format ${FORMAT}. Upgrade towerkit.`);
  const { server, install_uuid, all_fields, cannot_restore = [] } = about as Fields;
  return {
    server: String(server),
    install_uuid,
    all_fields: all_fields === true,
    cannot_restore: [cannot_restore].flat().map(String),
  };
}

/** Throws unless the view is of the server that the file was written for, since the file deletes objects by name. */
export async function refuseOtherServer({ server, install_uuid }: UndoHeader, view: View): Promise<void> {
  const { host } = view.client;
  if (server === host || (install_uuid && install_uuid === (await installationOf(view)))) return;
  throw new InputError(
    `This undo file is for ${server}, and ${host} is another server. If that is meant, edit its server, which is the key "server" in the file.`,
  );
}

/** The server needs a password for a deleted user. Unless its variable is set, the user gets one that nobody knows. */
export function withSomePassword(entry: ConfigEntry): void {
  const { password } = entry.args;
  if (password instanceof Reference && password.args.length === 1)
    entry.args = {
      ...entry.args,
      password: password.withArgs([...password.args, `${randomBytes(24).toString('base64url')}-Aa1`]),
    };
}
