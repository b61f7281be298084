import { defineModule, dig, p } from '../../../src/kit.ts';
import { refAt } from '../../shared/gateway-ids.ts';
import { token } from '../../token.ts';

export const gateway_token = defineModule({
  summary: 'Make or revoke an OAuth2 token for the user who is logged in, with the options of ansible.platform.',
  reveals: true,
  rules: token.rules ?? {},
  returns: {
    id: 'Id of the token.',
    ansible_facts: 'aap_token: the new token, with its text under token. It is given only once.',
  },
  params: {
    ...token.params,
    organization: p.ref('organizations', { field: false, help: 'Organization that the application is in.' }),
    existing_token: {
      ...token.params.existing_token,
      help: 'The token to revoke: the aap_token that this module returned.',
    },
  },
  async run(module, { organization, ...args }) {
    const making = args.state === 'present' && args.application;
    const home = making && organization && (await refAt(module, 'organizations', organization));
    const scope = home ? { within: { organization: await module.resolve_name_to_id('organizations', home) } } : {};
    const application = making ? { id: await module.resolve_name_to_id('applications', making, scope) } : undefined;
    const result = await token.run(module, { ...args, application });
    const aap_token = dig(result, 'ansible_facts', 'controller_token');
    return { ...result, ...(!!aap_token && { ansible_facts: { aap_token } }) };
  },
  examples: [
    { title: 'Make a read-only token', args: { description: 'Dashboard', scope: 'read' } },
    { title: 'Revoke a token', args: { existing_token_id: 42, state: 'absent' } },
  ],
});
