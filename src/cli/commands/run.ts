import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, type TowerError } from '../../base/errors.ts';
import { writeAtomically } from '../../base/files.ts';
import { secretsIn } from '../../base/hide.ts';
import { p } from '../../params/index.ts';
import { isUnlogged, loadPlaybook, readAnsibleConfig, type Summary } from '../../playbook/index.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT, exitCodeOf } from '../exit.ts';
import { inputFlags, serverFlags, taskFlags, variableFlags } from '../flags.ts';
import { PlaybookPrinter, printOutline } from './run-output.ts';

const flags = {
  ...variableFlags,
  inventory: p.strings({
    aliases: ['i', 'inventory_file'],
    help: 'Inventory file or folder, or a comma-separated list of hosts.',
  }),
  limit: p.string({ aliases: ['l'], help: 'Run only for the hosts that match this pattern.' }),
  tags: p.strings({ aliases: ['t'], help: 'Run only the tasks with these tags.' }),
  skip_tags: p.strings({ help: 'Leave out the tasks with these tags.' }),
  start_at_task: p.string({ help: 'Begin at the first task with this name, which may be a pattern with *.' }),
  ...taskFlags,
  outputs: p.string({ help: 'Save the values that tasks name under `outputs`, such as ids, in this JSON file.' }),
  syntax_check: p.boolean({
    help: 'Check the playbook and its configuration variables for mistakes, and run nothing.',
  }),
  list_tasks: p.boolean({ help: 'List the tasks that would run, and run nothing.' }),
  force_handlers: p.boolean({ help: 'Run handlers even after a failure.' }),
  connection: p.string({
    aliases: ['c'],
    help: 'Give "local" to run the tasks of every host on this machine. towerkit does not use SSH.',
  }),
  forks: p.integer({ aliases: ['f'], help: 'Has no effect: tasks run one at a time.' }),
  ...inputFlags,
  ...serverFlags,
};

function saveOutputs(file: string, { outputs }: Summary, { secrets }: Context): void {
  const text = `${JSON.stringify(outputs, null, 2)}\n`;
  // A pipeline needs the real values, so a file that holds a secret is for its owner alone.
  const harmless = secrets.redact(text) === text && !secretsIn(outputs).length;
  writeAtomically(file, text, harmless ? undefined : 0o600);
}

/** Once tasks have run, a mistake in one of them is a failed task and not bad input. */
function exitCodeAfterRun(error: TowerError | undefined): number {
  return !error ? EXIT.ok : error instanceof InputError ? EXIT.failed : exitCodeOf(error);
}

export const command = defineCommand({
  words: 'PLAYBOOK...',
  flags,
  examples: [
    ['site.yml --check --diff', 'Show what a playbook would change'],
    ['site.yml -i inventory -e @vars.yml --tags projects', 'Run a part of it'],
  ],
  async run(context, { flags: given, words }): Promise<number> {
    const { output, io } = context;
    const { vaultPasswordFile, vaultIds } = readAnsibleConfig(io.env, io.cwd);
    if (vaultPasswordFile && !given.ask_vault_pass) context.flags.vault_password_file ??= [vaultPasswordFile];
    context.flags.vault_id = [...new Set([...vaultIds, ...(given.vault_id ?? [])])];
    const tagsOf = (lists: string[] = []): string[] =>
      lists.flatMap((list) => list.match(/[^\s,]([^,]*[^\s,])?/g) ?? []);
    const printer = new PlaybookPrinter(context, given.verbose ?? 0);
    const log = (line: string): void => output.note(isUnlogged() ? '(a request, hidden by no_log)' : line, 'dim');
    const { vault } = await context.reading();
    vault.optional = Boolean(given.syntax_check);
    output.progress('Reading the playbook');
    const playbook = await loadPlaybook(
      words.map((word) => (word.startsWith('~') ? context.path(word) : word)),
      {
        runner: await context.runner({ batch: true }, { log }),
        modules: await context.modules(),
        vault,
        syntaxCheck: given.syntax_check,
        report: (event) => printer.print(event),
        prompt: context.interactive ? (question, hidden) => context.prompt(question, { hidden }) : undefined,
        observer: context.observer,
        extraVars: await context.extraVars(),
        inventory: given.inventory,
        limit: given.limit,
        connection: given.connection,
        tags: tagsOf(given.tags),
        skipTags: tagsOf(given.skip_tags),
        startAtTask: given.start_at_task,
        check: given.check,
        diff: given.diff,
        forceHandlers: given.force_handlers,
        verbosity: given.verbose,
      },
    );
    output.progress(undefined);
    if (given.syntax_check || given.list_tasks) {
      printOutline(output, words, given.list_tasks ? playbook.outline() : []);
      return EXIT.ok;
    }
    const target = given.outputs && context.path(given.outputs);
    if (target && !existsSync(dirname(target)))
      throw new InputError('cannot be written: its folder does not exist.', { file: target });
    const summary = await playbook.run();
    printer.finish(summary);
    if (target) saveOutputs(target, summary, context);
    return exitCodeAfterRun(summary.error);
  },
});
