import { defineResource, p } from '../src/kit.ts';
import { needingDefinitions } from './shared/assignments.ts';
import { checkPermissions, definitionTraits } from './shared/definitions.ts';

const resource = defineResource({
  endpoint: 'role_definitions',
  summary: 'Create, update or delete a custom role: a named set of permissions.',
  identity: ['name'],
  fixed: ['content_type'],
  neededToCreate: ['content_type', 'permissions'],
  rules: { needs: ['content_type', 'permissions'].map((option) => ({ oneOf: [option], state: 'present' })) },
  list: { name: 'role_definitions', rank: 225 },
  traits: {
    ...definitionTraits,
    // The server makes a Compat definition the first time that an older role without a managed one is granted. It is
    // also the only one to make those on the whole system, which it does not always mark as managed.
    isBuiltIn: ({ name, content_type }) => String(name).endsWith(' Compat') || content_type === null,
  },
  rows: {} as { role_definitions: { content_type: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the role.' }),
    content_type: p.string({
      help: 'Kind of object that the role applies to, such as awx.inventory. It cannot be changed later.',
    }),
    permissions: p.strings({ help: 'What it allows, such as awx.view_inventory.' }),
    description: p.string({ help: 'Description of the role.' }),
  },
  async run({ module, args: { content_type, permissions = [] }, existing, converge }) {
    if (module.compare_fields('role_definitions', existing ?? {}, { permissions }).length)
      await checkPermissions(module, 'role_metadata', String(content_type), permissions);
    const { item } = await converge();
    return module.finish({ id: item.id });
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

export const role_definition: typeof resource = {
  ...resource,
  run: (module, args) => needingDefinitions(resource.run(module, args)),
};
