import { defineResource, p } from '../../src/kit.ts';
import { checkPermissions, definitionTraits } from '../shared/definitions.ts';
import { atGateway, state } from './common.ts';

export const gateway_role_definition = defineResource({
  ...atGateway,
  endpoint: 'role_definitions',
  summary: 'Create, update or delete a custom role at the gateway: a named set of permissions.',
  fixed: ['content_type'],
  neededToCreate: ['permissions'],
  list: { name: 'role_definitions', rank: 226, perEnvironment: true },
  traits: {
    ...definitionTraits,
    // A map has its role as a name, so the server deletes the role without a word and the map then grants nothing.
    async onDelete({ name }, rows) {
      const maps = (await rows.find('gateway:authenticator_maps', {})).filter(({ role }) => role === name);
      return { broken: maps.map((row) => ({ row: { ...row, type: 'gateway_authenticator_map' }, lacks: 'role' })) };
    },
  },
  rows: {} as { 'gateway:role_definitions': { content_type: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the role.' }),
    content_type: p.string({
      help: 'Kind of object that the role applies to, such as awx.inventory or eda.project. Without one, it applies to the whole system.',
    }),
    permissions: p.strings({ help: 'What it allows, such as awx.view_inventory.' }),
    description: p.string({ help: 'Description of the role.' }),
    state,
  },
  async run({ module, args: { content_type, permissions }, existing, fields, converge }) {
    const type = existing?.content_type ?? content_type;
    if (!existing && !type) fields.content_type = undefined;
    if (type && module.compare_fields('gateway:role_definitions', existing ?? {}, { permissions }).length)
      await checkPermissions(module, 'gateway:role_metadata', String(type), permissions ?? []);
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Define a role that renames an organization',
      args: {
        name: 'Organization Editor',
        content_type: 'shared.organization',
        permissions: ['shared.view_organization', 'shared.change_organization'],
      },
    },
  ],
});
