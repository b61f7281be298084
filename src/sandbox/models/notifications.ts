import { type Fields, isMap, leavesOf, mapValues, own } from '../../base/values.ts';
import { mustBeMap } from '../engine/decode.ts';
import { invalid, refuse } from '../engine/replies.ts';
import { type Call, choice, each, json, MASK, type Models, NAMED, parent, type Row } from '../engine/schema.ts';
import { copying } from './copies.ts';

const KINDS = {
  text: (value: unknown) => typeof value === 'string',
  secret: (value: unknown) => typeof value === 'string',
  integer: Number.isInteger,
  boolean: (value: unknown) => typeof value === 'boolean',
  list: (value: unknown) => Array.isArray(value) && value.length > 0,
  map: isMap,
};

/** A key's kind, and its default if it may be left out. */
type Key = [keyof typeof KINDS, unknown?];

const texts = (names: string): Record<string, Key> => each(names, ['text']);

const CONFIGURATIONS: Record<string, Record<string, Key>> = {
  awssns: {
    ...each<Key>('aws_region aws_access_key_id sns_topic_arn', ['text', '']),
    ...each<Key>('aws_secret_access_key aws_session_token', ['secret', '']),
  },
  email: {
    ...texts('host username sender'),
    ...each<Key>('use_tls use_ssl', ['boolean']),
    port: ['integer'],
    password: ['secret'],
    recipients: ['list'],
    timeout: ['integer', 30],
  },
  grafana: { grafana_url: ['text'], grafana_key: ['secret'] },
  irc: {
    ...texts('server nickname'),
    port: ['integer'],
    password: ['secret'],
    use_ssl: ['boolean'],
    targets: ['list'],
  },
  mattermost: { mattermost_url: ['text'], mattermost_no_verify_ssl: ['boolean'] },
  pagerduty: { ...texts('subdomain service_key client_name'), token: ['secret'] },
  rocketchat: { rocketchat_url: ['text'], rocketchat_no_verify_ssl: ['boolean'] },
  slack: { token: ['secret'], channels: ['list'] },
  twilio: { ...texts('account_sid from_number'), account_token: ['secret'], to_numbers: ['list'] },
  webhook: {
    url: ['text'],
    http_method: ['text', 'POST'],
    disable_ssl_verification: ['boolean', false],
    username: ['text', ''],
    password: ['secret', ''],
    headers: ['map'],
  },
};

const NO_MESSAGES: Fields = each('started success error workflow_approval', null);

const keysOf = (row: Fields): Record<string, Key> => CONFIGURATIONS[String(row.notification_type)] ?? {};
const isSecret = (row: Fields, name: string): boolean => own(keysOf(row), name)?.[0] === 'secret';

function checkMessages(messages: unknown): string | undefined {
  if (!isMap(messages)) return mustBeMap(messages);
  const stray = Object.keys(messages).find((event) => !Object.hasOwn(NO_MESSAGES, event));
  if (stray) return `"${stray}" is not one of ${Object.keys(NO_MESSAGES).join(', ')}.`;
  const open = leavesOf(messages).find((leaf) => String(leaf).lastIndexOf('{{') > String(leaf).lastIndexOf('}}'));
  return open ? `The template "${open}" has an unclosed expression.` : undefined;
}

/** AWX keeps the stored messages that an update leaves out or sets to null. */
function mergeMessages(old: Fields, sent: Fields): Fields {
  const kept = mapValues(old, (before, key) => {
    const after = own(sent, key);
    if (!isMap(before)) return after === undefined ? before : after;
    return isMap(after) ? mergeMessages(before, after) : before;
  });
  return { ...sent, ...kept };
}

function checkTemplate({ body }: Call, draft: Fields, old?: Row): void {
  const stored = old ? old.messages : {};
  if (isMap(stored) && isMap(draft.messages))
    draft.messages = { ...NO_MESSAGES, ...mergeMessages(stored, draft.messages) };
  if (old && !body.notification_configuration) return;
  const sent = draft.notification_configuration as Fields;
  const problems: string[] = [];
  const filled = mapValues(keysOf(draft), ([kind, initial], name) => {
    const value = Object.hasOwn(sent, name) ? sent[name] : initial;
    if (!KINDS[kind](value)) problems.push(`notification_configuration needs ${name} (${kind}).`);
    return kind === 'secret' && value === MASK && old ? (old.notification_configuration as Fields)[name] : value;
  });
  if (problems.length) refuse({ __all__: [problems.join(' ')] });
  if (!/^(post|put)$/i.test(String(filled.http_method ?? 'POST')))
    invalid('__all__', 'http_method must be POST or PUT.');
  draft.notification_configuration = { ...sent, ...filled };
}

export const NOTIFICATIONS: Models = {
  notification_templates: {
    type: 'notification_template',
    fields: {
      ...NAMED,
      organization: parent('organizations'),
      notification_type: choice(Object.keys(CONFIGURATIONS), { required: true }),
      notification_configuration: json(
        {},
        {
          check: mustBeMap,
          secret: true,
          show: (_, row) =>
            mapValues(row.notification_configuration as Fields, (value, name) =>
              value && isSecret(row, name) ? MASK : value,
            ),
        },
      ),
      messages: json(NO_MESSAGES, { check: checkMessages, nullable: true }),
    },
    unique: ['name', 'organization'],
    order: ['name'],
    naming: ['name', 'organization'],
    actions: { copy: copying() },
    summary: () => ({ recent_notifications: [] }),
    check: checkTemplate,
  },
};
