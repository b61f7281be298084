import { InputError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { own } from '../base/values.ts';
import { COMMANDS, type Entry, everyCommand } from './commands/index.ts';
import type { Context } from './context.ts';
import { EXIT } from './exit.ts';
import { inputFlags, serverFlags, taskFlags, variableFlags } from './flags.ts';
import { parse } from './parse.ts';
import { dashed, flagsOf, kebab, takesValue } from './spellings.ts';

const isHelp = (word: string): boolean => word === '--help' || word === '-h';

/** The command's name and its arguments. Shared flags may stand before the name. */
function split(argv: readonly string[]): [name: string | undefined, args: string[]] {
  const shared = flagsOf({ flags: { ...serverFlags, ...taskFlags, ...inputFlags, ...variableFlags } });
  const rest = [...argv];
  const leading: string[] = [];
  while (rest[0]?.startsWith('-')) {
    const word = rest.shift() as string;
    const [typed = ''] = word.split('=');
    const flag = shared.find(({ spellings }) => spellings.map(dashed).includes(kebab(typed)));
    if (!flag && !/^(--help|--version|-[hvCD]+|--no-.*)$/.test(word)) {
      throw new InputError(`${typed}: give the command first, as in: towerkit COMMAND ${typed}`);
    }
    // In full, or the `user` module would take the login's --password for its own.
    leading.push(flag ? dashed(flag.name) + word.slice(typed.length) : word);
    if (flag && takesValue(flag) && word === typed) leading.push(...rest.splice(0, 1));
  }
  const name = rest.shift();
  return name === 'help' ? [rest[0], ['--help', ...leading, ...rest.slice(1)]] : [name, [...leading, ...rest]];
}

/** Plugins bring commands, so they are needed before the flags can be parsed. */
function pluginsIn(args: readonly string[]): string[] {
  return args.flatMap(
    (word, index) => /^--plugin=(.+)/s.exec(word)?.[1] ?? (args[index - 1] === '--plugin' ? word : []),
  );
}

async function findEntry(name: string, context: Context): Promise<[string, Entry]> {
  const fixed = own(COMMANDS, name);
  if (fixed) return [name, fixed];
  const entries = Object.entries(await everyCommand(context));
  const found = entries.find(([known]) => kebab(known) === kebab(name));
  if (found) return found;
  const hint = didYouMean(name.replaceAll('-', '_'), new Map(entries).keys());
  throw new InputError(`There is no command or module "${name}".${hint || ' See towerkit --help.'}`);
}

export async function dispatch(argv: readonly string[], context: Context): Promise<number> {
  const { output } = context;
  const [given, args] = split(argv);
  context.flags = { plugin: pluginsIn(args) };
  if (given === undefined && args.includes('--version')) {
    output.line((await import('../../package.json', { with: { type: 'json' } })).default.version);
    return EXIT.ok;
  }
  if (given === undefined) {
    if (args.length && !args.some(isHelp)) throw new InputError('A command is missing. See towerkit --help.');
    output.line((await import('./help.ts')).overview(await everyCommand(context)));
    return EXIT.ok;
  }
  const [name, { summary, load }] = await findEntry(given, context);
  const { command } = await load();
  if (args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).some(isHelp)) {
    output.line(await (await import('./help.ts')).helpOf(name, summary, command, context.io));
    return EXIT.ok;
  }
  const invocation = parse(command, args);
  context.flags = invocation.flags;
  output.jsonOnly = Boolean(context.flags.json);
  return command.run(context, invocation);
}
