import { setTimeout } from 'node:timers/promises';

/** The longest delay that a timer can hold, about 24 days. */
const MAX_DELAY = 2 ** 31 - 1;

export async function sleep(seconds: number, signal: AbortSignal | undefined, ref = true): Promise<void> {
  await setTimeout(Math.min(seconds * 1000, MAX_DELAY), undefined, { signal, ref }).catch(() =>
    signal?.throwIfAborted(),
  );
}

/** Runs `work` with a signal that aborts when `outer` does, or with `overdue()` once the seconds are up. */
export async function withinTime<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  overdue: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const [limit, done] = [new AbortController(), new AbortController()];
  sleep(seconds, done.signal, false).then(
    () => limit.abort(overdue()),
    () => undefined,
  );
  try {
    return await work(outer ? AbortSignal.any([outer, limit.signal]) : limit.signal);
  } finally {
    done.abort();
  }
}
