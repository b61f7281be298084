import { invalid } from '../engine/replies.ts';
import { choice, count, each, fixed, flag, json, type Models, ref, text } from '../engine/schema.ts';
import { VARIABLES, variablesOf } from '../engine/variables.ts';
import { created } from '../engine/views.ts';
import { draftOf } from '../engine/writes.ts';
import { RELAUNCH } from '../runs/launch.ts';
import { queue } from '../runs/lifecycle.ts';
import { runCommand } from '../runs/playbooks.ts';
import { credentialOf } from './attachments.ts';
import { setting } from './default-settings.ts';
import { VERBOSITY } from './prompts.ts';
import { jobModel } from './unified.ts';

export const AD_HOC: Models = {
  ad_hoc_commands: jobModel({
    type: 'ad_hoc_command',
    fields: {
      name: fixed(text()),
      job_type: choice(['run', 'check']),
      inventory: ref('inventories', { required: true }),
      credential: ref('credentials', { required: true, check: credentialOf('ssh') }),
      module_name: text({
        initial: 'command',
        check: (name, store) =>
          (setting(store, 'AD_HOC_COMMANDS') as unknown[]).includes(name)
            ? undefined
            : `${name} is not in AD_HOC_COMMANDS.`,
      }),
      ...each('module_args limit', text()),
      forks: count(),
      verbosity: VERBOSITY,
      extra_vars: VARIABLES,
      ...each('become_enabled diff_mode', flag()),
      host_status_counts: fixed(json()),
    },
    without: ['PUT', 'PATCH'],
    owner: 'inventory',
    actions: { relaunch: RELAUNCH },
    check(_, { module_name, module_args, extra_vars }) {
      if (/^(command|shell)$/.test(`${module_name}`) && !module_args)
        invalid('module_args', `${module_name} needs arguments.`);
      const reserved = Object.keys(variablesOf(extra_vars)).filter((name) => name.startsWith('ansible_'));
      if (reserved.length) invalid('extra_vars', `An ad hoc command cannot set ${reserved.join(', ')}.`);
    },
    post(call) {
      const draft = draftOf(call, 'ad_hoc_commands');
      return created(call, queue(call.store, 'ad_hoc_commands', { ...draft, name: draft.module_name }), {
        status: 'new',
      });
    },
    run: runCommand,
  }),
};
