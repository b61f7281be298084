import { p } from '../../src/kit.ts';
import { instance_groups, JOB_TYPES, labels, VERBOSITIES } from './options.ts';

/** Answers to a template's launch prompts, as a schedule or workflow node stores them. */
export const promptFields = {
  extra_data: p.map({ help: 'Variables and survey answers to launch with.' }),
  inventory: p.ref('inventories', { help: 'Inventory to launch with.' }),
  execution_environment: p.ref('execution_environments', { help: 'Execution environment to launch with.' }),
  scm_branch: p.string({ nullable: true, help: 'Project branch to launch with.' }),
  job_type: p.choice([...JOB_TYPES, ''], { nullable: true, help: 'Whether to run the playbook or only check it.' }),
  job_tags: p.string({ nullable: true, help: 'Tags to run, separated by commas.' }),
  skip_tags: p.string({ nullable: true, help: 'Tags to skip, separated by commas.' }),
  limit: p.string({ nullable: true, help: 'Host pattern to limit the job to.' }),
  diff_mode: p.boolean({ nullable: true, help: 'Whether the job shows the changes it makes to files.' }),
  verbosity: p.choice(VERBOSITIES, { nullable: true, help: 'How much the job prints.' }),
  forks: p.integer({ nullable: true, help: 'How many hosts the job works on at once.' }),
  job_slice_count: p.integer({ nullable: true, help: 'How many slices to divide the job into.' }),
  timeout: p.integer({ nullable: true, help: 'Seconds after which the job is cancelled.' }),
};

export const promptRelations = {
  credentials: p.refs('credentials', { help: 'Credentials to launch with.' }),
  labels,
  instance_groups,
};
