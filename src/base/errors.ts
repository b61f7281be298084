import type { Fields } from './values.ts';

export interface Location {
  file: string;
  line?: number | undefined;
}

/** One mistake in what the user wrote. `path` leads to the option, such as `['workflow_nodes', 0, 'identifier']`. */
export interface Problem {
  message: string;
  path?: readonly (string | number)[] | undefined;
  location?: Location | undefined;
}

/** Every error that towerkit raises on purpose. Its message is complete without a stack trace. */
export class TowerError extends Error {
  override name = 'TowerError';
  /** What the failed task had to report, including the `changes` it made first. */
  result: Fields = {};
  /** The secrets that the failed task needs and could not get, whatever it failed for. */
  declare missing?: readonly Problem[];
}

/** Bad input, with all the mistakes that were found. */
export class InputError extends TowerError {
  override name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: string | readonly Problem[], location?: Location) {
    const all = (typeof problems === 'string' ? [{ message: problems }] : problems).map(
      (problem: Problem): Problem => ({ ...problem, location: problem.location ?? location }),
    );
    super(all.map(formatProblem).join('\n'));
    this.problems = all;
  }
}

/** A write that a check run knows the server to refuse, given what has been planned before it. */
export class Refusal extends InputError {}

/** A task that was well formed and did not succeed: a failed job, a timeout, a refusal. */
export class TaskError extends TowerError {
  override name = 'TaskError';

  constructor(message: string, result: Fields = {}) {
    super(message);
    this.result = result;
  }
}

/** A request for a service, such as `eda`, that the server does not have. */
export class NoServiceError extends TaskError {}

/** A reference that matches no object. */
export class NotFoundError extends TaskError {
  override name = 'NotFoundError';
  override result: Fields = { total_results: 0 };
}

/** A saved plan that is not what applying its files would do now. `result.differences` has the `lines` as data. */
export class StalePlanError extends TowerError {
  override name = 'StalePlanError';

  constructor(lines: readonly string[], differences: Fields) {
    super(['The saved plan is out of date, so nothing was changed. Plan again.', ...lines].join('\n'));
    this.result = { changed: false, stale: true, differences };
  }
}

export class InterruptedError extends TowerError {
  override name = 'InterruptedError';

  constructor() {
    super('Interrupted.');
  }
}

export function formatLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function formatPath(path: readonly (string | number)[]): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}

export function formatProblem({ location, path, message }: Problem): string {
  return [location && formatLocation(location), path && formatPath(path), message].filter(Boolean).join(': ');
}

/** Each distinct problem once, by file and line. */
export function inOrder(problems: readonly Problem[]): Problem[] {
  const distinct = [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
  return distinct.sort(
    ({ location: a }, { location: b }) =>
      (a?.file ?? '').localeCompare(b?.file ?? '') || (a?.line ?? 0) - (b?.line ?? 0),
  );
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}
