import { defineModule, p } from '../src/kit.ts';
import { wait } from './shared/launch.ts';
import { promptFields, promptRelations } from './shared/prompts.ts';
import { LAUNCH_RETURNS, launchOptions, launchTemplate } from './shared/template-launch.ts';

const { job_type, verbosity, diff_mode, execution_environment, forks, job_slice_count } = promptFields;

const params = {
  name: p.ref('job_templates', {
    required: true,
    aliases: ['job_template'],
    field: false,
    help: 'Job template to launch.',
  }),
  ...launchOptions,
  ...promptRelations,
  credentials: { ...promptRelations.credentials, aliases: ['credential'] as const },
  credential_passwords: p.map({
    secret: true,
    field: false,
    help: 'Passwords that its credentials ask for, such as ssh_password or vault_password.',
  }),
  job_type,
  verbosity,
  diff_mode,
  execution_environment,
  forks,
  job_slice_count,
  job_timeout: { ...promptFields.timeout, field: 'timeout' },
  wait: wait(false),
};

export const job_launch = defineModule({
  summary: 'Launch a job template.',
  list: { name: 'launch_jobs', rank: 240, role: 'job_launch', stage: 'last' },
  params,
  joins: { SOURCE: 'The job template.', TARGET: 'The inventory that the job runs on.' },
  returns: LAUNCH_RETURNS,
  run: (module, args) => launchTemplate(module, 'job', params, args),
  examples: [
    { title: 'Run a template and wait for it', args: { name: 'Demo Job Template', wait: true, timeout: 300 } },
    { title: 'Answer a prompt', args: { name: 'Say hello', organization: 'Default', limit: 'web', wait: true } },
  ],
});
