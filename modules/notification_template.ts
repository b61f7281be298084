import {
  asMap,
  defineResource,
  type Fields,
  filterValues,
  isEmpty,
  isMap,
  MASK,
  mapLeaves,
  mapValues,
  own,
  p,
  withoutEmpty,
} from '../src/kit.ts';
import { copy_from, update_secrets } from './shared/options.ts';

/** The server keeps every message that is not replaced, so one is cleared by blanking its texts. */
function mergeMessages(wanted: unknown, stored: unknown): unknown {
  if (!isMap(stored)) return wanted;
  if (isEmpty(wanted)) return mapLeaves(stored, (leaf) => (leaf === null ? null : ''));
  return { ...stored, ...mapValues(asMap(wanted), (member, key) => mergeMessages(member, own(stored, key))) };
}

/** The settings that the server fills in with something that is not empty. */
const FILLED_IN: Fields = { timeout: 30, http_method: 'POST', disable_ssl_verification: false };

/** The server fills in defaults for a service's settings, and refuses a map that is not complete. */
function mergeConfiguration(wanted: unknown, stored: unknown, { exact }: { exact: boolean }): Fields {
  const given = mapValues(asMap(wanted), (value, key) => (value === MASK ? (own(asMap(stored), key) ?? '') : value));
  const defaults = filterValues(FILLED_IN, (_, key) => key in asMap(stored));
  // A webhook's address and headers are secrets, which are never cleared by being left out.
  const secrets = filterValues(asMap(stored), (_, key) => /url$|^headers$/.test(key));
  return { ...(exact ? { ...defaults, ...secrets } : asMap(stored)), ...given };
}

/** An empty setting equals an absent one. An empty header is still sent, so it counts. */
function viewConfiguration(value: unknown): Fields {
  return filterValues(asMap(value), (member) => !isEmpty(member));
}

export const notification_template = defineResource({
  endpoint: 'notification_templates',
  summary: 'Create, update or delete a notification template.',
  identity: ['name', 'organization'],
  neededToCreate: ['organization', 'notification_type', 'notification_configuration'],
  list: {
    name: 'notifications',
    rank: 120,
    role: 'notification_templates',
    braces: ['messages'],
    unenforced: ['notification_configuration'],
  },
  traits: {
    assignable: true,
    forms: {
      notification_configuration: { settle: mergeConfiguration, view: viewConfiguration },
      messages: {
        settle: (wanted, stored, { exact }) => mergeMessages(wanted, exact ? mergeMessages({}, stored) : stored),
        view: withoutEmpty,
        padded: true,
      },
    },
    exportAs: 'notification_templates',
    listedIfUnused: true,
    rights: {
      admin: { olderRoles: ['organization.notification_admin'] },
      read: { olderRoles: ['organization.notification_admin', 'organization.auditor'] },
    },
  },
  rows: {} as { notification_templates: { messages: Fields | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the notification template.' }),
    organization: p.ref('organizations', { help: 'Organization that owns it.' }),
    description: p.string({ help: 'Description of the notification template.' }),
    notification_type: p.choice(
      ['awssns', 'email', 'grafana', 'irc', 'mattermost', 'pagerduty', 'rocketchat', 'slack', 'twilio', 'webhook'],
      { help: 'The service that it sends through.' },
    ),
    notification_configuration: p.map({
      secret: true,
      help: 'Settings for that service. Those that are left out keep their values.',
    }),
    messages: p.map({
      initial: { started: null, success: null, error: null, workflow_approval: null },
      help: 'Your own message and body for started, success, error and workflow_approval.',
    }),
    update_secrets,
    copy_from,
  },
  async run({ module, args, existing, source, fields, converge }) {
    const old = existing ?? source;
    if (old && args.notification_type && args.notification_type !== old.notification_type) {
      // One service's settings, and its password above all, are not for another.
      const dropped = mapValues(old.notification_configuration as Fields, () => undefined);
      fields.notification_configuration = { ...dropped, ...args.notification_configuration };
    }
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Call a webhook',
      args: {
        name: 'Status board',
        organization: 'Default',
        notification_type: 'webhook',
        notification_configuration: { url: 'http://127.0.0.1:9/hooks/jobs', headers: { 'X-Board': 'operations' } },
        messages: { error: { body: '{"failed": "{{ job.name }}"}' } },
      },
    },
    {
      title: 'Send mail, and leave the password alone from then on',
      args: {
        name: 'Mail on-call',
        organization: 'Default',
        notification_type: 'email',
        notification_configuration: {
          host: 'localhost',
          port: 587,
          username: 'awx',
          password: 'example-Passw0rd',
          use_tls: true,
          use_ssl: false,
          sender: 'awx@example.org',
          recipients: ['oncall@example.org'],
        },
        update_secrets: false,
      },
    },
  ],
});
