import type { Fields } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import type { Change, FieldChange } from '../../diff/index.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Edit } from './text/index.ts';

/** An edit whose path starts at the variables of its file. */
export interface FileEdit extends Edit {
  /** How it reads in the report. The edit of a whole item has nothing to add to its heading. */
  fields: FieldChange[];
  /** It removes an object that the server lacks, which these keys name. `--prune` lets any other key go, whatever gives it. */
  naming?: readonly string[] | undefined;
  /** It is needed only beside another edit, as `update_secrets: false` is beside a new secret. */
  accompanies?: boolean;
  /** Its value is a text of variables, and its `fields` are those inside that text. */
  isText?: boolean;
  /** Why it cannot be made, if that is known already. */
  obstacle?: string | undefined;
}

export const MAY_BE_HIDDEN = 'names an object that this login does not find. It stays, since it may only be hidden.';

/** The edits that would bring one item up to date. */
export interface Proposal {
  /** What happens to the item in the files: `create` adds it, and `delete` removes it. */
  change: Omit<Change, 'fields'>;
  file: string | undefined;
  /** The variables of that file as they were read. A new file has none. */
  holder: Fields;
  edits: FileEdit[];
  /** The entry of an item that is there already. */
  entry?: ConfigEntry;
}

export function proposalFor(entry: ConfigEntry, change: Proposal['change'], edits: FileEdit[]): Proposal {
  const { holder = {} } = entry;
  return { change, file: locate(holder)?.file, holder, edits, entry };
}
