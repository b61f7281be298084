import { hide } from '../base/hide.ts';
import { dig } from '../base/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import { ApiError, type Client, type Item } from '../http/index.ts';
import { eventsPath, hasEvents, plainText } from './events.ts';
import { describeNode, nodesOf } from './nodes.ts';

const MAX_REASON = 400;

/** What Ansible said about the last task that failed on a host. */
async function failedTask(client: Client, job: Item): Promise<string | undefined> {
  if (job.type === 'inventory_update' || job.type === 'system_job') return undefined;
  const query = { failed: true, event__startswith: 'runner_on', order_by: '-counter', page_size: 1 };
  const [event] = (await client.page(eventsPath(job), query)).results;
  if (!event) return undefined;
  const outcome = dig(event, 'event_data', 'res');
  const item = [dig(outcome, 'results') ?? []].flat().find((result) => dig(result, 'failed'));
  const said = dig(item ?? outcome, 'msg') ?? plainText(event.stdout);
  const where = [event.task && `"${event.task}"`, event.host_name].filter(Boolean).join(' on ');
  return [where, typeof said === 'string' ? said : JSON.stringify(said)].filter(Boolean).join(': ');
}

/** Failures outside a task, such as a syntax error, are only in the text. */
async function lastComplaint(client: Client, job: Item): Promise<string | undefined> {
  const { results } = await client.page(eventsPath(job), { order_by: '-counter', page_size: 50 });
  const lines = results.flatMap((event) => plainText(event.stdout).split('\n').reverse()).filter((line) => line.trim());
  return lines.find((line) => /\bERROR\b/.test(line)) ?? lines[0];
}

async function reasonOf(client: Client, job: Item): Promise<string | undefined> {
  const explanation = String(job.job_explanation ?? '');
  if (job.type === 'workflow_job' && job.status === 'failed') {
    const failed = (await nodesOf(client, job)).filter((node) => dig(node, 'summary_fields', 'job', 'failed'));
    return failed.map(describeNode).join('; ') || explanation;
  }
  if (explanation || job.status === 'canceled' || !hasEvents(job)) return explanation;
  const traceback = String(job.result_traceback ?? '').trim();
  return (await failedTask(client, job)) ?? (traceback.split('\n').at(-1) || lastComplaint(client, job));
}

/** How a job that did not succeed ended and, where the server knows, why. It completes "The job ...". */
export async function describeFailure(client: Client, secrets: Secrets, job: Item): Promise<string> {
  // Only the explanation says that a job timed out. An explanation with braces is about another job.
  const timedOut = job.timed_out || /^[^{]*\btimeout\b[^{]*$/.test(String(job.job_explanation));
  if (job.type === 'workflow_approval' && job.status === 'failed') return timedOut ? 'timed out.' : 'was denied.';
  const outcome = `${timedOut ? 'timed out and ' : ''}ended with status ${job.status}`;
  const found = await reasonOf(client, job).catch((error: unknown) =>
    error instanceof ApiError ? '' : Promise.reject(error),
  );
  // Secrets are hidden before the text is shortened, or half of one could remain.
  const reason = hide(secrets.redact(found ?? ''))
    .replace(/\s+/g, ' ')
    .trim();
  if (!reason) return `${outcome}.`;
  return `${outcome}: ${reason.length > MAX_REASON ? `${reason.slice(0, MAX_REASON)}...` : reason}`;
}
