import {
  ApiError,
  endpointOfJob,
  type Item,
  isMap,
  type Param,
  p,
  summaryOfJob,
  TaskError,
  type TowerModule,
  type WaitOptions,
  wordsOf,
} from '../../src/kit.ts';
import { interval } from './options.ts';

/** The id of a job, for which a launch's result may stand. */
export function jobId(help: string): Param<number | object, number> & { required: true } {
  const id = p.integer({ required: true, help });
  return { ...id, decode: (value, place) => id.decode(isMap(value) ? (value.id ?? value) : value, place) };
}

const TIMEOUT = {
  field: false,
  help: 'Seconds to wait before failing; 0 for no limit. The job is not cancelled.',
} as const;

export const waitOptions = { interval, timeout: p.integer(TIMEOUT) };

/** For the modules that poll more often and have a timeout of their own. */
export function briskWait(timeout: number): Record<'interval' | 'timeout', Param<number, number>> {
  return { interval: { ...interval, default: 1 }, timeout: p.integer({ ...TIMEOUT, default: timeout }) };
}

export const fail_if_not_running = p.boolean({ default: false, help: 'Fail if it has already ended.' });

export const JOB_RETURNS = {
  id: 'Id of the job.',
  type: 'Its kind, such as job or workflow_job.',
  status: 'Its status when last seen.',
  elapsed: 'Seconds for which it ran.',
  started: 'When it started, or null.',
  finished: 'When it ended, or null.',
  job_data: 'When the wait fails: the whole job.',
};

export const CANCEL_RETURNS = { id: JOB_RETURNS.id, status: JOB_RETURNS.status };

/** Makes the job what the task is about, so that even an interrupted task reports it. */
export function about(module: TowerModule, job: Item): Item {
  module.offer({ SELF: job });
  module.set_result(summaryOfJob(job));
  return job;
}

/** Gives the job as it ended, and fails the task unless it succeeded in time. */
export async function awaitJob(module: TowerModule, job: Item, { interval, timeout }: WaitOptions): Promise<Item> {
  about(module, job);
  return about(module, await module.wait_for_job(endpointOfJob(job), job.id, { interval, timeout }));
}

/** Asks the server to cancel the job. `on_sent` runs if the server has begun to do so. */
export async function cancel(
  module: TowerModule,
  job: Item,
  mustBeRunning: boolean,
  on_sent?: () => Promise<void>,
): Promise<void> {
  about(module, job);
  const change = { type: 'cancel', name: `${wordsOf(job.type)} ${job.id}` };
  const reply = job.finished
    ? undefined
    : await module
        .post_endpoint(`${endpointOfJob(job)}/${job.id}/cancel`, {}, { change, repeatable: true, on_sent })
        // It may have ended since it was read.
        .catch((error: unknown) =>
          error instanceof ApiError && error.status === 405 ? undefined : Promise.reject(error),
        );
  if (!reply && mustBeRunning) throw new TaskError(`The ${change.name} ("${job.name}") is not running.`);
}
