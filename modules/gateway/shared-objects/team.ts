import { defineModule } from '../../../src/kit.ts';
import { idReturns, inOrganization, mustExist, nameAt, refAt, withGatewayId } from '../../shared/gateway-ids.ts';
import { team } from '../../team.ts';
import { state } from '../common.ts';

export const gateway_team = defineModule({
  summary: 'Create, update, move or delete a team, with the options and ids of ansible.platform.',
  returns: idReturns,
  params: { ...team.params, state },
  run: (module, args) =>
    inOrganization(module, args, async ({ id }) => {
      const name = await nameAt(module, 'teams', args.name);
      const existing = await module.get_one('teams', { name, organization: id });
      mustExist(args.state, existing, `team "${name}"`);
      const new_organization = await refAt(module, 'organizations', args.new_organization);
      const result = await team.run(module, { ...args, name, organization: { id }, new_organization });
      return withGatewayId(module, 'teams', existing, result);
    }),
  examples: [{ title: 'Create a team', args: { name: 'Reviewers', organization: 'Default' } }],
});
