import { type Item, p } from '../../src/kit.ts';

export const copy_from = p.string({
  field: false,
  help: 'Name or id of an object to copy if this one does not exist. The other options then apply to the copy.',
});

export const update_secrets = p.boolean({
  default: true,
  field: false,
  help: 'The server never shows a stored secret, so it cannot be compared. true sends secrets on every run, which counts as a change. false sends only those that are not stored yet.',
});

export const custom_virtualenv = p.string({
  field: false,
  help: 'Ignored, with a warning, so that old playbooks still run: execution environments have replaced it.',
  obsolete: 'has no effect, since execution environments replaced virtual environments.',
});

export const instance_groups = p.refs('instance_groups', {
  ordered: true,
  help: 'Instance groups to run on, in order of preference.',
});

export const labels = p.refs('labels', { help: 'Its labels. They must exist already.' });

export const notifications = {
  notification_templates_started: p.refs('notification_templates', { help: 'Notifications sent when a job starts.' }),
  notification_templates_success: p.refs('notification_templates', { help: 'Notifications sent when a job succeeds.' }),
  notification_templates_error: p.refs('notification_templates', { help: 'Notifications sent when a job fails.' }),
};

export const notification_templates_approvals = p.refs('notification_templates', {
  help: 'Notifications sent when a workflow waits for approval.',
});

export const interval = p.number({
  default: 2,
  field: false,
  help: 'Longest pause between checks of the status, in seconds.',
});

export const WEBHOOK_KEY = {
  what: 'webhook keys',
  has: ({ webhook_service }: Item): boolean => Boolean(webhook_service),
};

export const JOB_TYPES = ['run', 'check'] as const;
export const VERBOSITIES = [0, 1, 2, 3, 4, 5] as const;

export const new_organization = p.ref('organizations', { field: false, help: 'New organization, to move it there.' });
