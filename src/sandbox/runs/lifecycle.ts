import type { Fields } from '../../base/values.ts';
import type { Row, Store } from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';

/** How long a job is pending, and how long it then runs. */
export const STEP_MS = 10;

export const isActive = (job: Fields): boolean => job.status === 'pending' || job.status === 'running';

function siblings(store: Store, { unified_job_template }: Row, status: string): Row[] {
  return unified_job_template ? store.where('unified_jobs', { unified_job_template, status }) : [];
}

function setStatus(store: Store, job: Row, changes: Fields): void {
  store.update(job, { ...changes, modified: store.clock.stamp() });
  const template = store.follow(job, 'unified_job_template');
  if (!template) return;
  const [current] = [...siblings(store, job, 'running'), ...siblings(store, job, 'pending')];
  store.update(template, { status: (current ?? job).status, current_job: current?.id ?? null });
  if (!isActive(job))
    store.update(template, { last_job: job.id, last_job_run: job.finished, last_job_failed: job.failed });
}

/** A job waits for the one before it from the same template. An approval, which has no `run`, waits for a person. */
function start(store: Store, job: Row): void {
  const { run } = store.model(job.table);
  if (!run || job.status !== 'pending' || !store.exists(job)) return;
  if (!job.allow_simultaneous && siblings(store, job, 'running').length) return;
  setStatus(store, job, { status: 'running', started: store.clock.stamp() });
  limitTime(store, job);
  run(store, job);
}

function limitTime(store: Store, job: Row): void {
  if (!(Number(job.timeout) > 0)) return;
  store.clock.after(Number(job.timeout) * 1000, () => {
    if (isActive(job)) store.update(job, { timed_out: true });
    finish(store, job, 'failed', `Stopped at its timeout of ${job.timeout} seconds.`);
  });
}

export function queue(store: Store, table: string, values: Fields): Row {
  const job = insert(store, table, values);
  setStatus(store, job, { status: 'pending' });
  if (store.model(table).run) store.clock.after(STEP_MS, () => start(store, job));
  else limitTime(store, job);
  return job;
}

export function finish(store: Store, job: Row, status: string, job_explanation = ''): void {
  if (!isActive(job) || !store.exists(job)) return;
  const finished = store.clock.stamp();
  const elapsed = job.started ? (Date.parse(finished) - Date.parse(String(job.started))) / 1000 : 0;
  const canceled_on = status === 'canceled' ? finished : null;
  setStatus(store, job, { status, failed: status !== 'successful', finished, elapsed, canceled_on, job_explanation });
  for (const waiting of siblings(store, job, 'pending')) start(store, waiting);
  const workflow = store.get('workflow_jobs', job.source_workflow_job);
  if (workflow?.status === 'running') store.model(workflow.table).run?.(store, workflow);
}

export function cancel(store: Store, job: Row): void {
  finish(store, job, 'canceled');
  for (const child of store.where('unified_jobs', { source_workflow_job: job.id })) cancel(store, child);
}
