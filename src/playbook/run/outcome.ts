import { formatProblem, InputError, type Location, messageOf, TaskError, TowerError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { TemplateError } from '../../template/index.ts';
import type { Action } from '../actions/action.ts';
import { locateOption } from '../load/check.ts';
import type { TaskStep } from '../model.ts';
import type { Shown, Status } from '../options.ts';

/** How a task, or one item of its loop, ended. */
export interface Outcome {
  /** What `register` gets. */
  result: Fields;
  error?: TowerError | undefined;
  /** Of the failure, where that is more exact than the task's. */
  location?: Location | undefined;
  /** What ran, if anything did. */
  action?: Action;
  shown?: Shown;
}

export function statusOf({ failed, skipped, changed }: Fields): Status {
  return failed ? 'failed' : skipped ? 'skipped' : changed ? 'changed' : 'ok';
}

export function skippedBy(when: unknown): Outcome {
  return {
    result: { changed: false, skipped: true, skip_reason: 'Conditional result was False', false_condition: when },
  };
}

function explain(
  error: TowerError,
  { call, actionName, location: own }: TaskStep,
): { msg: string; location?: Location | undefined } {
  if (error instanceof TemplateError) return { msg: error.reason, location: error.location };
  if (!(error instanceof InputError)) return { msg: error.message };
  const { problems } = error;
  const [first] = problems;
  const location = first?.location ?? (call && first && locateOption(call, first));
  const lines = problems.map((problem) =>
    formatProblem(problems.length > 1 || location?.file !== own.file ? problem : { ...problem, location: undefined }),
  );
  // Playbooks look for these words of Ansible's.
  const unsupported = problems.some(({ message }) => message.startsWith('unknown option'))
    ? `Unsupported parameters for ${actionName}: `
    : '';
  return { msg: unsupported + lines.join('\n'), location };
}

/** An error as a failed result. One that is neither ours nor the system's is a bug, and is not caught. */
export function failure(thrown: unknown, step: TaskStep): Outcome {
  if (!(thrown instanceof TowerError) && !(thrown as NodeJS.ErrnoException | undefined)?.code) throw thrown;
  const error = thrown instanceof TowerError ? thrown : new TaskError(messageOf(thrown));
  const { msg, location } = explain(error, step);
  return { result: { changed: false, ...error.result, failed: true, msg }, error, location };
}
