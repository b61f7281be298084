import { messageOf, StalePlanError, TowerError } from '../base/errors.ts';
import { hide, hideInResult } from '../base/hide.ts';
import type { Result } from '../core/index.ts';
import { Context } from './context.ts';
import { dispatch } from './dispatch.ts';
import { exitCodeOf } from './exit.ts';
import type { Io } from './io.ts';

function report(error: unknown, { output, flags, secrets }: Context): void {
  const result: Partial<Result> = error instanceof TowerError ? error.result : {};
  const { changes = [], warnings = [] } = result;
  warnings.forEach(output.warn);
  const msg = hide(secrets.redact(messageOf(error)));
  if (output.jsonOnly) output.json({ changed: false, ...hideInResult(result), failed: true, msg });
  else if (changes.length) {
    output.line(flags.check ? 'Planned before it stopped:' : 'Done before it stopped:');
    output.changes(changes, { fields: Boolean(flags.diff) });
  }
  // Each line of a message is a mistake of its own, except for the lines that show how a saved plan differs.
  for (const [index, line] of msg.split('\n').entries())
    if (index && error instanceof StalePlanError) output.line(line);
    else output.note(`Error: ${line}`, 'red');
  // An error that is not a TowerError is a bug in towerkit or in a plugin, so its stack is worth showing.
  if (flags.verbose && error instanceof Error && !(error instanceof TowerError))
    output.note(String(error.stack), 'dim');
}

/** Runs one command line and gives its exit code. It never throws. */
export async function main(argv: readonly string[], io: Io): Promise<number> {
  const context = new Context(io);
  // This is looked for before the line is parsed, so that a mistake in the flags is reported as JSON too.
  context.output.jsonOnly = argv.some((word, index) =>
    /^--json(=(true|yes))?$|^--format=json$/.test(word === '--format' ? `${word}=${argv[index + 1]}` : word),
  );
  try {
    return await dispatch(argv, context);
  } catch (error) {
    report(error, context);
    return exitCodeOf(error);
  } finally {
    await context.close();
  }
}
