import { defineModule } from '../../../src/kit.ts';
import { application } from '../../application.ts';
import { state } from '../common.ts';
import { mustExist, refAt } from './ids.ts';

export const gateway_application = defineModule({
  summary: 'Create, update, move or delete an OAuth2 application, with the options and ids of ansible.platform.',
  returns: application.returns ?? {},
  params: { ...application.params, state },
  async run(module, args) {
    const [organization, new_organization, user] = await Promise.all([
      refAt(module, 'organizations', args.organization),
      refAt(module, 'organizations', args.new_organization),
      refAt(module, 'users', args.user),
    ]);
    if (args.state === 'exists') {
      const within = { organization: await module.resolve_name_to_id('organizations', organization) };
      mustExist(args.state, await module.find('applications', args.name, { within }), `application "${args.name}"`);
    }
    return application.run(module, { ...args, organization, new_organization, user });
  },
  examples: [
    {
      title: 'Register a web application',
      args: {
        name: 'Catalogue',
        organization: 'Default',
        authorization_grant_type: 'authorization-code',
        client_type: 'confidential',
        redirect_uris: ['https://catalogue.example.org/callback'],
        app_url: 'https://catalogue.example.org',
      },
    },
  ],
});
