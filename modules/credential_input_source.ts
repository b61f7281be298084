import { defineResource, p } from '../src/kit.ts';

export const credential_input_source = defineResource({
  endpoint: 'credential_input_sources',
  summary: 'Link one input of a credential to an external secret store, or remove that link.',
  identity: ['input_field_name', 'target_credential'],
  neededToCreate: ['source_credential'],
  list: { name: 'credential_input_sources', rank: 100 },
  traits: {
    copiedWithHolder: true,
    completesHolder: true,
    fates: { source_credential: 'deleted' },
    reverseFilters: { source_credential: 'target_input_sources' },
  },
  params: {
    input_field_name: p.string({ required: true, help: 'The input to fill, such as password.' }),
    target_credential: p.ref('credentials', { required: true, help: 'Credential that has the input.' }),
    source_credential: p.ref('credentials', { help: 'Credential for the secret store.' }),
    metadata: p.map({ help: 'Where the secret is in the store. This replaces the whole stored value.' }),
    description: p.string({ help: 'Description of the link.' }),
  },
  examples: [
    {
      title: 'Fetch a password from HashiCorp Vault',
      args: {
        input_field_name: 'password',
        target_credential: 'My repositories',
        source_credential: 'Secret store',
        metadata: { secret_path: '/kv/git', secret_key: 'deploy_token' },
      },
    },
  ],
});
