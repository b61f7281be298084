import { InputError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import type { Fields } from '../base/values.ts';
import type { Entry } from './command.ts';
import { COMMANDS, everyCommand } from './commands/index.ts';
import type { Context } from './context.ts';
import { EXIT } from './exit.ts';
import { parse } from './invocation.ts';
import { commandFirst } from './leading-flags.ts';
import { createParser } from './parser.ts';
import { givesWay, snake, withoutReplaced } from './plugins.ts';

/** A request for help wins over every mistake in the line, so it is looked for before the line is parsed. */
function asksForHelp(args: readonly string[]): boolean {
  return ['--help', '-h'].includes(args.find((word) => ['--help', '-h', '--'].includes(word)) ?? '');
}

/** Plugins bring commands, so they are loaded before the line can be parsed. */
function pluginsIn(args: readonly string[]): string[] {
  return args.flatMap(
    (word, index) => /^--plugin=(.+)/s.exec(word)?.[1] ?? (args[index - 1] === '--plugin' ? word : []),
  );
}

/** Loads a command, and runs it or prints its help. Its flags can be parsed only now, since it declares them itself. */
async function runEntry(name: string, entry: Entry, args: readonly string[], context: Context): Promise<number> {
  const { output, io } = context;
  const { command } = await entry.load();
  if (asksForHelp(args)) {
    output.line(await (await import('./help.ts')).helpOf(name, entry.summary, command, io));
    return EXIT.ok;
  }
  const invocation = parse(command, args);
  context.flags = invocation.flags;
  const { format } = invocation.flags as Fields;
  if (format === 'json') context.flags.json = true;
  output.jsonOnly = Boolean(context.flags.json);
  output.documentOnly = format === 'markdown';
  return command.run(context, invocation);
}

/** Has yargs run the entry that was named, and gives its exit code, or undefined if there is no such entry. */
async function runNamed(
  entries: Record<string, Entry>,
  given: string,
  args: readonly string[],
  context: Context,
): Promise<number | undefined> {
  const parser = createParser();
  let code: number | undefined;
  for (const [name, entry] of Object.entries(entries)) {
    parser.command(snake(name), false, {}, async () => {
      code = await runEntry(name, entry, args, context);
    });
  }
  await parser.parseAsync([snake(given)]);
  return code;
}

/** Prints the version or the list of commands, which is all that a line without a command can ask for. */
async function runWithoutCommand(args: readonly string[], context: Context): Promise<number> {
  const { output } = context;
  if (args.includes('--version')) {
    output.line((await import('../../package.json', { with: { type: 'json' } })).default.version);
  } else if (!args.length || asksForHelp(args)) {
    output.line((await import('./help.ts')).overview(await everyCommand(context)));
  } else throw new InputError('A command is missing. See towerkit --help.');
  return EXIT.ok;
}

/** Runs the command that the line names, and gives its exit code. */
export async function dispatch(argv: readonly string[], context: Context): Promise<number> {
  const [name, args] = commandFirst(argv);
  context.flags = { plugin: pluginsIn(args) };
  if (name === undefined) return runWithoutCommand(args, context);
  // The fixed commands are tried first, so that `get` or `config` does not wait for every module to load.
  const commands = givesWay(name) ? withoutReplaced(COMMANDS, await context.plugins()) : COMMANDS;
  const fixed = await runNamed(commands, name, args, context);
  if (fixed !== undefined) return fixed;
  const entries = await everyCommand(context);
  const code = await runNamed(entries, name, args, context);
  if (code !== undefined) return code;
  const hint = didYouMean(snake(name), Object.keys(entries));
  throw new InputError(`There is no command or module "${name}".${hint || ' See towerkit --help.'}`);
}
