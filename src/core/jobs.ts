import { InputError, NotFoundError, TaskError } from '../base/errors.ts';
import { printable } from '../base/terminal.ts';
import { type Fields, isMap } from '../base/values.ts';
import type { Client, Item } from '../http/index.ts';
import { toInteger } from '../params/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOf, endpointOfType, wordsOf } from './endpoints.ts';
import { eventsPath, hasEvents, newEvents, type Position } from './job-events.ts';
import { describeFailure } from './job-failure.ts';
import { changedNodes } from './job-nodes.ts';
import type { Task } from './task.ts';
import { rounds, type WaitOptions } from './wait.ts';

export interface JobWaitOptions extends WaitOptions {
  /** False returns as soon as the job has succeeded, before the server has saved all its events. */
  events?: boolean | undefined;
}

/** Seconds without a new event after which the rest of an ended job's events count as lost. */
const PATIENCE = 10;

/** By the function that output is passed to, so that waiting for a job twice does not print it twice. */
const positions = new WeakMap<object, Map<string, Position>>();

function positionOf(task: Task, id: number): Position | undefined {
  const sink = task.options.observer?.output;
  if (!sink) return undefined;
  const known = positions.get(sink) ?? new Map<string, Position>();
  const key = `${task.connection.client.host} ${id}`;
  const position = known.get(key) ?? { counter: 0, nodes: new Map() };
  positions.set(sink, known.set(key, position));
  return position;
}

export function isFollowing(task: Task): boolean {
  return task.options.observer?.output !== undefined;
}

export function endpointOfJob({ type }: Fields): string {
  return `${type}s`;
}

export function summaryOfJob({ id, type, status, elapsed, started, finished }: Item): Fields {
  return { id, type, status, elapsed, started, finished };
}

function plannedJob(task: Task, endpoint: string, id: number): Item | undefined {
  const unstarted = { status: 'pending', elapsed: 0, started: null, finished: null };
  return task.check && isPending(id) ? { id, type: endpointOf(endpoint).type, ...unstarted } : undefined;
}

/** All kinds of job share one series of ids, so `unified_jobs` finds any of them. */
export async function findJob(task: Task, endpoint: string, id: number): Promise<Item> {
  const kind = endpoint.replace('unified_', '');
  const job = plannedJob(task, kind, id) ?? (await task.connection.client.page(endpoint, { id })).results[0];
  if (!job) throw new NotFoundError(`There is no ${wordsOf(endpointOf(kind).type)} with id ${id}.`);
  return job;
}

/** A test for an ended job whose events have stopped coming. A server that lost some never says that it is done. */
function stallTest(client: Client): (job: Item) => Promise<boolean> {
  let last: { count: number; at: number } | undefined;
  return async (job) => {
    if (last && performance.now() - last.at < PATIENCE * 1000) return false;
    const { count } = await client.page(eventsPath(job), { page_size: 1 });
    const stalled = count === last?.count;
    last = { count, at: performance.now() };
    return stalled;
  };
}

/** Polls a job until it is over or the time is. Yields its output if given a position, and returns it as last seen. */
async function* watch(
  task: Task,
  endpoint: string,
  id: number,
  options: JobWaitOptions,
  position: Position | undefined,
): AsyncGenerator<string, Item> {
  const { client, secrets } = task.connection;
  const what = `${wordsOf(endpointOf(endpoint).type)} ${id}`;
  const stalled = stallTest(client);
  let job: Item = { id };
  for await (const overdue of rounds(task, what, options)) {
    job = (await client.request<Item>('GET', `${endpoint}/${id}`)).body;
    const needed = hasEvents(job) && (position || options.events !== false || job.status !== 'successful');
    const lacking = needed && job.event_processing_finished === false;
    const final = Boolean(job.finished) && (!lacking || overdue() || (await stalled(job)));
    if (position) {
      const texts =
        job.type === 'workflow_job'
          ? changedNodes(client, job, position)
          : hasEvents(job) && newEvents(client, job, position, { final, overdue });
      for await (const text of texts || []) yield printable(secrets.redact(text));
    }
    if (final && lacking) task.warnings.push(`The server has not saved all the output of the ${what}.`);
    if (final) break;
  }
  return job;
}

/** The output of a job of any kind, from its start to its end, however it ends. */
export async function* jobOutput(task: Task, given: Fields | number): AsyncGenerator<string, void> {
  const { id, type } = isMap(given) ? given : { id: given, type: undefined };
  // A project's id may well be some job's too.
  if (endpointOfType(type))
    throw new InputError(`A ${wordsOf(type)} has no output. Give a launch's result or a job's id.`);
  if (isPending(id) && isMap(given)) return;
  const job = await findJob(task, 'unified_jobs', toInteger(id));
  if (!isPending(job.id)) yield* watch(task, endpointOfJob(job), job.id, {}, { counter: 0, nodes: new Map() });
}

/** Waits for a job of any kind to succeed, and gives it as it ended. One that is only planned is given back. */
export async function waitForJob(
  task: Task,
  endpoint: string,
  id: number,
  options: JobWaitOptions = {},
): Promise<Item> {
  const planned = plannedJob(task, endpoint, id);
  if (planned) return planned;
  const { observer } = task.options;
  const watching = watch(task, endpoint, id, options, positionOf(task, id));
  let step = await watching.next();
  for (; !step.done; step = await watching.next()) {
    observer?.progress?.(undefined);
    observer?.output?.(step.value);
  }
  const job = step.value;
  if (job.status === 'successful') return job;
  const outcome = job.finished
    ? await describeFailure(task.connection, job)
    : `is still ${job.status}: the wait timed out. It has not been cancelled.`;
  // A task that is about something else, such as a project, keeps that id.
  const { id: own = id, type = job.type } = task.result;
  const result = { ...summaryOfJob(job), id: own, type, job_data: job };
  throw new TaskError(`The ${wordsOf(job.type)} ${id} ("${job.name}") ${outcome}`, result);
}
