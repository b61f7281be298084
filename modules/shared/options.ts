import { type Item, p } from '../../src/kit.ts';

export const copy_from = p.string({
  field: false,
  help: 'Name or id of one to copy if this one does not exist. The other options then apply to the copy.',
});

export const update_secrets = p.boolean({
  default: true,
  field: false,
  help: 'A stored secret cannot be compared: true writes it on every run, false only where none is stored.',
});

export const custom_virtualenv = p.string({
  field: false,
  help: 'Accepted for old playbooks, with a warning: execution environments have replaced it.',
  obsolete: 'has no effect, since execution environments replaced virtual environments.',
});

export const instance_groups = p.refs('instance_groups', {
  ordered: true,
  help: 'Instance groups to run on, in order of preference.',
});

export const labels = p.refs('labels', { help: 'Labels to carry. They must exist.' });

export const notifications = {
  notification_templates_started: p.refs('notification_templates', { help: 'Notifications sent when a job starts.' }),
  notification_templates_success: p.refs('notification_templates', { help: 'Notifications sent when a job succeeds.' }),
  notification_templates_error: p.refs('notification_templates', { help: 'Notifications sent when a job fails.' }),
};

export const notification_templates_approvals = p.refs('notification_templates', {
  help: 'Notifications sent when a workflow waits for approval.',
});

export const interval = p.number({ default: 2, field: false, help: 'Longest pause between polls, in seconds.' });

export const WEBHOOK_KEY = {
  what: 'webhook keys',
  has: ({ webhook_service }: Item): boolean => Boolean(webhook_service),
};

export const JOB_TYPES = ['run', 'check'] as const;
export const VERBOSITIES = [0, 1, 2, 3, 4, 5] as const;

export const new_organization = p.ref('organizations', { field: false, help: 'Organization to move it to.' });
