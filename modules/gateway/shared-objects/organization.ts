import { defineModule } from '../../../src/kit.ts';
import { organization } from '../../organization.ts';
import { idReturns, mustExist, nameAt, withGatewayId } from '../../shared/gateway-ids.ts';
import { state } from '../common.ts';

const { name, new_name, description } = organization.params;

export const gateway_organization = defineModule({
  summary: 'Create, update or delete an organization, with the options and ids of ansible.platform.',
  returns: idReturns,
  params: { name, new_name, description, state },
  async run(module, args) {
    const name = await nameAt(module, 'organizations', args.name);
    const existing = await module.get_one('organizations', { name });
    mustExist(args.state, existing, `organization "${name}"`);
    // What only the controller has, such as `max_hosts`, is not this module's to reset.
    const enforced = args.state === 'enforced' && ({ state: 'present', description: args.description ?? '' } as const);
    const result = await organization.run(module, { ...args, name, ...enforced });
    return withGatewayId(module, 'organizations', existing, result);
  },
  examples: [{ title: 'Create an organization', args: { name: 'Platform', description: 'Runs the platform' } }],
});
