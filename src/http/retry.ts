import { setTimeout as sleep } from 'node:timers/promises';
import { TowerError } from '../base/errors.ts';
import { hasStatus } from './errors.ts';
import type { Fault } from './faults.ts';
import type { Method, Reply, RequestOptions } from './types.ts';

const MAX_RETRY_AFTER = 120_000;
const UNCERTAIN = ' It may have been carried out, so it was not repeated. Check the server before you try again.';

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

/** Repeats `attempt` while that is safe and may help. */
export async function withRetries<T>(
  method: Method,
  { repeatable, recover }: RequestOptions<T>,
  { delay, signal, tries = Infinity }: Pacing,
  attempt: () => Promise<Reply<T> | Fault>,
): Promise<Reply<T>> {
  let mayBeDone = false;
  for (let count = 1; ; count++) {
    const outcome = await attempt();
    if (!('error' in outcome)) return outcome;
    const { error, uncertain, retryAfter = 0 } = outcome;
    if (method === 'DELETE' && mayBeDone && hasStatus(error, 404)) return { status: 204, body: null as T };
    mayBeDone ||= uncertain;

    const risky = uncertain && method === 'POST' && !repeatable;
    if (risky && !recover) throw adding(error, UNCERTAIN);
    if (outcome.tries === 1) throw adding(error, risky ? UNCERTAIN : '');
    if (retryAfter > MAX_RETRY_AFTER)
      throw adding(error, ` The server asks to wait ${Math.ceil(retryAfter / 1000)} s.`);
    const last = count >= Math.min(tries, outcome.tries);

    // Jitter keeps requests that failed together from returning together. An interrupt only ends the pause early.
    const pause = Math.max(retryAfter, delay * 2 ** (count - 1) * (0.5 + Math.random() / 2));
    if (!last) await sleep(pause, undefined, { signal }).catch(() => {});
    const found = risky ? await recover?.().catch((failure: unknown) => unresolved(failure, error)) : undefined;
    if (found) return found;
    if (last) throw adding(error, ` Tried ${count} times.`);
  }
}

/** The look-up failed too, so the write's outcome stays unknown. */
function unresolved(failure: unknown, original: TowerError): never {
  throw failure instanceof TowerError ? adding(failure, ` Before that, ${original.message}${UNCERTAIN}`) : failure;
}
