import { InputError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { isMap } from '../base/values.ts';

/** Plain JavaScript has no compiler to catch `{ chek: true }`, which would write for real. */
export function refuseUnknown(how: unknown, known: readonly string[]): void {
  if (!isMap(how)) throw new InputError('How to run a task is given as an object, such as { check: true }.');
  const unknown = Object.keys(how).filter((key) => !known.includes(key));
  const problems = unknown.map((key) => ({ path: [key], message: `unknown option.${didYouMean(key, known)}` }));
  if (problems.length) throw new InputError(problems);
}
