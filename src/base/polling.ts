import { setTimeout } from 'node:timers/promises';
import { InterruptedError } from './errors.ts';

export interface WaitOptions {
  /** The longest pause between polls, in seconds. */
  interval?: number | undefined;
  /** Seconds after which to give up. Without it, or with 0, the wait has no end. */
  timeout?: number | undefined;
}

/** The task on whose behalf a wait is made. */
export interface Waiter {
  /** Stops the whole run. */
  runSignal?: AbortSignal | undefined;
  /** Stops this task alone, with the signal's reason. It takes the place of `runSignal`. */
  signal?: AbortSignal | undefined;
  /** Is told what the task is waiting for, and then undefined when the wait is over. */
  progress?: ((what: string | undefined) => void) | undefined;
  /** Is called after every wait, because the server may have changed in the meantime. */
  afterWait?: (() => void) | undefined;
}

/** Seconds. However small the interval is, the server gets a rest between polls. */
const MIN_PAUSE = 0.05;

/**
 * Yields once for each poll, until the time has run out. What it yields tells whether that has happened.
 * The pauses start short and grow to the interval, so that the wait for a short job is short too.
 */
export async function* rounds(
  { runSignal, signal, progress, afterWait }: Waiter,
  what: string,
  { interval = 2, timeout }: WaitOptions = {},
): AsyncGenerator<() => boolean> {
  const start = performance.now();
  const left = (): number => (timeout || Infinity) - (performance.now() - start) / 1000;
  try {
    for (let pause = 0.1; ; pause *= 2) {
      yield () => left() <= 0;
      if (left() <= 0) return;
      progress?.(what);
      const seconds = Math.max(MIN_PAUSE, Math.min(pause, interval, left()));
      await setTimeout(seconds * 1000, undefined, { signal: signal ?? runSignal }).catch(() =>
        Promise.reject(signal?.reason ?? new InterruptedError()),
      );
    }
  } finally {
    progress?.(undefined);
    afterWait?.();
  }
}

/** Calls `look` until it gives a value. Gives undefined if the time runs out first. */
export async function poll<T>(
  waiter: Waiter,
  what: string,
  look: () => Promise<T | undefined>,
  options?: WaitOptions,
): Promise<T | undefined> {
  for await (const _ of rounds(waiter, what, options)) {
    const value = await look();
    if (value !== undefined) return value;
  }
  return undefined;
}
