import { defineModule, type Item, organizationOf, p, payloadOf, toJson } from '../src/kit.ts';
import { JOB_RETURNS, waitOptions } from './shared/jobs.ts';
import { answersOf, launch, wait } from './shared/launch.ts';
import { JOB_TYPES } from './shared/options.ts';
import { promptFields } from './shared/prompts.ts';

const { limit, forks, verbosity, diff_mode, execution_environment } = promptFields;

const params = {
  inventory: p.ref('inventories', { required: true, help: 'Inventory to run on.' }),
  credential: p.ref('credentials', { required: true, help: 'Machine credential to log in with.' }),
  module_name: p.string({ required: true, help: 'Ansible module to run. The server must allow it.' }),
  module_args: p.string({ help: 'Arguments of that module.' }),
  job_type: p.choice(JOB_TYPES, { help: 'Whether to run the module or only check it.' }),
  extra_vars: p.map({ help: 'Variables for the command.' }),
  become_enabled: p.boolean({ help: 'Run with privilege escalation.' }),
  limit,
  forks,
  verbosity,
  diff_mode,
  execution_environment,
  wait: wait(false),
  ...waitOptions,
};

export const ad_hoc_command = defineModule({
  summary: 'Run one Ansible module on an inventory.',
  params,
  joins: { SOURCE: 'The credential.', TARGET: 'The inventory.' },
  returns: JOB_RETURNS,
  async run(module, args) {
    const inventory = await module.resolve('inventories', args.inventory);
    const around = { organization: organizationOf(inventory), parents: { inventory } };
    const answers = answersOf(await payloadOf(module, params, args, around));
    // Unlike a launch, a command takes its variables only as text.
    answers.extra_vars &&= toJson(answers.extra_vars);
    module.offer({ SOURCE: answers.credential as Item, TARGET: inventory });
    const { id } = await launch(
      module,
      { path: 'ad_hoc_commands', type: 'ad_hoc_command', name: args.module_name, answers },
      args,
    );
    return module.finish({ id });
  },
  examples: [
    {
      title: 'Ping every host',
      args: { inventory: 'Demo Inventory', credential: 'Demo Credential', module_name: 'ping', wait: true },
    },
  ],
});
