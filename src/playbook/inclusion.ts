/** One use of a role. The options have the names that `include_role` gives them. */
export interface RoleUse {
  name: string;
  tasks_from?: string | undefined;
  vars_from?: string | undefined;
  defaults_from?: string | undefined;
  handlers_from?: string | undefined;
  allow_duplicates?: boolean | undefined;
  public?: boolean | undefined;
  rolespec_validate?: boolean | undefined;
  /** Two uses of a role count as duplicates only if this is equal too. It holds their variables. */
  identity?: unknown;
}

/** What an include or an import brings into the play: a file of tasks, or a role. */
export type Inclusion = { file: string } | { role: RoleUse };
