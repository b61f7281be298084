import type { Fields } from '../base/values.ts';
import type { Args, Params } from '../params/index.ts';
import type { Context } from './context.ts';

export interface Invocation<P extends Params = Params> {
  flags: Args<P>;
  /** The arguments that are not flags. */
  words: string[];
  /** The values of `options`, as they were typed. */
  typed: Fields;
}

export interface Command<P extends Params = Params> {
  /** The words that it takes, such as `ENDPOINT [NAME]` or `PATH...`. Their number is checked. */
  words?: string;
  /** Keys are snake_case, and are typed with `-` or `_`. A one-letter alias is a short flag. A list repeats. */
  flags: P;
  /** A module's options: flags that the core decodes. They win a name that one of `flags` has too. */
  options?: Params;
  /** For the help: a paragraph below the summary, which says what the words mean. */
  details?: string;
  /** For the help: the arguments after the command's name, and what they do. */
  examples?: readonly (readonly [args: string, title: string])[];
  /** Gives the exit code. What it throws is reported, as JSON under `--json`. */
  run(context: Context, invocation: Invocation<P>): Promise<number>;
}

/** A command as the list of commands knows it, before its code is loaded. */
export interface Entry {
  summary: string;
  load(): Promise<{ command: Command }>;
}

export function defineCommand<P extends Params>(command: Command<P>): Command<P> {
  return command;
}
