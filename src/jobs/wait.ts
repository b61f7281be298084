import { NotFoundError, TaskError } from '../base/errors.ts';
import { hide } from '../base/hide.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { rounds, type Waiter, type WaitOptions } from '../base/polling.ts';
import type { Secrets } from '../base/secrets.ts';
import { printable } from '../base/terminal.ts';
import type { Fields } from '../base/values.ts';
import type { Client } from '../http/index.ts';
import { eventsPath, hasEvents, newEvents, type Position } from './events.ts';
import { describeFailure } from './failure.ts';
import { changedNodes } from './nodes.ts';

/** What waiting for a job needs of the task. */
export interface JobContext {
  client: Client;
  secrets: Secrets;
  waiter: Waiter;
  /** If this is given, a wait follows its job and passes the output here. */
  output?: ((text: string) => void) | undefined;
  warn(message: string): void;
}

export interface JobWaitOptions extends WaitOptions {
  /** False returns as soon as the job has succeeded, before the server has saved all its events. */
  events?: boolean | undefined;
}

/** Seconds without a new event after which the rest of an ended job's events count as lost. */
const PATIENCE = 10;

/** How far each job's output has been passed to each function, so that waiting twice does not print it twice. */
const positions = new WeakMap<object, Map<string, Position>>();

function positionOf({ client, output }: JobContext, id: number): Position | undefined {
  if (!output) return undefined;
  const known = positions.get(output) ?? new Map<string, Position>();
  const key = `${client.host} ${id}`;
  const position = known.get(key) ?? { counter: 0, nodes: new Map() };
  positions.set(output, known.set(key, position));
  return position;
}

function typeAt(endpoint: string): string {
  return endpoint.replace(/^unified_|s$/g, '');
}

export function endpointOfJob({ type }: Fields): string {
  return `${type}s`;
}

export function summaryOfJob({ id, type, status, elapsed, started, finished }: Item): Fields {
  return { id, type, status, elapsed, started, finished };
}

/** The fields of a job of this endpoint that has not started. A check run's launches give such a job. */
export function unstartedJob(endpoint: string): Fields {
  return { type: typeAt(endpoint), status: 'pending', elapsed: 0, started: null, finished: null };
}

/** All kinds of job share one series of ids, so `unified_jobs` finds any of them. */
export async function findJob(client: Client, endpoint: string, id: number): Promise<Item> {
  const [job] = (await client.page(endpoint, { id })).results;
  if (!job) throw new NotFoundError(`There is no ${wordsOf(typeAt(endpoint))} with id ${id}.`);
  return job;
}

/** Gives a test for whether an ended job's events have stopped coming. A server that lost some never says it is done. */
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

/** Polls a job until it ends or the time runs out, and returns it as last seen. Given a position, it yields the output. */
async function* watch(
  { client, secrets, waiter, warn }: JobContext,
  endpoint: string,
  id: number,
  options: JobWaitOptions,
  position: Position | undefined,
): AsyncGenerator<string, Item> {
  const what = `${wordsOf(typeAt(endpoint))} ${id}`;
  const stalled = stallTest(client);
  let job: Item = { id };
  for await (const overdue of rounds(waiter, what, options)) {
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
    if (final && lacking)
      warn(`The server has not saved all the output of the ${what}. Some lines may be missing here.`);
    if (final) break;
  }
  return job;
}

/** The output of a job of any kind, from its start to its end, however it ends. */
export async function* jobOutput(context: JobContext, job: Item): AsyncGenerator<string, void> {
  yield* watch(context, endpointOfJob(job), job.id, {}, { counter: 0, nodes: new Map() });
}

/**
 * Waits for a job of any kind to succeed, and gives it as it ended.
 * If the task is `about` something else, such as a project, a failure reports that object's id and type.
 */
export async function waitForJob(
  context: JobContext,
  endpoint: string,
  id: number,
  options: JobWaitOptions = {},
  about: Fields = {},
): Promise<Item> {
  const watching = watch(context, endpoint, id, options, positionOf(context, id));
  let step = await watching.next();
  for (; !step.done; step = await watching.next()) {
    context.waiter.progress?.(undefined);
    context.output?.(step.value);
  }
  const job = step.value;
  if (job.status === 'successful') return job;
  const outcome = job.finished
    ? await describeFailure(context.client, context.secrets, job)
    : `is still ${job.status}: the wait timed out. It has not been cancelled.`;
  const job_data = hide(job);
  const result = { ...summaryOfJob(job), id: about.id ?? id, type: about.type ?? job.type, job_data };
  throw new TaskError(`The ${wordsOf(job.type)} ${id} ("${job.name}") ${outcome}`, result);
}
