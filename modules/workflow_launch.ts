import { defineModule, p } from '../src/kit.ts';
import { wait } from './shared/launch.ts';
import { LAUNCH_RETURNS, launchOptions, launchTemplate } from './shared/template-launch.ts';

const params = {
  name: p.ref('workflow_job_templates', {
    required: true,
    aliases: ['workflow_template'],
    field: false,
    help: 'Workflow to launch.',
  }),
  ...launchOptions,
  wait: wait(true),
};

export const workflow_launch = defineModule({
  summary: 'Launch a workflow.',
  list: { name: 'workflow_launch_jobs', rank: 250, role: 'workflow_launch', stage: 'last' },
  params,
  joins: { SOURCE: 'The workflow.', TARGET: 'The inventory that it was launched with.' },
  returns: { ...LAUNCH_RETURNS, job_info: 'A map that holds the id again.' },
  run: (module, args) => launchTemplate(module, 'workflow_job', params, args, ({ id }) => ({ id })),
  examples: [
    { title: 'Start a workflow without waiting', args: { name: 'Rollout', organization: 'Default', wait: false } },
  ],
});
