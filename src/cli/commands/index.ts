import { mapValues } from '../../base/values.ts';
import type { Entry } from '../command.ts';
import type { Context } from '../context.ts';
import { withoutReplaced } from '../plugins.ts';

/** The commands that are not modules. Each is loaded only when it is used. */
export const COMMANDS: Record<string, Entry> = {
  run: {
    summary: 'Run a playbook written for the awx.awx collection, without Ansible.',
    load: () => import('./run.ts'),
  },
  validate: { summary: 'Check variable files for mistakes, without a server.', load: () => import('./validate.ts') },
  plan: { summary: 'Show what applying variable files would change.', load: () => import('./plan.ts') },
  apply: { summary: 'Make the server match variable files.', load: () => import('./apply.ts') },
  pull: {
    summary: 'Update variable files with the changes that were made on the server.',
    load: () => import('./pull.ts'),
  },
  dump: { summary: 'Save the configuration of a server as variable files.', load: () => import('./dump.ts') },
  diff: { summary: 'Show how two servers differ.', load: () => import('./diff.ts') },
  get: { summary: 'List or show objects on the server, as a table, JSON or YAML.', load: () => import('./get.ts') },
  uses: { summary: 'List what uses an object, and what would be deleted with it.', load: () => import('./uses.ts') },
  'who-can': { summary: 'List the users who have a role on an object, and why.', load: () => import('./who-can.ts') },
  unused: { summary: 'List the objects that nothing uses.', load: () => import('./unused.ts') },
  config: { summary: 'Show the connection settings, and where each came from.', load: () => import('./config.ts') },
  'dynamic-inventory': {
    summary: "Print an inventory in Ansible's inventory script format.",
    load: () => import('./dynamic-inventory.ts'),
  },
  completion: {
    summary: 'Print a completion script for bash or zsh.',
    load: async () => ({ command: (await import('./completion.ts')).completionOf(everyCommand) }),
  },
  sandbox: { summary: 'Start a simulated AWX on 127.0.0.1, to try things out.', load: () => import('./sandbox.ts') },
};

/** The commands above, and one for each module. */
export async function everyCommand(context: Context): Promise<Record<string, Entry>> {
  const { commandOf } = await import('./module.ts');
  const modules = mapValues(await context.modules(), (module) => ({
    summary: module.summary,
    load: async () => ({ command: commandOf(module) }),
  }));
  return { ...modules, ...withoutReplaced(COMMANDS, await context.plugins()) };
}
