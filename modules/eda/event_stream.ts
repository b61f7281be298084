import { asMaps, defineResource, p } from '../../src/kit.ts';
import { leaveOutLacking, organization, prune } from './shared.ts';

const NEWER_FIELDS = ['uuid'];

export const eda_event_stream = defineResource({
  service: 'eda',
  endpoint: 'event_streams',
  summary: 'Create, update or delete an event stream, an address to which other systems post events.',
  identity: ['name'],
  neededToCreate: ['credential_name', 'organization'],
  list: {
    name: 'event_streams',
    rank: 440,
    perEnvironment: true,
    renames: { additional_data_headers: 'headers' },
    opposites: { test_mode: 'forward_events' },
    ignores: ['event_stream_type'],
  },
  traits: {
    fates: { organization: 'deleted', eda_credential: 'refused' },
    serverFields: () => ['uuid'],
    generated: { what: 'addresses', has: () => true },
    async onDelete({ name }, rows) {
      const activations = await rows.find('eda:rulebook_activations', {});
      const users = activations.filter((row) => asMaps(row.event_streams).some((one) => one.event_stream === name));
      return { broken: users.map((row) => ({ row, lacks: 'event_streams' })) };
    },
    assignable: true,
    prune,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the event stream.' }),
    organization,
    credential_name: p.ref('eda:credentials', {
      aliases: ['credential'],
      field: 'eda_credential',
      help: 'Credential with which senders are checked. It has one of the Event Stream types.',
    }),
    headers: p.string({
      field: 'additional_data_headers',
      help: 'HTTP headers to pass on with each event, separated by commas.',
    }),
    forward_events: p.boolean({
      default: false,
      help: 'Pass events on to activations. Otherwise the server only shows the last one, for testing.',
    }),
    uuid: p.string({ help: 'The UUID in its address. The server generates one unless it is given.' }),
    event_stream_type: p.string({
      aliases: ['type'],
      field: false,
      help: "Ignored, with a warning, so that old playbooks still run: the credential's type decides it.",
      obsolete: "has no effect, since the credential's type decides it.",
    }),
  },
  async run({ module, existing, fields, converge }) {
    const { item } = await converge({ on_create: leaveOutLacking(module, existing, fields, NEWER_FIELDS) });
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Take alerts from a monitoring system',
      args: { name: 'Alerts', organization: 'Default', credential_name: 'Alert token', forward_events: true },
    },
  ],
});
