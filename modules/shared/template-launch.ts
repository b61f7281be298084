import {
  type Fields,
  type Item,
  organizationOf,
  type Param,
  p,
  payloadOf,
  type Ref,
  type Result,
  type TowerModule,
  type WaitOptions,
} from '../../src/kit.ts';
import { checkAnswers } from './answers.ts';
import { JOB_RETURNS, waitOptions } from './jobs.ts';
import { answersOf, type Launch, launch, resolveIn } from './launch.ts';
import { promptFields } from './prompts.ts';

/** What launching a job template and launching a workflow have in common. */
export const launchOptions = {
  organization: p.ref('organizations', { field: false, help: 'Organization that it is in.' }),
  inventory: promptFields.inventory,
  limit: promptFields.limit,
  scm_branch: promptFields.scm_branch,
  tags: p.strings({ field: 'job_tags', help: 'Tags to run.' }),
  skip_tags: p.strings({ help: 'Tags to skip.' }),
  extra_vars: promptFields.extra_data,
  ...waitOptions,
};

export const LAUNCH_RETURNS = { ...JOB_RETURNS, errors: 'When options are refused: the prompt that each needs.' };

interface LaunchArgs extends WaitOptions {
  name: Ref;
  organization?: Ref | null;
  tags?: string[];
  skip_tags?: string[];
  credential_passwords?: Fields;
  wait: boolean;
}

/** Launches a job template or a workflow with the options that `params` declares as fields. */
export async function launchTemplate(
  module: TowerModule,
  type: 'job' | 'workflow_job',
  params: Record<string, Param>,
  args: LaunchArgs,
  info?: Launch['info'],
): Promise<Result & { id: number }> {
  const { credential_passwords } = args;
  module.conceal(credential_passwords);
  const endpoint = `${type}_templates`;
  const template = await resolveIn(module, endpoint, args.name, args.organization);
  const joined = { ...args, tags: args.tags?.join(','), skip_tags: args.skip_tags?.join(',') };
  const answers = answersOf(await payloadOf(module, params, joined, { organization: organizationOf(template) }));
  await checkAnswers(module, template, answers);
  const own = typeof template.inventory === 'number' ? { id: template.inventory, type: 'inventory' } : undefined;
  module.offer({ SOURCE: template, TARGET: (answers.inventory as Item | undefined) ?? own });
  const path = `${endpoint}/${template.id}/launch`;
  const { id } = await launch(
    module,
    { path, type, name: template.name, answers: { ...answers, credential_passwords }, info },
    args,
  );
  return module.finish({ id });
}
