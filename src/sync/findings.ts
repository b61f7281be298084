import type { Location } from '../base/errors.ts';
import type { Unchecked } from '../core/index.ts';

/** Something that the input asks for and that was not compared with the server. */
export interface UncheckedItem extends Unchecked {
  item: string;
  location?: Location | undefined;
}

/** Something on the server that the files do not declare, and that an exact plan leaves alone. It counts as drift. */
export interface Undeclared {
  /** Such as `organization "Lab"`. */
  item: string;
  type: string;
  name: string;
  /** Why it stays, and what to do about it. */
  msg: string;
}

/** A list that is given and not applied. `item` is its variable. */
export interface Skip {
  item: string;
  location?: Location | undefined;
  msg: string;
  not_applied: true;
}
