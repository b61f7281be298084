import { jest } from '@jest/globals';
import type { Sandbox } from '../../src/sandbox/index.ts';

/** Runs `work` with a clock that moves only by `cost` milliseconds for each request, whatever the machine's speed. */
export async function slowly<T>(sandbox: Sandbox, cost: number | ((path: string) => number), work: () => Promise<T>) {
  const now = () => sandbox.requests.reduce((sum, { path }) => sum + (typeof cost === 'number' ? cost : cost(path)), 0);
  const clock = jest.spyOn(performance, 'now').mockImplementation(now);
  return work().finally(() => clock.mockRestore());
}
