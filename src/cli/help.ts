import type { Argv } from 'yargs';
import type { Command, Entry } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { settingFlags } from './flags.ts';
import type { Io } from './io.ts';
import { createParser } from './parser.ts';
import { factsOf } from './reference/facts.ts';
import { dashed, type Flag, flagsOf, takesValue } from './spellings.ts';

const FIRST_STEPS = `To connect, set CONTROLLER_HOST, CONTROLLER_USERNAME and CONTROLLER_PASSWORD, or give --host, --username and --password.

First steps:
  towerkit get projects --sandbox  Try a command on a simulated server.
  towerkit dump --out config       Save the configuration of your server as variable files.
  towerkit plan config             After editing the files, see what would change.
  towerkit apply config            Make those changes.
  towerkit NAME --help             Show the options of a command or module.
  towerkit --version               Show the version.`;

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
  const usage = ['Usage: towerkit', name, command.words, '[options]'].filter(Boolean).join(' ');
  const help = page([usage, summary, command.details].filter(Boolean).join('\n\n'), io);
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
    'Configures AWX, Ansible Tower and Ansible Automation Platform (AAP), and runs their jobs.\n' +
      'Variable files are YAML files that list the objects that a server should have.\n' +
      'A module manages one object or job, like the Ansible module of the same name.',
    `Commands:\n${commands}`,
    `Modules:\n${modules}`,
    FIRST_STEPS,
  ];
  return usage.join('\n\n');
}
