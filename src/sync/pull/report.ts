// These types are public, so this file must not lead to the YAML library, whose types users do not have.
import type { Location } from '../../base/errors.ts';
import type { Change } from '../../diff/index.ts';
import type { UncheckedItem } from '../findings.ts';

/** What a pull does to one item: `create` adds it to the files, and `delete` removes it. */
export interface PulledChange extends Change {
  location: Location;
}

/** Something that still differs after a pull. */
export interface Remainder {
  /** Such as `team "Ops" in Acme`. */
  item: string;
  location?: Location | undefined;
  msg: string;
}

/** What a pull has done to the files, or would do. */
export interface Pull {
  changed: boolean;
  /** The files that are edited or created. */
  files: string[];
  /** What happens to each item. `before` is the file's value, and `after` the server's. */
  changes: PulledChange[];
  /** What the files declare and the server lacks, and that stays in the files. */
  missing: Remainder[];
  /** What differs and was not edited, each with the reason. */
  left: Remainder[];
  /** The files that cannot be edited safely. */
  refused: { file: string; msg: string }[];
  /** What could not be compared, such as stored secrets. */
  unchecked: UncheckedItem[];
  /** The edits as a unified diff, with secrets hidden. */
  diff: string;
  warnings: string[];
}
