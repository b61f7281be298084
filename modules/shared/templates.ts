import { type Kind, type Param, p, type Refuses } from '../../src/kit.ts';
import { copy_from, labels, notifications } from './options.ts';
import { fault, kindOfCredential, linked } from './refusals.ts';

export function ask<const Alias extends string = never>(
  what: string,
  ...aliases: Alias[]
): Param<boolean, boolean, { stored: boolean; field: undefined; alias: Alias; default: undefined }> {
  return p.boolean({ aliases, help: `Prompt for ${what} on launch.` });
}

/** What job templates and workflows have in common. */
export const templateOptions = {
  copy_from,
  description: p.string({ help: 'A description of it.' }),
  extra_vars: p.map({ help: 'Variables for its jobs. This replaces the whole stored value.' }),
  survey_enabled: p.boolean({ help: 'Whether the survey is asked at launch.' }),
  webhook_service: p.choice(['github', 'gitlab', 'bitbucket_dc', ''], {
    help: 'Service whose webhooks may launch it.',
  }),
  webhook_credential: p.ref('credentials', { help: 'Token for reporting back to that service.' }),
  ask_scm_branch_on_launch: ask('the project branch'),
  ask_tags_on_launch: ask('the tags to run', 'ask_tags'),
  ask_skip_tags_on_launch: ask('the tags to skip', 'ask_skip_tags'),
  ask_labels_on_launch: ask('labels', 'ask_labels'),
  labels,
  ...notifications,
};

export const SURVEY_HELP =
  'The survey: name, description, and spec, a list of questions matched by variable. {} removes it.';

export const refusedWebhook: Refuses = async ({ webhook_credential, webhook_service }, _, rows) => {
  const kind = await kindOfCredential(rows, await linked(rows, 'credentials', webhook_credential));
  return [
    ...fault(webhook_credential && !webhook_service, 'webhook_credential', 'needs a webhook_service.'),
    ...fault(kind && kind !== 'token', 'webhook_credential', 'must be a personal access token.'),
  ];
};

/** What an empty value clears on a template, a workflow or a schedule, through the current configuration roles. */
export const CLEARED_BY_ROLES = [
  ...['labels', 'credentials', 'instance_groups', 'limit', 'job_tags', 'skip_tags'],
  ...['started', 'success', 'error', 'approvals'].map((on) => `notification_templates_${on}`),
];

/** A template's labels, less those that the server keeps because a past job carries them. */
export const labelsOfNoJob: NonNullable<Kind['dropsWith']> = ({ type, id }, api) =>
  api.get_all(`${type}s/${id}/labels`, { unifiedjob_labels__isnull: true });
