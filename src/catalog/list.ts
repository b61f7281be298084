import type { Fields } from '../base/values.ts';
import { CONTROLLER } from './kind.ts';

/** What a module says about its variable list, such as `controller_teams`. */
export interface ListDeclaration {
  /** The name of the variable, after its prefix. */
  name: string;
  /**
   * A further variable for the list, in which `filetree_create` writes the same objects again with fewer keys.
   * An item there counts only if it says something that the object's other item does not.
   */
  outline?: string;
  /** Lists are dumped and planned from the lowest rank up, which reads best. It is not the order of the writes. */
  rank?: number;
  /** Runs the items before or after all others, where references cannot give the order. */
  stage?: 'first' | 'last';

  /** The role of the configuration collection that applies the list, if it is not named like the list. */
  role?: string;
  /** Other names of that role. */
  roleAliases?: readonly string[];
  /** The tag that selects the list in those roles, if it is not the role's name. */
  tag?: string;
  /** Further tags that select it in `infra.aap_configuration`, beside the full names of its roles. */
  tags?: readonly string[];
  /** `filetree_read` takes the list from the folder of one environment, and not from `common`. With `also`, from both. */
  perEnvironment?: boolean | 'also';

  /** The variable may hold just the map that this option takes, as `gateway_settings` does. A dump writes it so. */
  bare?: string;
  /** Keys of an item that stand for an option of another name. */
  renames?: Readonly<Record<string, string>>;
  /** Keys of an item that stand for the opposite of a boolean option. */
  opposites?: Readonly<Record<string, string>>;
  /** Keys that belong in an item and set nothing, such as the `dtstart` that `filetree_create` writes beside an `rrule`. */
  ignores?: readonly string[];
  /** An item may have `roles`, a map from a role on its object to the `users` and `teams` that get it. */
  grants?: boolean;
  /** Options that an item has unless it gives them, or is absent. */
  defaults?: Fields;
  /** Options in which `{  {` stands for `{{`, and `{  %` for `{%`. */
  braces?: readonly string[];
  /** Options that an empty value clears. Elsewhere an empty value counts as not given. */
  clears?: readonly string[];
  /** Further options that an empty value clears, but only through the roles of `infra.aap_configuration`. */
  clearsInRoles?: readonly string[];
  /** Options for which 0 counts as not given, through the roles and in an item that has one of the keys of `ignores`. */
  zeros?: readonly string[];
  /** Options that `enforce_defaults` leaves alone, beside references and secrets. */
  unenforced?: readonly string[];
}

/** One variable of the configuration format. */
export interface List extends ListDeclaration {
  service: string;
  /** The name of the module whose options the items take. */
  module: string;
  role: string;
  /** The list's name without any prefix, as an `awx export` file has it. */
  bareName: string;
}

/** A variable's name under each of the prefixes that the configuration roles have had. The usual one is first. */
export function spellings(name: string): string[] {
  return [CONTROLLER, 'tower', 'aap'].map((prefix) => `${prefix}_${name}`);
}

/** The variable that holds a list. */
export function variableOf({ service, name }: List): string {
  return `${service}_${name}`;
}

/** Every name under which a list is read. */
export function variablesOf(list: List): string[] {
  return list.service === CONTROLLER
    ? [...spellings(list.name), ...(list.outline ? [list.outline] : [])]
    : [variableOf(list)];
}
