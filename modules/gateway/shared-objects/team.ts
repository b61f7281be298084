import { defineModule } from '../../../src/kit.ts';
import { team } from '../../team.ts';
import { state } from '../common.ts';
import { idReturns, mustExist, nameAt, refAt, withGatewayId } from './ids.ts';

export const gateway_team = defineModule({
  summary: 'Create, update, move or delete a team, with the options and ids of ansible.platform.',
  returns: idReturns,
  params: { ...team.params, state },
  async run(module, args) {
    const [name, organization, new_organization] = await Promise.all([
      nameAt(module, 'teams', args.name),
      refAt(module, 'organizations', args.organization),
      refAt(module, 'organizations', args.new_organization),
    ]);
    const home = await module.find('organizations', organization);
    const existing = home && (await module.find('teams', { name }, { within: { organization: home.id } }));
    mustExist(args.state, existing, `team "${name}"`);
    const result = await team.run(module, { ...args, name, organization, new_organization });
    return withGatewayId(module, 'teams', existing, result);
  },
  examples: [{ title: 'Create a team', args: { name: 'Reviewers', organization: 'Default' } }],
});
