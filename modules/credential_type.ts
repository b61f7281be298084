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
    description: p.string({ help: 'What its credentials give access to.' }),
    kind: p.choice(['ssh', 'vault', 'net', 'scm', 'cloud', 'insights'], {
      help: 'A type of your own is cloud or net; the other kinds are built in.',
    }),
    inputs: p.map({ help: 'The fields that its credentials have. Replaced whole.' }),
    injectors: p.map({ help: 'How those reach a job: as env, extra_vars or file. Replaced whole.' }),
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
