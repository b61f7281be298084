import { defineResource, isPending, p } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';
import { expectRole, roleOn } from './shared/roles.ts';

export const user = defineResource({
  endpoint: 'users',
  summary: 'Create, update or delete a user.',
  identity: ['username'],
  neededToCreate: ['password'],
  params: {
    username: p.name({ required: true, help: 'Name that the user logs in with.' }),
    new_username: p.string({ field: false, help: 'Username to change it to.' }),
    first_name: p.string({ help: 'Given name.' }),
    last_name: p.string({ help: 'Family name.' }),
    email: p.string({ help: 'Email address.' }),
    is_superuser: p.boolean({ aliases: ['superuser'], help: 'Whether the user may do everything.' }),
    is_system_auditor: p.boolean({ aliases: ['auditor'], help: 'Whether the user may read everything.' }),
    password: p.string({ secret: true, help: 'Password. Needed for a new user.' }),
    update_secrets,
    organization: p.ref('organizations', { field: false, help: 'Organization that a new user is made a member of.' }),
  },
  async run({ module, args, existing, converge }) {
    const home = !existing && args.organization && (await module.resolve('organizations', args.organization));
    const { item } = await converge({ via: home ? `organizations/${home.id}/users` : undefined });
    if (home && isPending(item.id)) expectRole(module, item, roleOn(home, 'member'));
    return module.finish();
  },
  examples: [
    {
      title: 'Create a user, and leave the password alone from then on',
      args: {
        username: 'deploy',
        email: 'deploy@example.org',
        password: 'first-Passw0rd',
        update_secrets: false,
        organization: 'Default',
      },
    },
  ],
});
