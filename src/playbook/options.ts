import type { Location, TowerError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import type { Vault } from '../base/vault.ts';
import type { Module, Observer, Runner } from '../core/index.ts';
import type { Skip } from '../sync/index.ts';
import type { Host } from '../template/index.ts';

export type Status = 'ok' | 'changed' | 'skipped' | 'failed';

/** What a task is run in order to print: its result, or a message that is none of a result's usual keys. */
export type Shown = 'result' | 'message' | undefined;

/** How a task, or one item of its loop, ended on a host. Under `no_log` it tells nothing else. */
export interface ResultEvent {
  type: 'result';
  host: string;
  status: Status;
  result: Fields;
  /** `item` for one pass of a loop and `loop` for their sum. */
  part: 'task' | 'item' | 'loop';
  label?: unknown;
  shown: Shown;
  diff: boolean;
  ignored: boolean;
  /** Where a failure comes from. */
  location: Location;
}

/** What happens in a run. Nothing in it is redacted yet. */
export type Event =
  | { type: 'play'; name: string }
  | { type: 'task'; name: string; handler: boolean; location: Location }
  | ResultEvent
  | { type: 'included'; what: string; hosts: string[]; label: unknown }
  | { type: 'note'; message: string }
  | { type: 'warning'; message: string };

interface Offline extends Pick<Host, 'mayDefine'> {
  /** True if a task mentions this variable, which is then no misspelt list, whatever it looks like. */
  isUsed?(name: string): boolean;
}

export interface PlaybookOptions {
  /** Forked with `batch`. Its options give the environment, working directory, resolvers and signal. */
  runner: Runner;
  modules: Readonly<Record<string, Module>>;
  vault: Vault;
  report(event: Event): void;
  /** Gives undefined where there is nobody to ask. */
  prompt?: ((question: string, hidden: boolean) => Promise<string | undefined>) | undefined;
  observer?: Observer | undefined;
  extraVars?: Fields | undefined;
  /** Files, folders or lists of hosts with a comma. */
  inventory?: readonly string[] | undefined;
  limit?: string | undefined;
  connection?: string | undefined;
  tags?: readonly string[] | undefined;
  skipTags?: readonly string[] | undefined;
  /** The name of the first task to run, or a pattern such as `Create *`. */
  startAtTask?: string | undefined;
  check?: boolean | undefined;
  diff?: boolean | undefined;
  forceHandlers?: boolean | undefined;
  verbosity?: number | undefined;
  /** Also validate the lists that the configuration roles would be given. The playbook is then not for running. */
  syntaxCheck?: boolean | undefined;
  /** Set while lists are validated. Lookups then have no effects, and what a real run would know is unknown. */
  offline?: Offline | undefined;
}

export type Counts = Record<'ok' | 'changed' | 'unreachable' | 'failed' | 'skipped' | 'rescued' | 'ignored', number>;

export interface Summary {
  /** By host. */
  stats: Record<string, Counts>;
  /** What `outputs` mappings gave. */
  outputs: Fields;
  /** What `set_stats` gathered, by host, or under `_run`. */
  customStats: Record<string, Fields>;
  /** The lists that the configuration roles were given and did not apply. */
  skips: Skip[];
  /** What stopped the run, or the first host that failed. Absent on success. */
  error?: TowerError | undefined;
  /** The error ended the run from outside any task, or is an interrupt. */
  stopped?: boolean;
}
