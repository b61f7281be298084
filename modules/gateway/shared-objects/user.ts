import { defineModule, p } from '../../../src/kit.ts';
import { idReturns, mustExist, nameAt, refAt, withGatewayId } from '../../shared/gateway-ids.ts';
import { user } from '../../user.ts';
import { state } from '../common.ts';

const { new_username, organization, is_system_auditor, ...shared } = user.params;

export const gateway_user = defineModule({
  summary: 'Create, update or delete a user, with the options and ids of ansible.platform.',
  returns: { ...idReturns, username: 'Name that the user logs in with.' },
  params: {
    ...shared,
    is_platform_auditor: p.boolean({ aliases: ['auditor'], help: shared.is_platform_auditor.help }),
    state,
  },
  async run(module, args) {
    const username = await nameAt(module, 'users', args.username);
    const existing = await module.get_one('users', { username });
    mustExist(args.state, existing, `user "${username}"`);
    const organizations = await Promise.all(
      (args.organizations ?? []).map((one) => refAt(module, 'organizations', one)),
    );
    // The controller's own auditor flag is not this module's to reset.
    const kept = args.state === 'enforced' && existing && { is_system_auditor: Boolean(existing.is_system_auditor) };
    const result = await user.run(module, { ...args, username, organizations, ...kept });
    return { ...(await withGatewayId(module, 'users', existing, result)), username };
  },
  examples: [
    {
      title: 'Create an auditor who has no password, and so logs in through a provider',
      args: { username: 'reviewer', is_platform_auditor: true, organizations: ['Default'] },
    },
  ],
});
