import { defineResource, p } from '../../src/kit.ts';
import { lacking, leaveOutLacking, organization, prune } from './shared.ts';

const NEWER_FIELDS = ['pull_policy'];

export const eda_decision_environment = defineResource({
  service: 'eda',
  endpoint: 'decision_environments',
  summary: 'Create, update or delete a decision environment, the image in which rulebooks run.',
  identity: ['name'],
  neededToCreate: ['image_url', 'organization'],
  list: { name: 'decision_environments', rank: 450, perEnvironment: true, renames: { eda_credential: 'credential' } },
  traits: {
    fates: { organization: 'deleted', eda_credential: 'refused' },
    serverFields: (row) => lacking(row, NEWER_FIELDS),
    assignable: true,
    prune,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the decision environment.' }),
    organization,
    description: p.string({ help: 'Description of the environment.' }),
    image_url: p.string({ help: 'Container image, with its registry and tag.' }),
    credential: p.ref('eda:credentials', { field: 'eda_credential', help: 'Credential for the registry.' }),
    pull_policy: p.choice(['always', 'missing', 'never'], { initial: 'always', help: 'When to pull the image.' }),
  },
  async run({ module, existing, fields, converge }) {
    const { item } = await converge({ on_create: leaveOutLacking(module, existing, fields, NEWER_FIELDS) });
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Register an image',
      args: { name: 'Rulebook image', organization: 'Default', image_url: 'registry.example.org/automation/rules:1.0' },
    },
  ],
});
