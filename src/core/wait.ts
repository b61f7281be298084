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
 * Calls `look` until it gives a value; undefined means that the time ran out.
 * Pauses grow to the interval, so that a short job is not waited for longer than it ran.
 */
export async function poll<T>(
  task: Task,
  what: string,
  look: () => Promise<T | undefined>,
  { interval = 2, timeout }: WaitOptions = {},
): Promise<T | undefined> {
  const { signal, cache } = task.connection;
  const start = performance.now();
  try {
    for (let pause = 0.1; ; pause *= 2) {
      const value = await look();
      const left = (timeout || Infinity) - (performance.now() - start) / 1000;
      if (value !== undefined || left <= 0) return value;
      task.options.observer?.progress?.(what);
      const seconds = Math.max(MIN_PAUSE, Math.min(pause, interval, left));
      await setTimeout(seconds * 1000, undefined, { signal }).catch(() => Promise.reject(new InterruptedError()));
    }
  } finally {
    task.options.observer?.progress?.(undefined);
    // Whatever was waited for has had time to change anything.
    cache.drop();
  }
}
