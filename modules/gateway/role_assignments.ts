import { defineModule, p } from '../../src/kit.ts';
import { assign, assigning, assignment } from '../shared/assignments.ts';

const options = {
  ...assignment,
  role_definition: p.ref('gateway:role_definitions', { required: true, help: 'The role definition to grant.' }),
  object_id: {
    ...assignment.object,
    help: "Another way to write object. The id of an organization or team is the gateway's.",
  },
  state: p.choice(['present', 'absent', 'exists'], {
    default: 'present',
    help: 'present grants the role, absent revokes it, exists fails unless it is granted.',
  }),
};

export const gateway_role_user_assignment = defineModule({
  service: 'gateway',
  summary: "Give a user one of the gateway's roles on objects or on the whole system, or take it away.",
  ...assigning('user', 235, 'gateway:'),
  params: {
    user: p.ref('users', { help: "User who gets the role. A number is the gateway's id." }),
    user_ansible_id: p.string({ help: "The user's ansible_id, instead of user." }),
    ...options,
  },
  run: (module, args) => assign(module, 'user', args, 'gateway:'),
  examples: [
    { title: 'Let a user see everything', args: { user: 'admin', role_definition: 'Platform Auditor' } },
    {
      title: 'Give a user a role on an organization',
      args: { user: 'admin', role_definition: 'Organization Editor', objects: ['Default'] },
    },
  ],
});

export const gateway_role_team_assignment = defineModule({
  service: 'gateway',
  summary: "Give a team one of the gateway's roles on objects or on the whole system, or take it away.",
  ...assigning('team', 234, 'gateway:'),
  returns: {
    id: 'Id of the assignment, or of the first of several.',
    assignments: 'For each object, the id of its assignment and whether that changed.',
  },
  params: {
    team: p.ref('teams', { help: "Team that gets the role. A number is the gateway's id." }),
    team_ansible_id: p.string({ help: "The team's ansible_id, instead of team." }),
    ...options,
  },
  run: (module, args) => assign(module, 'team', args, 'gateway:'),
  examples: [
    {
      title: 'Give a team a role on an organization',
      args: {
        team: 'Operators',
        role_definition: 'Organization Editor',
        objects: [{ name: 'Default', type: 'organizations' }],
      },
    },
  ],
});
