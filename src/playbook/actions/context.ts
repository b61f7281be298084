import type { InputError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import type { Observer, Runner } from '../../core/index.ts';
import type { Variables } from '../../template/index.ts';
import type { Inclusion } from '../inclusion.ts';
import type { Event, PlaybookOptions, Summary } from '../options.ts';
import type { Background } from '../run/background.ts';
import type { Host } from '../run/host.ts';
import type { Environment, Origin } from '../search.ts';
import type { Tagged } from '../tags.ts';

/** The part of the run that an action may use. */
interface RunAccess {
  readonly options: PlaybookOptions;
  readonly runner: Runner;
  readonly env: Environment;
  readonly background: Background;
  readonly summary: Summary;
  readonly loader: {
    readVariables(file: string): Fields[];
    passOver(error: InputError): void;
    warn(message: string): void;
  };
  report(event: Event): void;
  /** Gives the user's answer, or undefined if there is no terminal to ask on. */
  ask(question: string, hidden: boolean): Promise<string | undefined>;
}

/** The part of the play that `meta` controls. */
export interface PlayControl {
  /** The hosts that run together now. Without `serial`, these are all the hosts of the play. */
  readonly batch: readonly Host[];
  /** The hosts that run no further tasks of this play. */
  readonly finished: Set<Host>;
  /** Once this is set, no further batch starts. */
  ended: boolean;
  readonly handlers: { flush(hosts: readonly Host[]): Promise<Host[]> };
}

/** What an action may know about the task that calls it. */
interface CallingTask {
  /** The task as written. */
  entry: Fields;
  scope: Origin & Tagged;
  /** `layers` holds the options as written, before their templates are expanded. */
  call: { layers: readonly unknown[] } | undefined;
}

/** What an action is given each time it runs, which is once for each host and each item of a loop. */
export interface ActionContext {
  run: RunAccess;
  play: PlayControl;
  step: CallingTask;
  host: Host;
  variables: Variables;
  /** The variables that the loop sets, such as `item`. */
  loopVars: Fields;
  check: boolean;
  diff: boolean;
  /** The environment variables that the `environment` keyword adds. */
  env: Record<string, string>;
  /** Aborts when the run is interrupted or the task's time is up. */
  signal: AbortSignal | undefined;
  observer: Observer | undefined;
  /**
   * A task with `poll: 0` calls this as soon as the next task may begin.
   * `lasting` says that its work goes on after the run has ended.
   */
  detach?: ((lasting: boolean) => void) | undefined;
  /**
   * Schedules work for after the task. It is done once, for all the hosts that asked with the same `key`,
   * and gives the hosts that failed.
   */
  follow(key: string, work: (hosts: Host[]) => Promise<Host[]>): void;
  /** Loads a file or role, whose tasks run after this one. `apply` holds the keywords that they inherit. */
  include(inclusion: Inclusion, apply: unknown): Promise<void>;
}
