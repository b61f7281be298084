import { TaskError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOf, wordsOf } from './endpoints.ts';
import type { Task } from './task.ts';
import { poll, type WaitOptions } from './wait.ts';

function summaryOf({ id, status, elapsed, started, finished }: Item): Fields {
  return { id, status, elapsed, started, finished };
}

/** Waits for a job of any kind to succeed, and gives it as it ended. One that is only planned is given back. */
export async function waitForJob(task: Task, endpoint: string, id: number, options: WaitOptions = {}): Promise<Item> {
  let job: Item = { id };
  if (isPending(id)) return job;
  const what = `${wordsOf(endpointOf(endpoint).type)} ${id}`;
  const look = async (): Promise<Item | undefined> => {
    job = (await task.connection.client.request<Item>('GET', `${endpoint}/${id}`)).body;
    return job.finished ? job : undefined;
  };
  const ended = await poll(task, what, look, options);
  if (ended?.status === 'successful') return ended;
  const outcome = ended
    ? `ended with status ${job.status}`
    : `timed out: it is still ${job.status} after ${options.timeout} s`;
  throw new TaskError(`The ${what} ("${job.name}") ${outcome}.`, summaryOf(job));
}
