import type { Answer } from '../estate/questions/index.ts';
import { EXIT } from './exit.ts';
import type { Output } from './output.ts';

/** Prints the answer to a question: as JSON, or as a table whose first row is the heading, or as `empty`. */
export function printAnswer(
  output: Output,
  json: boolean | undefined,
  answer: Answer,
  table: string[][],
  empty: string,
): number {
  // An answer holds only names, and striking out a password such as "admin" would spoil them.
  const whole = output.revealing();
  if (json) whole.json(answer);
  else if (table.length > 1) whole.table(table);
  else whole.note(empty);
  answer.warnings.forEach(output.warn);
  return EXIT.ok;
}
