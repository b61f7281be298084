import { InputError, InterruptedError, StalePlanError } from '../base/errors.ts';
import { ConnectionError } from '../http/errors.ts';

/** `drift` is for `--detailed-exitcode`, and for a saved plan that is out of date. */
export const EXIT = { ok: 0, input: 1, failed: 2, drift: 3, unreachable: 4, interrupted: 130 } as const;

export function exitCodeOf(error: unknown): number {
  if (error instanceof InterruptedError) return EXIT.interrupted;
  if (error instanceof StalePlanError) return EXIT.drift;
  if (error instanceof ConnectionError) return EXIT.unreachable;
  return error instanceof InputError ? EXIT.input : EXIT.failed;
}
