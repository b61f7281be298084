import type { Modules } from '../../core/index.ts';
import type { FactsOf, Param } from '../../params/index.ts';
import type { ConfigSource } from '../config.ts';
import type { Bundled, Known, Literal, ParamsOf, ServiceOf } from './known.ts';
import type { Anywhere, Scalar, Wrong } from './mistakes.ts';
import type { Survey } from './survey.ts';

type None = Record<never, never>;
/** The condition makes editors and messages show the keys, instead of how they were derived. */
type Flat<T> = T extends unknown ? { [Key in keyof T]: T[Key] } : never;

type Word = 'true' | 'false' | 'yes' | 'no' | 'on' | 'off' | 't' | 'f' | 'y' | 'n' | '1' | '0';

/** An item may spell a value as a YAML file can, such as `'yes'` for true and `'5'` for 5. */
type Spellings<In> = In extends boolean
  ? boolean | 0 | 1 | Word | Uppercase<Word> | Capitalize<Word>
  : In extends number
    ? In | `${In}`
    : string extends In
      ? Scalar
      : In extends object
        ? object
        : In;

/** What an item may give for an option beyond its spellings, by the option's name. */
interface Also {
  state: 'absent' | 'enforced';
  limit: readonly Scalar[];
  job_tags: readonly Scalar[];
  skip_tags: readonly Scalar[];
}

type ValueOf<P, Name> = Name extends 'survey_spec'
  ? Survey | string | Anywhere
  : P extends Param<infer In>
    ? unknown extends In
      ? unknown
      : Spellings<In> | (Name extends keyof Also ? Also[Name] : never) | Anywhere
    : unknown;

/** An option that was copied with other `aliases` has those. */
type AliasesOf<P> = P extends { aliases: readonly (infer Alias extends string)[] } ? Alias : FactsOf<P>['alias'];

/** The keys that an item may have and that are no option of its module: those of the roles, and other servers' fields. */
interface ListKeys {
  controller: {
    applications: 'client_id';
    bulk_hosts: keyof Bundled['host']['params'];
    credentials: 'roles';
    instance_groups: 'roles';
    inventories: 'roles' | 'opa_query_path';
    inventory_sources: 'wait';
    organizations: 'opa_query_path';
    projects: 'roles' | 'update' | 'webhook_service' | 'webhook_ref_filter';
    roles: 'roles';
    schedules: 'dtstart' | 'dtend' | 'timezone';
    templates: 'roles' | 'opa_query_path' | 'job_slice_pinned_hosts';
    user_accounts: 'preferred_language';
    workflows: 'simplified_workflow_nodes' | 'roles';
  };
  eda: {
    credential_types: 'namespace' | 'kind';
    credentials: 'references';
    event_streams: 'event_stream_type' | 'test_mode';
    projects: 'scm_type';
    rulebook_activations: 'status' | 'scm_branch';
  };
}

type ValueAt<T, Key> = Key extends keyof T ? T[Key] : None;

type OtherKeys<M> =
  | Extract<ValueAt<ValueAt<ListKeys, ServiceOf<M>>, Known<M, 'list'>>, string>
  | ('prevent_destroy' | 'loop_delay' | 'natural_key' | 'related');

type RenamedKeys<P, Renames> = {
  -readonly [Key in keyof Renames]?: Renames[Key] extends keyof P ? ValueOf<P[Renames[Key]], Renames[Key]> : unknown;
};

/** None is required, since the options of `plan` and other variables can supply them. */
type ItemOf<M, P = ParamsOf<M>> = Flat<
  { [Name in keyof P as Name | Literal<AliasesOf<P[Name]>>]?: ValueOf<P[Name], Name> } & {
    [Key in OtherKeys<M> & string]?: unknown;
  } & RenamedKeys<P, Known<M, 'renames', None>> &
    (string extends AliasesOf<P[keyof P]> ? Record<string, unknown> : unknown)
>;

/** The gateway's settings are written as a plain map. */
type SettingsOf<M, Item> = ServiceOf<M> extends 'controller' ? Item : Record<string, unknown>;

/** A member may itself be a list of items, and the settings may be one item without a list around it. */
type ListOf<M, Item = ItemOf<M>> =
  | readonly (Item | readonly Item[] | Anywhere)[]
  | (Known<M, 'list'> extends 'settings' ? SettingsOf<M, Item> : never)
  | Anywhere;

type Prefix<M> = ServiceOf<M> extends 'controller' ? 'controller' | 'tower' | 'aap' : ServiceOf<M>;

type ListsIn<M> = {
  [Name in keyof M as `${Prefix<M[Name]>}_${Literal<Known<M[Name], 'list'>>}`]?: ListOf<M[Name]>;
};

/** The `controller_*` lists of the bundled modules and of `Own`. Any other variable may hold anything. */
export type Variables<Own extends Modules = None> = ListsIn<Omit<Bundled, keyof Own>> &
  ListsIn<Own> & { gateway_organizations?: ListOf<Bundled['organization']> } & Record<string, unknown>;

/** The input of `validate`, `plan` and `apply`. One with a mistake is held to `Variables`, so that the compiler points at it. */
export type CheckedSource<Source, Own extends Modules = None> =
  Wrong<Source, Variables<Own> | string | readonly string[]> extends true
    ? Variables<Own> | Iterable<string>
    : Source | ConfigSource;
