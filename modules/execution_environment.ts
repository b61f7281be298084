import { defineResource, p } from '../src/kit.ts';

export const execution_environment = defineResource({
  endpoint: 'execution_environments',
  summary: 'Create, update or delete an execution environment.',
  identity: ['name'],
  neededToCreate: ['image'],
  list: { name: 'execution_environments', rank: 110, perEnvironment: true, clears: ['pull'], unenforced: ['image'] },
  traits: { assignable: true, fates: { organization: 'deleted' }, exportAs: 'execution_environments' },
  params: {
    name: p.name({ required: true, help: 'Name of the execution environment.' }),
    image: p.string({ help: 'Container image, with its registry and tag.' }),
    description: p.string({ help: 'What the image holds.' }),
    organization: p.ref('organizations', { help: 'Organization that may use it; everyone if there is none.' }),
    credential: p.ref('credentials', { help: 'Credential for the registry.' }),
    pull: p.choice(['always', 'missing', 'never', ''], {
      default: 'missing',
      initial: 'missing',
      help: 'When to pull the image. Empty leaves that to the container runtime.',
    }),
  },
  examples: [
    {
      title: 'Register an image',
      args: {
        name: 'Network tools',
        organization: 'Acme',
        image: 'registry.example.org/automation/network:2.1',
        pull: 'always',
      },
    },
  ],
});
