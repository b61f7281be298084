import type { Argv } from 'yargs';
import type { Command, Entry } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { settingFlags } from './flags.ts';
import type { Io } from './io.ts';
import { createParser } from './parser.ts';
import { factsOf } from './reference/facts.ts';
import { dashed, type Flag, flagsOf, takesValue } from './spellings.ts';

function page(usage: string, { stdout }: Io): Argv {
  return createParser()
    .wrap(Math.max(60, Math.min(stdout.columns || 120, 120)))
    .usage(usage);
}

function addFlag(help: Argv, flag: Flag, command: Command): void {
  const { name, param, option, spellings } = flag;
  const connection = !option && Object.hasOwn(settingFlags, name);
  const long = spellings.filter((spelling) => spelling.length > 1);
  // A connection flag has many names, so the help shows only the shortest.
  const [shown = name, ...others] = connection ? long.toSorted((a, b) => a.length - b.length).slice(0, 1) : long;
  const facts = takesValue(flag) || option ? factsOf(param) : [];
  const notes = [param.help, ...facts, ...(others.length ? [`Also ${others.map(dashed).join(', ')}.`] : [])];
  const group = connection ? 'Connection:' : option || !command.options ? 'Options:' : 'How to run:';
  const alias = spellings.filter((spelling) => spelling.length === 1);
  help.option(shown, { group, alias, describe: notes.join(' ') });
}

export async function helpOf(name: string, summary: string, command: Command, io: Io): Promise<string> {
  const help = page(
    `${['Usage: towerkit', name, command.words, '[options]'].filter(Boolean).join(' ')}\n\n${summary}`,
    io,
  );
  for (const flag of flagsOf(command)) addFlag(help, flag, command);
  // The examples are added after yargs has wrapped the page, so that each stays one line that can be pasted.
  const examples = command.examples?.map(([args, title]) => `\n  # ${title}\n  towerkit ${name} ${args}`.trimEnd());
  return (await help.getHelp()) + (examples?.length ? `\n\nExamples:${examples.join('\n')}` : '');
}

export function overview(entries: Record<string, Entry>): string {
  // A plugin's module may have replaced a command, and is then listed among the modules.
  const isCommand = (name: string): boolean => entries[name] === COMMANDS[name];
  const lists = [Object.keys(COMMANDS).filter(isCommand), Object.keys(entries).filter((name) => !isCommand(name))];
  const [commands, modules] = lists.map((names) => {
    const width = Math.max(...names.map(({ length }) => length));
    return names.map((name) => `  ${name.padEnd(width)}  ${entries[name]?.summary}`).join('\n');
  });
  const usage = [
    'Usage: towerkit COMMAND [options]\n       towerkit MODULE --option value',
    'Configures and drives AWX, Ansible Tower and the AAP controller.',
    `Commands:\n${commands}`,
    `Modules:\n${modules}`,
    'towerkit NAME --help describes each, and --sandbox tries it without a server. --version prints the version.',
  ];
  return usage.join('\n\n');
}
