import { asMap, asMaps, defineResource, InputError, p, withoutEmpty } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';

/** The server gives the type `string` to each field that has none. */
function withTypedFields(inputs: unknown): unknown {
  const fields = asMaps(asMap(inputs).fields).map((field) => ({ type: 'string', ...field }));
  return withoutEmpty({ ...asMap(inputs), fields });
}

export const credential_type = defineResource({
  endpoint: 'credential_types',
  summary: 'Create, update or delete a credential type.',
  identity: ['name'],
  neededToCreate: ['kind'],
  list: { name: 'credential_types', rank: 80, defaults: { kind: 'cloud' }, braces: ['injectors'] },
  traits: {
    qualifiers: ['kind'],
    forms: { inputs: { view: withTypedFields } },
    exportAs: 'credential_types',
    listedIfUnused: true,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the type.' }),
    description: p.string({ help: 'Description of the credential type.' }),
    kind: p.choice(['ssh', 'vault', 'net', 'scm', 'cloud', 'insights'], {
      help: 'Use cloud or net. The other kinds are only for built-in credential types.',
    }),
    inputs: p.map({ help: 'The fields that its credentials have. This replaces the whole stored value.' }),
    injectors: p.map({
      help: 'How the inputs are passed to a job: as env, extra_vars or file. This replaces the whole stored value.',
    }),
    update_secrets,
  },
  async run({ module, args: { kind }, existing, converge }) {
    if (kind && kind !== existing?.kind && kind !== 'cloud' && kind !== 'net') {
      throw new InputError([{ path: ['kind'], message: `must be cloud or net for a type of your own, not ${kind}.` }]);
    }
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Pass an API key to jobs',
      args: {
        name: 'Monitoring API',
        kind: 'cloud',
        inputs: { fields: [{ id: 'api_key', label: 'API key', secret: true }], required: ['api_key'] },
        injectors: { env: { MONITORING_KEY: '{{ api_key }}' } },
      },
    },
  ],
});
