import { mapValues } from '../../base/values.ts';
import type { Entry } from '../command.ts';
import type { Context } from '../context.ts';
import { withoutReplaced } from '../plugins.ts';

/** The commands that are not modules. Each is loaded only when it is used. */
export const COMMANDS: Record<string, Entry> = {
  run: { summary: 'Run a playbook, or a list of tasks.', load: () => import('./run.ts') },
  validate: { summary: 'Find the mistakes in variable files, without a server.', load: () => import('./validate.ts') },
  plan: { summary: 'Show what applying variable files would change.', load: () => import('./plan.ts') },
  apply: { summary: 'Make the server match variable files.', load: () => import('./apply.ts') },
  pull: { summary: 'Edit variable files until they match the server.', load: () => import('./pull.ts') },
  dump: { summary: 'Write the server as the variables that plan and apply take.', load: () => import('./dump.ts') },
  diff: { summary: 'Show how two servers differ.', load: () => import('./diff.ts') },
  get: { summary: 'Read anything, as a table, JSON or YAML.', load: () => import('./get.ts') },
  uses: { summary: 'List what refers to an object, and what would go with it.', load: () => import('./uses.ts') },
  'who-can': { summary: 'List the users who have a role on an object, and why.', load: () => import('./who-can.ts') },
  unused: { summary: 'List the objects that nothing refers to.', load: () => import('./unused.ts') },
  config: { summary: 'Show the settings in force, and where each came from.', load: () => import('./config.ts') },
  'dynamic-inventory': {
    summary: "Print an inventory in Ansible's inventory script format.",
    load: () => import('./dynamic-inventory.ts'),
  },
  completion: {
    summary: 'Print a completion script for bash or zsh.',
    load: async () => ({ command: (await import('./completion.ts')).completionOf(everyCommand) }),
  },
  sandbox: { summary: 'Serve a simulated AWX on 127.0.0.1.', load: () => import('./sandbox.ts') },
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
