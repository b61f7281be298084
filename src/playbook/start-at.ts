import { InputError, TowerError } from '../base/errors.ts';
import { globPattern } from './inventory/patterns.ts';
import { type Step, type TaskStep, taskName } from './model.ts';
import type { PlayRun } from './run/play.ts';
import { isSelected } from './tags.ts';

type IsStart = (step: TaskStep) => boolean;

/** The steps from the starting task on, or undefined if it is not among them. A `rescue` is no place to start. */
function stepsFrom(steps: readonly Step[], isStart: IsStart): Step[] | undefined {
  for (const [index, step] of steps.entries()) {
    const rest = (first: Step): Step[] => [first, ...steps.slice(index + 1)];
    if (step.kind === 'task') {
      if (isStart(step)) return rest(step);
      continue;
    }
    const block = stepsFrom(step.block, isStart);
    if (block) return rest({ ...step, block });
    const always = stepsFrom(step.always, isStart);
    if (always) return rest({ ...step, block: [], always });
  }
  return undefined;
}

/** A pattern that needs what only the run will know may yet match a host. */
function mayHaveHosts(play: PlayRun): Promise<boolean> {
  return play.hosts().then(
    (hosts) => hosts.length > 0,
    (error: unknown) => error instanceof TowerError || Promise.reject(error),
  );
}

/** Drops all that comes before the first task whose name, with or without its role, is or matches `wanted`. */
export async function startAt(plays: readonly PlayRun[], wanted: string): Promise<PlayRun[]> {
  const pattern = globPattern(wanted);
  for (const [position, play] of plays.entries()) {
    if (!(await mayHaveHosts(play))) continue;
    const isStart: IsStart = (step) =>
      (step.call?.action.choosesByTags || isSelected(step.scope, play.run.options)) &&
      [taskName(step), String(step.entry.name ?? '')].some((name) => name === wanted || pattern.test(name));
    const { sections } = play.scope.play;
    for (const [index, section] of sections.entries()) {
      const rest = stepsFrom(section, isStart);
      if (!rest) continue;
      sections.splice(0, index + 1, rest);
      return plays.slice(position);
    }
  }
  throw new InputError(
    `--start-at-task "${wanted}" matches no task that would run. It cannot see into an include or a rescue.`,
  );
}
