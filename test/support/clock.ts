import { jest } from '@jest/globals';
import type { Sandbox } from '../../src/sandbox/index.ts';

/** Runs `work` with a clock that moves only by `milliseconds` for each request, whatever the machine's speed. */
export async function slowly<T>(sandbox: Sandbox, milliseconds: number, work: () => Promise<T>): Promise<T> {
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => sandbox.requests.length * milliseconds);
  return work().finally(() => clock.mockRestore());
}
