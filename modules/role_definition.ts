import { defineResource, mapLeaves, p, unordered } from '../src/kit.ts';

/** The server reads only what follows the service's prefix (`awx.` or `shared.`), and answers with its own spelling. */
function asStored(wanted: unknown, stored: unknown): unknown {
  const bare = (name: unknown): string => String(name).replace(/.*\./, '');
  return mapLeaves(wanted, (name) => [stored].flat().find((other) => bare(other) === bare(name)) ?? name);
}

export const role_definition = defineResource({
  endpoint: 'role_definitions',
  summary: 'Create, update or delete a role of your own: a named set of permissions.',
  identity: ['name'],
  fixed: ['content_type'],
  traits: {
    forms: { permissions: { ...unordered, settle: asStored }, content_type: { settle: asStored } },
    // The server makes such a definition the first time that an older role without a managed one is granted.
    isBuiltIn: ({ name }) => String(name).endsWith(' Compat'),
  },
  params: {
    name: p.name({ required: true, help: 'Name of the role.' }),
    content_type: p.string({
      required: true,
      help: 'Kind of object that it is given on, such as awx.inventory. It cannot be changed later.',
    }),
    permissions: p.strings({ required: true, help: 'What it allows, such as awx.view_inventory.' }),
    description: p.string({ help: 'Whom the role is for.' }),
  },
  examples: [
    {
      title: 'Define a role that runs a template',
      args: {
        name: 'Launcher',
        content_type: 'awx.jobtemplate',
        permissions: ['awx.view_jobtemplate', 'awx.execute_jobtemplate'],
      },
    },
  ],
});
