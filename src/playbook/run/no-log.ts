import { AsyncLocalStorage } from 'node:async_hooks';
import type { Pass } from './pass.ts';
import { orElse, setting } from './settings.ts';

/** A plain flag would not do, because a background task goes on while later tasks run. */
const hiding = new AsyncLocalStorage<true>();

/** Whether the caller works for a task with `no_log`. The URLs of its requests hold its values. */
export function isUnlogged(): boolean {
  return hiding.getStore() ?? false;
}

/** A `no_log` that cannot be read counts as set. */
export async function hasNoLog({ step, variables }: Pick<Pass, 'step' | 'variables'>): Promise<boolean> {
  return (await orElse(setting(step, 'no_log', variables), true)) ?? false;
}

export async function underNoLog<T>(pass: Pass, work: () => Promise<T>): Promise<T> {
  return (await hasNoLog(pass)) ? hiding.run(true, work) : work();
}
