import { defineModule, p } from '../src/kit.ts';
import { assign, assigning, assignment } from './shared/assignments.ts';

export const role_user_assignment = defineModule({
  summary: 'Give a user a role definition on objects or on the whole system, or take it away.',
  ...assigning('user', 232),
  params: {
    user: p.ref('users', { help: 'User who gets the role.' }),
    user_ansible_id: p.string({ help: "The user's ansible_id, instead of user." }),
    ...assignment,
  },
  run: (module, args) => assign(module, 'user', args),
  examples: [
    {
      title: 'Let a user run the template with id 7',
      args: { user: 'deploy', role_definition: 'Launcher', object_id: 7 },
    },
  ],
});
