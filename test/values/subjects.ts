import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { mapValues, toJson } from '../../src/base/values.ts';
import { SAMPLES } from '../sync/harness.ts';
import { map, mapOf, number, text } from './awkward.ts';

/**
 * An object to fill with awkward values: its module, the options that create it, and values for the options that must
 * have a certain shape. Any other option that creates it stays as it is, since it decides what the rest may be.
 */
export type Subject = [module: string, args: Record<string, unknown>, shapes?: Record<string, fc.Arbitrary<unknown>>];

export const PASSWORD = 'awkward-Passw0rd';

const question = (type: string, more) =>
  fc.record(
    {
      variable: text.map((name) => type + name),
      question_name: text,
      type: fc.constant(type),
      required: fc.constant(false),
      question_description: text,
      ...more,
    },
    { requiredKeys: ['variable', 'question_name', 'type', 'required'] },
  );
const limit = fc.constantFrom(null, 0, 9);
const survey_spec = fc.record({
  name: text,
  description: text,
  spec: fc.tuple(
    question('textarea', { default: text, min: limit, max: limit, choices: fc.constantFrom('', []) }),
    question('float', { default: number }),
    question('multiselect', {}).chain((one) =>
      fc.oneof(fc.array(text, { maxLength: 3 }), text).map((choices) => ({ ...one, choices })),
    ),
  ),
});
const message = fc.record({
  message: fc.constantFrom('', '{{ job.id }}', '{  { x }}', 'no'),
  body: fc.constantFrom(null, ' a\n'),
});

// The server takes other values for these in an update, but refuses them when the object is created again.
const off = fc.constantFrom(null, false);
const manual = { scm_clean: off, scm_delete_on_update: off, scm_track_submodules: off, scm_update_on_launch: off };
const unsliced = { job_slice_count: fc.constantFrom(null, 0, 1) };

/** Settings that have no effect on a server without single sign-on, with values for each. */
export const SETTINGS = fc.record({
  CUSTOM_LOGIN_INFO: text.map((one) => `${one}Hello${one}`),
  SOCIAL_AUTH_USER_FIELDS: fc.constantFrom(null, [], ['email', ' no ']),
  SOCIAL_AUTH_GITHUB_TEAM_MAP: fc.constantFrom(null, {}, { '{{ x }}': { organization: '1.0', users: [] } }),
  SOCIAL_AUTH_SAML_SP_EXTRA: fc.option(map),
});

/** What the subjects run, and which is not rebuilt with them. The template asks for everything. */
export function fixturesOf(prefix: string): Subject[] {
  const name = `${prefix}fixture`;
  const asks = Object.keys(modules.job_template.params).filter((option) => option.startsWith('ask_'));
  return [
    ['organization', { name }],
    ['project', { name, organization: name, scm_type: 'git', scm_url: SAMPLES, allow_override: true }],
    ['inventory', { name, organization: name }],
    [
      'job_template',
      {
        name,
        project: name,
        inventory: name,
        playbook: 'hello_world.yml',
        ...Object.fromEntries(asks.map((ask) => [ask, true])),
      },
    ],
  ];
}

/** At least one object of each kind, each after those that it refers to. Nothing in them makes the server call another. */
export function subjectsOf(prefix: string): Subject[] {
  const [name, fixture] = [`${prefix}subject`, `${prefix}fixture`];
  const owned = { name, organization: name };
  const runs = { unified_job_template: { name: fixture, type: 'job_template' } };
  const mail = { host: 'mail.invalid', port: 25, username: '', password: '', use_tls: false, use_ssl: false };
  const notification_configuration = { ...mail, sender: 'a', recipients: ['b'], timeout: 30 };
  const definition = { content_type: 'awx.inventory', permissions: ['awx.view_inventory'] };
  const field = fc.record({ id: fc.constant('x'), label: text, help_text: text, default: text });
  const store = {
    name: `${name}-store`,
    organization: name,
    credential_type: 'CyberArk Central Credential Provider Lookup',
  };
  return [
    ['instance_group', { name, is_container_group: false }],
    ['instance_group', { name: `${name}-pods`, is_container_group: true }, { pod_spec_override: map.map(toJson) }],
    ['organization', { name }],
    [
      'user',
      { username: name, password: PASSWORD },
      { email: fc.constantFrom('', 'Ann@Example.ORG', "o'x+{y}@a.invalid") },
    ],
    ['team', owned],
    ['label', owned],
    ['role_definition', { name, ...definition }, mapValues(definition, (value) => fc.constant(value))],
    [
      'credential_type',
      { name, kind: 'cloud', inputs: { fields: [{ id: 'x', label: 'X' }] } },
      {
        inputs: fc.record({ fields: fc.tuple(field) }),
        injectors: fc.record({ extra_vars: fc.record({ a: fc.constantFrom('', '{{ x }}', '{  { x }}', '5e-05') }) }),
      },
    ],
    [
      'credential',
      { ...owned, credential_type: 'Machine' },
      { inputs: fc.record({ username: text.filter(Boolean), become_method: text.filter(Boolean) }) },
    ],
    ['credential', { ...store, inputs: { url: 'https://store.invalid', app_id: PASSWORD } }],
    [
      'credential_input_source',
      {
        input_field_name: 'password',
        target_credential: name,
        source_credential: store.name,
        metadata: { object_query: 'a' },
      },
      { metadata: fc.record({ object_query: text, reason: text }) },
    ],
    ['execution_environment', { ...owned, image: 'registry.invalid/ee:1' }],
    [
      'notification_template',
      { ...owned, notification_type: 'email', notification_configuration },
      {
        notification_configuration: fc
          .record({
            username: text,
            sender: text,
            recipients: fc.array(text, { minLength: 1, maxLength: 2 }),
            more: mapOf(text, 2),
          })
          .map((more) => ({ ...notification_configuration, ...more })),
        messages: fc.record({ started: message, workflow_approval: fc.record({ denied: message }) }),
      },
    ],
    ['project', { ...owned, scm_type: '', scm_url: '', local_path: undefined }, manual],
    ['inventory', { ...owned, kind: '' }, { host_filter: fc.constantFrom(null, '', 'name="a%20b"') }],
    ['inventory_source', { name, inventory: name, source: 'scm', source_project: fixture }],
    [
      'application',
      { ...owned, authorization_grant_type: 'password', client_type: 'public' },
      { redirect_uris: fc.constantFrom([], ['https://a.invalid/?a=1,2', 'https://b.invalid/{{x}}']) },
    ],
    ['host', { name, inventory: name }],
    ['group', { name: `${name}-group`, inventory: name, hosts: [name] }],
    [
      'job_template',
      { name, project: fixture, inventory: name, playbook: 'hello_world.yml', credentials: [name] },
      { survey_spec, playbook: text },
    ],
    ['workflow_job_template', { ...owned, labels: [name] }, { survey_spec }],
    ['workflow_job_template_node', { identifier: name, workflow_job_template: name, ...runs }, unsliced],
    ['schedule', { name, ...runs, rrule: 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1' }, unsliced],
  ];
}
