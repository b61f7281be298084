import { asMap, asMaps, defineResource, p, type Refuses, withoutEmpty } from '../../src/kit.ts';
import { update_secrets } from '../shared/options.ts';
import { fault } from '../shared/refusals.ts';

/** The server gives the type `string` to each field that has none. */
function withTypedFields(inputs: unknown): unknown {
  const fields = asMaps(asMap(inputs).fields).map((field) => ({ type: 'string', ...field }));
  return withoutEmpty({ ...asMap(inputs), fields });
}

const refusedFields: Refuses = async (row, sent, rows) => {
  const [user] = row.id ? await rows.find('eda:credentials', { credential_type: row.id }) : [];
  return Object.keys(sent).flatMap((field) => [
    ...fault(row.managed, field, 'cannot be changed on a built-in type.'),
    ...fault(
      !row.managed && user && /^(inputs|injectors)$/.test(field),
      field,
      `cannot be changed while the credential "${user?.name}" has this type.`,
    ),
  ]);
};

export const eda_credential_type = defineResource({
  service: 'eda',
  endpoint: 'credential_types',
  summary: 'Create, update or delete a credential type of Event-Driven Ansible.',
  identity: ['name'],
  neededToCreate: ['inputs'],
  list: { name: 'credential_types', rank: 400, braces: ['injectors'], ignores: ['namespace', 'kind'] },
  traits: { forms: { inputs: { view: withTypedFields } }, refuses: { fields: refusedFields } },
  params: {
    name: p.name({ required: true, help: 'Name of the type.' }),
    description: p.string({ help: 'Description of the credential type.' }),
    inputs: p.map({ help: 'The fields that its credentials have. This replaces the whole stored value.' }),
    injectors: p.map({
      help: 'How the inputs are passed to a rulebook, for example as extra_vars. This replaces the whole stored value.',
    }),
    update_secrets,
  },
  examples: [
    {
      title: 'Pass a queue login to rulebooks',
      args: {
        name: 'Message queue',
        inputs: {
          fields: [
            { id: 'username', label: 'Username' },
            { id: 'password', label: 'Password', secret: true },
          ],
        },
        injectors: { extra_vars: { queue_user: '{{ username }}', queue_password: '{{ password }}' } },
      },
    },
  ],
});
