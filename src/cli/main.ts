import { InputError, messageOf, TowerError } from '../base/errors.ts';
import { own } from '../base/values.ts';
import { COMMANDS } from './commands/index.ts';
import { Context } from './context.ts';
import { exitCodeOf } from './exit.ts';
import type { Io } from './io.ts';
import { parse } from './parse.ts';

async function dispatch([name = '', ...rest]: readonly string[], context: Context): Promise<number> {
  const entry = own(COMMANDS, name);
  if (!entry) throw new InputError(`There is no command "${name}".`);
  const { command } = await entry.load();
  const invocation = parse(command, rest);
  context.flags = invocation.flags;
  context.output.jsonOnly = Boolean(context.flags.json);
  return command.run(context, invocation);
}

function report(error: unknown, { output }: Context): void {
  output.progress(undefined);
  const result = error instanceof TowerError ? error.result : {};
  if (output.jsonOnly) output.json({ changed: false, ...result, failed: true, msg: messageOf(error) });
  output.note(`Error: ${messageOf(error)}`, 'red');
}

/** Runs one command line and gives its exit code. It never throws. */
export async function main(argv: readonly string[], io: Io): Promise<number> {
  const context = new Context(io);
  // Known before parsing, so that a mistake in the flags is reported as JSON too.
  context.output.jsonOnly = argv.includes('--json');
  try {
    return await dispatch(argv, context);
  } catch (error) {
    report(error, context);
    return exitCodeOf(error);
  } finally {
    await context.close();
  }
}
