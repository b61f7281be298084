// While Ascender's DISABLE_ALL_SCHEDULES is on, every schedule reads as disabled, whatever is stored. A dump would then
// disable them all for good, and a task that disables one would find nothing to do.
import { dig } from '../base/paths.ts';
import { readAll } from './paging.ts';
import type { Item, Method, RequestOptions, Send } from './types.ts';

function disabledSchedulesIn(body: unknown): Item[] {
  const rows = [dig(body, 'results') ?? body].flat();
  return rows.filter((row) => dig(row, 'type') === 'schedule' && dig(row, 'enabled') === false) as Item[];
}

/** An enabled schedule has a next run unless its rule has ended, so other servers are seldom asked. */
function mayBeEnabled({ next_run, dtstart, dtend }: Item): boolean {
  return Boolean(next_run || dtend || dtstart === null);
}

/** Gives each schedule in a reply the `enabled` that is stored. A filter on that field still tells the truth. */
export function withStoredSchedules(send: Send, warn?: (message: string) => void): Send {
  let warned = false;
  return async <T>(method: Method, path: string, options?: RequestOptions<T>) => {
    const reply = await send(method, path, options);
    const rows = disabledSchedulesIn(reply.body);
    if (!rows.some(mayBeEnabled)) return reply;
    const enabled = await readAll(send, 'schedules', { enabled: true, id__in: rows.map(({ id }) => id).join() });
    for (const row of rows) row.enabled = enabled.some(({ id }) => id === row.id);
    if (enabled.length && !warned) {
      warned = true;
      warn?.('This server runs no schedules while DISABLE_ALL_SCHEDULES is on. They are shown as they are stored.');
    }
    return reply;
  };
}
