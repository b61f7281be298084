import { stripVTControlCharacters } from 'node:util';
import { type Client, type Item, PAGE_SIZE } from '../http/index.ts';

/** Where a reader has got to in one job's output, so that a later wait goes on from there. */
export interface Position {
  /** The last event that was given. */
  counter: number;
  /** The last line that was given for each node of a workflow. */
  nodes: Map<number, string>;
}

/** The server cuts an event at 1,024 characters, and for syncs it ignores `no_truncate`. */
const CUT = '…';
const ESCAPES: Record<string, string> = { t: '\t', r: '\r', n: '\n', b: '\b', f: '\f', v: '\v', '\\': '\\' };

export function hasEvents(job: Item): boolean {
  return job.type !== 'workflow_job' && job.type !== 'workflow_approval';
}

export function eventsPath(job: Item): string {
  return `${job.type}s/${job.id}/${job.type === 'job' ? 'job_events' : 'events'}`;
}

/** An event's output without colours, and with plain line ends. */
export function plainText(stdout: unknown): string {
  return stripVTControlCharacters(String(stdout ?? '')).replace(/\r+\n?/g, '\n');
}

/** Takes the rest of a cut event from the sync's whole output, in which the database has escaped some characters. */
async function uncut(client: Client, job: Item, event: Item, kept: string): Promise<string | undefined> {
  const path = `${job.type}s/${job.id}/stdout`;
  const { body } = await client.request<{ content: string }>('GET', path, { query: { format: 'json' } });
  const whole = plainText(body.content.replace(/\\([trnbfv\\])/g, (_, letter: string) => ESCAPES[letter] ?? ''));
  const start = whole.indexOf(kept);
  const lines = Math.max(Number(event.end_line) - Number(event.start_line), kept.split('\n').length);
  return start < 0 ? undefined : whole.slice(start).split('\n', lines).join('\n');
}

export async function textOfEvent(client: Client, job: Item, event: Item): Promise<string> {
  const text = plainText(event.stdout);
  const cut = String(job.type).endsWith('_update') && text.endsWith(CUT);
  return (cut && (await uncut(client, job, event, text.slice(0, -1)))) || text;
}

/**
 * The output that has been saved since `position`, an event at a time.
 * Several workers save events, so a gap in their numbers ends the reading unless no more will come.
 */
export async function* newEvents(
  client: Client,
  job: Item,
  position: Position,
  { final, overdue }: { final: boolean; overdue: () => boolean },
): AsyncGenerator<string> {
  for (;;) {
    const query = { counter__gt: position.counter, order_by: 'counter', page_size: PAGE_SIZE, no_truncate: 1 };
    const { results, next } = await client.page(eventsPath(job), query);
    for (const event of results) {
      const text = await textOfEvent(client, job, event);
      const counter = Number(event.counter);
      if (counter <= position.counter) continue;
      if (counter > position.counter + 1 && !final) return;
      position.counter = counter;
      if (event.stdout) yield `${text}\n`;
    }
    // A running job may write faster than it is read.
    if (!next || (overdue() && !job.finished)) return;
  }
}
