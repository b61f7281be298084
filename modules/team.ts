import { defineResource, p } from '../src/kit.ts';
import { new_organization } from './shared/options.ts';

export const team = defineResource({
  endpoint: 'teams',
  summary: 'Create, update or delete a team.',
  identity: ['name', 'organization'],
  list: { name: 'teams', rank: 70, roleAliases: ['gateway_teams'] },
  traits: {
    roles: ['admin', 'read', 'member'],
    roleOption: 'target_teams',
    exportAs: 'teams',
    rights: {
      admin: { needsSetting: 'MANAGE_ORGANIZATION_AUTH' },
      read: {
        alsoGivenBy: ['organization.member'],
        anyOrganization: { setting: 'ORG_ADMINS_CAN_SEE_ALL_USERS', roles: ['admin', 'auditor'] },
      },
    },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the team.' }),
    organization: p.ref('organizations', { required: true, help: 'Organization that owns it.' }),
    new_organization,
    description: p.string({ help: 'Description of the team.' }),
  },
  examples: [{ title: 'Create a team', args: { name: 'Operators', organization: 'Default', description: 'On call' } }],
});
