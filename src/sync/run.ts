import { formatProblem, InterruptedError, TowerError } from '../base/errors.ts';
import { decodedOf, type Outcome, type Runner, type RunTaskOptions } from '../core/index.ts';
import { ApiError, ConnectionError } from '../http/index.ts';
import type { Config } from './config.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import type { Skip, UncheckedItem, Undeclared } from './findings.ts';

/** What each entry would do, or has done. */
export interface Run {
  outcomes: Outcome<ConfigEntry>[];
  warnings: string[];
  unchecked: UncheckedItem[];
  undeclared: Undeclared[];
  skipped: Skip[];
}

export interface RunOptions {
  /** The environment and observer of every task. */
  task?: Pick<RunTaskOptions, 'env' | 'observer' | 'signal'> | undefined;
  onProgress?: ((done: number, total: number, outcome: Outcome<ConfigEntry>) => void) | undefined;
}

/** How an entry's task runs, in a plan and in its apply alike. */
export function taskOptionsOf({ organization, undo }: Config, entry?: ConfigEntry): RunTaskOptions {
  const undoing = undo && ({ unsetSecrets: 'omit', keepsExtensions: !undo.all_fields } as const);
  return { sparing: true, home: organization, rotates: entry?.rotates, ...undoing };
}

/** True for a failure that is not about one entry: a server that is gone, a refused login, a bug. */
export function isFatal(error: Error): boolean {
  const refused = error instanceof ApiError && error.status === 401;
  return (
    refused || error instanceof ConnectionError || error instanceof InterruptedError || !(error instanceof TowerError)
  );
}

export function expectAll(runner: Runner, entries: readonly ConfigEntry[]): void {
  for (const entry of entries) runner.expect(entry.module, decodedOf(entry).args);
}

export function warningsOf(outcomes: Run['outcomes']): string[] {
  return outcomes.flatMap(({ entry, warnings }) =>
    warnings.map((message) => formatProblem(problemAt(entry, { message }))),
  );
}
