import { defineResource, dig, type OtherUses, p } from '../src/kit.ts';

const SETTING = 'DEFAULT_EXECUTION_ENVIRONMENT';

/** A job that is given no environment runs in the one that the setting names or, without that, in one that the server picks. */
const defaultEnvironment: OtherUses = {
  async find(rows, api) {
    const chosen = dig((await api.get_endpoint('settings/all')).body, SETTING);
    if (typeof chosen === 'number') return [{ of: chosen, by: SETTING, field: 'value' }];
    // A management job is in no organization, so its page shows the server's pick.
    const [job] = await api.get_all('system_job_templates');
    const page = job && (await api.get_endpoint(`system_job_templates/${job.id}`)).body;
    const picked = dig(page, 'summary_fields', 'resolved_environment', 'id');
    // If the server does not say, it may pick any that is in no organization.
    const candidates = rows.filter(({ id, organization }) => (picked ? id === picked : organization === null));
    return candidates.map(({ id }) => ({ of: id, by: SETTING, field: 'default' }));
  },
};

export const execution_environment = defineResource({
  endpoint: 'execution_environments',
  summary: 'Create, update or delete an execution environment.',
  identity: ['name'],
  neededToCreate: ['image'],
  list: { name: 'execution_environments', rank: 110, perEnvironment: true, clears: ['pull'], unenforced: ['image'] },
  traits: {
    assignable: true,
    fates: { organization: 'deleted' },
    exportAs: 'execution_environments',
    listedIfUnused: true,
    otherUses: defaultEnvironment,
    reverseFilters: { credential: 'executionenvironments' },
    rights: {
      admin: { olderRoles: ['organization.execution_environment_admin'] },
      // The server has no permission to view one.
      read: { alsoGivenBy: ['organization.read'], everyone: ({ organization }) => organization === null },
    },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the execution environment.' }),
    image: p.string({ help: 'Container image, with its registry and tag.' }),
    description: p.string({ help: 'Description of the environment.' }),
    organization: p.ref('organizations', {
      help: 'Organization that may use it. Without one, it is available to all.',
    }),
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
