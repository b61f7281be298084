import { defineResource, p } from '../src/kit.ts';

export const label = defineResource({
  endpoint: 'labels',
  summary: 'Create or rename a label. The server deletes a label itself once nothing uses it.',
  identity: ['name', 'organization'],
  list: { name: 'labels', rank: 50 },
  traits: { prune: false, droppedWhenUnused: true, listedIfUnused: true },
  params: {
    name: p.name({ required: true, help: 'Name of the label.' }),
    organization: p.ref('organizations', { required: true, help: 'Organization that owns it.' }),
    state: p.choice(['present', 'exists', 'enforced'], {
      default: 'present',
      field: false,
      help: 'present creates or renames it, exists creates it only if it is missing.',
    }),
  },
  examples: [{ title: 'Create a label', args: { name: 'nightly', organization: 'Acme' } }],
});
