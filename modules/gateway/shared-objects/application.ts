import { defineModule } from '../../../src/kit.ts';
import { application } from '../../application.ts';
import { inOrganization, mustExist, refAt } from '../../shared/gateway-ids.ts';
import { state } from '../common.ts';

export const gateway_application = defineModule({
  summary: 'Create, update, move or delete an OAuth2 application, with the options and ids of ansible.platform.',
  returns: application.returns ?? {},
  params: { ...application.params, state },
  run: (module, args) =>
    inOrganization(module, args, async ({ id }) => {
      const existing = await module.get_one('applications', { name: String(args.name), organization: id });
      mustExist(args.state, existing, `application "${args.name}"`);
      const new_organization = await refAt(module, 'organizations', args.new_organization);
      return application.run(module, { ...args, organization: { id }, new_organization });
    }),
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
