// A module and a resolver of your own.
// Try it: towerkit tag --plugin plugin.mjs --name urgent --organization Default --sandbox
import { defineResource, p } from 'towerkit';

export const modules = {
  tag: defineResource({
    endpoint: 'labels',
    summary: 'Make sure that a label exists.',
    identity: ['name', 'organization'],
    params: {
      name: p.name({ required: true, help: 'Text of the label.' }),
      organization: p.ref('organizations', { required: true, help: 'Organization that owns it.' }),
    },
  }),
};

// In YAML: `password: !base64 czNjcjN0`. What a resolver gives is treated as a secret.
export const resolvers = {
  base64: (text) => Buffer.from(text, 'base64').toString(),
};
