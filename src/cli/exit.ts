import { InputError, InterruptedError } from '../base/errors.ts';
import { ConnectionError } from '../http/errors.ts';

/** `drift` is for `plan --detailed-exitcode`. */
export const EXIT = { ok: 0, input: 1, failed: 2, drift: 3, unreachable: 4, interrupted: 130 } as const;

export function exitCodeOf(error: unknown): number {
  if (error instanceof InterruptedError) return EXIT.interrupted;
  if (error instanceof ConnectionError) return EXIT.unreachable;
  return error instanceof InputError ? EXIT.input : EXIT.failed;
}
