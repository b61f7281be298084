import {
  ApiError,
  defineResource,
  didYouMean,
  dig,
  InputError,
  mapLeaves,
  own,
  p,
  type TowerModule,
  unordered,
  withoutService,
} from '../src/kit.ts';
import { needingDefinitions } from './shared/assignments.ts';

/** The server reads only what follows the service's prefix (`awx.` or `shared.`), and answers with its own spelling. */
function asStored(wanted: unknown, stored: unknown): unknown {
  return mapLeaves(
    wanted,
    (name) => [stored].flat().find((other) => withoutService(other) === withoutService(name)) ?? name,
  );
}

/** Refuses a content type or permission that the server does not have, so that a plan fails where the apply would. */
async function checkPermissions(module: TowerModule, type: string, permissions: readonly string[]): Promise<void> {
  const reply = await module
    .get_endpoint('role_metadata')
    .catch((error: unknown) => (error instanceof ApiError && error.status === 404 ? undefined : Promise.reject(error)));
  const allowed = dig(reply?.body, 'allowed_permissions') as Record<string, string[]> | undefined;
  if (!allowed) return;
  const types = Object.keys(allowed);
  const known = own(allowed, String(asStored(type, types)));
  const message = `must be one of ${types.join(', ')}.`;
  if (!known) throw new InputError([{ path: ['content_type'], message }]);
  const problems = permissions.flatMap((name, index) => {
    const message = `${name} is not a permission on ${type}.${didYouMean(name, known)}`;
    return known.includes(String(asStored(name, known))) ? [] : [{ path: ['permissions', index], message }];
  });
  if (problems.length) throw new InputError(problems);
}

const resource = defineResource({
  endpoint: 'role_definitions',
  summary: 'Create, update or delete a role of your own: a named set of permissions.',
  identity: ['name'],
  fixed: ['content_type'],
  neededToCreate: ['content_type', 'permissions'],
  rules: { needs: ['content_type', 'permissions'].map((option) => ({ oneOf: [option], state: 'present' })) },
  list: { name: 'role_definitions', rank: 225 },
  traits: {
    forms: { permissions: { ...unordered, settle: asStored }, content_type: { settle: asStored } },
    // The server makes a Compat definition the first time that an older role without a managed one is granted. It is
    // also the only one to make those on the whole system, which it does not always mark as managed.
    isBuiltIn: ({ name, content_type }) => String(name).endsWith(' Compat') || content_type === null,
    // Servers list the permissions in orders of their own.
    derivedOptions: async ({ permissions }) => ({ permissions: (permissions as string[]).toSorted() }),
  },
  rows: {} as { role_definitions: { content_type: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the role.' }),
    content_type: p.string({
      help: 'Kind of object that it is given on, such as awx.inventory. It cannot be changed later.',
    }),
    permissions: p.strings({ help: 'What it allows, such as awx.view_inventory.' }),
    description: p.string({ help: 'Whom the role is for.' }),
  },
  async run({ module, args: { content_type, permissions = [] }, existing, converge }) {
    if (module.compare_fields('role_definitions', existing ?? {}, { permissions }).length)
      await checkPermissions(module, String(content_type), permissions);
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
