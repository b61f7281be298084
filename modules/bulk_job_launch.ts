import { defineModule, type Fields, type Item, organizationOf, p, payloadOf } from '../src/kit.ts';
import { checkAnswers, surveyed } from './shared/answers.ts';
import { answersOf, launch, wait } from './shared/launch.ts';
import { interval } from './shared/options.ts';
import { promptFields, promptRelations } from './shared/prompts.ts';
import { qualified, unified_job_template_type } from './shared/qualified.ts';
import { LAUNCH_RETURNS } from './shared/template-launch.ts';

const member = {
  unified_job_template: p.ref('unified_job_templates', {
    required: true,
    field: false,
    help: 'Template, workflow, project or inventory source to run.',
  }),
  unified_job_template_type,
  identifier: p.string({ field: false, help: 'A name for its node, unique in this launch.' }),
  ...promptFields,
  ...promptRelations,
};

const params = {
  jobs: p.list(p.object(member, { help: 'One job.' }), {
    required: true,
    field: false,
    help: 'The jobs to run side by side.',
  }),
  name: p.string({ help: 'Name of the workflow job that holds them.' }),
  description: p.string({ help: 'Description of that workflow job.' }),
  organization: p.ref('organizations', { help: 'Organization whose members may see that workflow job.' }),
  inventory: p.ref('inventories', { help: 'Inventory for the jobs that prompt for one on launch.' }),
  limit: p.string({ help: 'Limit for the jobs that prompt for one on launch.' }),
  scm_branch: p.string({ help: 'Branch for the jobs that prompt for one on launch.' }),
  job_tags: p.string({ help: 'Tags to run, for the jobs that prompt for them on launch.' }),
  skip_tags: p.string({ help: 'Tags to skip, for the jobs that prompt for them on launch.' }),
  extra_vars: p.map({ help: "Variables for all the jobs. They win over a job's extra_data." }),
  wait: wait(true),
  interval,
};

export const bulk_job_launch = defineModule({
  summary: 'Launch several jobs at once, as one workflow job.',
  params,
  joins: { SOURCE: 'What is launched: a list, if there are several.', TARGET: 'The inventory given for all of them.' },
  returns: { ...LAUNCH_RETURNS, job_info: 'The workflow job as it was launched.' },
  async run(module, args) {
    const organization = args.organization ? await module.resolve_name_to_id('organizations', args.organization) : null;
    const shared = answersOf(await payloadOf(module, params, args, { organization }));
    const prepare = async (job: (typeof args.jobs)[number]): Promise<Fields & { unified_job_template: Item }> => {
      const ref = qualified(job.unified_job_template, { type: job.unified_job_template_type });
      const template = await module.resolve('unified_job_templates', ref, { organization });
      const answers = answersOf(await payloadOf(module, member, job, { organization: organizationOf(template) }));
      await checkAnswers(module, template, answers);
      if (args.extra_vars) await surveyed(module, template, args.extra_vars);
      return { unified_job_template: template, identifier: job.identifier || undefined, ...answers };
    };
    const jobs = await Promise.all(args.jobs.map(prepare));
    module.offer({ SOURCE: jobs.map((job) => job.unified_job_template), TARGET: shared.inventory as Item | undefined });
    const request = { path: 'bulk/job_launch', type: 'workflow_job', name: args.name || 'Bulk Job Launch' };
    const { id } = await launch(
      module,
      { ...request, answers: { ...shared, jobs }, info: (launched) => launched },
      args,
    );
    return module.finish({ id });
  },
  examples: [
    {
      title: 'Run two templates side by side',
      args: {
        name: 'Morning checks',
        jobs: [{ unified_job_template: 'Demo Job Template' }, { unified_job_template: 'Say hello', limit: 'web' }],
      },
    },
  ],
});
