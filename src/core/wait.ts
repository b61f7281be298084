import { setTimeout } from 'node:timers/promises';
import { InterruptedError } from '../base/errors.ts';
import type { Task } from './task.ts';

export interface WaitOptions {
  /** The longest pause between polls, in seconds. */
  interval?: number | undefined;
  /** Seconds; none or 0 waits for ever. */
  timeout?: number | undefined;
}

/** However small the interval, the server gets a rest. */
const MIN_PAUSE = 0.05;

/**
 * Yields once for each poll until the time has run out, each time with a test for that.
 * Pauses grow to the interval, so that a short job is not waited for longer than it ran.
 */
export async function* rounds(
  task: Task,
  what: string,
  { interval = 2, timeout }: WaitOptions = {},
): AsyncGenerator<() => boolean> {
  const { cache } = task.connection;
  const signal = task.options.signal ?? task.connection.signal;
  const start = performance.now();
  const left = (): number => (timeout || Infinity) - (performance.now() - start) / 1000;
  try {
    for (let pause = 0.1; ; pause *= 2) {
      yield () => left() <= 0;
      if (left() <= 0) return;
      task.options.observer?.progress?.(what);
      const seconds = Math.max(MIN_PAUSE, Math.min(pause, interval, left()));
      await setTimeout(seconds * 1000, undefined, { signal }).catch(() =>
        Promise.reject(task.options.signal?.reason ?? new InterruptedError()),
      );
    }
  } finally {
    task.options.observer?.progress?.(undefined);
    // Whatever was waited for has had time to change anything.
    cache.drop();
  }
}

/** Calls `look` until it gives a value; undefined means that the time ran out. */
export async function poll<T>(
  task: Task,
  what: string,
  look: () => Promise<T | undefined>,
  options?: WaitOptions,
): Promise<T | undefined> {
  for await (const _ of rounds(task, what, options)) {
    const value = await look();
    if (value !== undefined) return value;
  }
  return undefined;
}
