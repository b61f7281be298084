import { setTimeout as sleep } from 'node:timers/promises';
import { TowerError } from '../base/errors.ts';
import { hasStatus, isGone } from './errors.ts';
import { type Fault, PERSISTENT } from './faults.ts';
import { isRead, type Method, type Reply, type RequestOptions } from './types.ts';

const MAX_RETRY_AFTER = 120_000;
const CHECK = 'Check the server before you try again.';
const NOT_REPEATED = ` It may have been carried out, so it was not repeated. ${CHECK}`;
const NOT_SEEN =
  ' The server does not show the change, but the request may still arrive, so it was not repeated.' +
  ' Wait two minutes, check whether the change was made, and run again.';

/** How the server refuses a write that has been made already, for example a second create or a second deletion. */
export const REFUSALS = [400, 403, 404, 409, 500];

export interface Pacing {
  delay: number;
  signal?: AbortSignal | undefined;
  /** A bound on attempts below that of the fault. */
  tries?: number | undefined;
}

function adding(error: TowerError, note: string): TowerError {
  error.message += note;
  return error;
}

/** Jitter keeps requests that failed together from returning together. An interrupt only ends the pause early. */
function pause({ delay, signal }: Pacing, count: number, atLeast = 0): Promise<void> {
  const length = Math.max(atLeast, delay * 2 ** (count - 1) * (0.5 + Math.random() / 2));
  return sleep(length, undefined, { signal }).catch(() => {});
}

/** Repeats `attempt` while that is safe and may help. A write whose outcome is unknown is looked for first. */
export async function withRetries<T>(
  method: Method,
  { repeatable, once, recover, onStray }: RequestOptions<T>,
  pacing: Pacing,
  attempt: () => Promise<Reply<T> | Fault>,
): Promise<Reply<T>> {
  /** The attempts that may have reached the server, or may yet, and whose effect has not been seen. */
  let strays = 0;
  const look = async (error: TowerError): Promise<Reply<T> | undefined> => {
    const found = await recover?.().catch((failure: unknown) => unresolved(failure, error));
    if (found) strays--;
    return found;
  };
  const watch = async (error: TowerError): Promise<Reply<T>> => {
    for (let count = 1; recover && count < PERSISTENT; count++) {
      await pause(pacing, count);
      const found = await look(error);
      if (found) return found;
    }
    throw adding(error, recover ? NOT_SEEN : NOT_REPEATED);
  };

  try {
    for (let count = 1; ; count++) {
      const outcome = await attempt();
      if (!('error' in outcome)) return outcome;
      const { error, retryAfter = 0 } = outcome;
      const doubtful = outcome.uncertain && !isRead(method);
      if (doubtful) strays++;
      if (doubtful && (once || (method === 'POST' && !repeatable && !recover))) return await watch(error);
      if (retryAfter > MAX_RETRY_AFTER)
        throw adding(error, ` The server asks to wait ${Math.ceil(retryAfter / 1000)} s.`);

      const last = count >= Math.min(pacing.tries ?? Infinity, outcome.tries);
      if (!last) await pause(pacing, count, retryAfter);
      // The server may refuse a repeat just because an earlier attempt has arrived in the meantime.
      const overtaken = strays > 0 && hasStatus(error, ...REFUSALS);
      if (overtaken && method === 'DELETE' && !recover && isGone(error)) return { status: 204, body: null as T };
      const found = doubtful || overtaken ? await look(error) : undefined;
      if (found) return found;
      if (!last) continue;
      const tried = outcome.tries === 1 ? '' : ` Tried ${count} times.`;
      throw adding(error, strays ? `${tried} It may have been carried out, or may yet be. ${CHECK}` : tried);
    }
  } finally {
    if (strays) onStray?.();
  }
}

/** The look-up failed too, so the write's outcome stays unknown. */
function unresolved(failure: unknown, original: TowerError): never {
  throw failure instanceof TowerError ? adding(failure, ` Before that, ${original.message}${NOT_REPEATED}`) : failure;
}
