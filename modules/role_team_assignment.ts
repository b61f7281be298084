import { defineModule, p } from '../src/kit.ts';
import { assign, assigning, assignment } from './shared/assignments.ts';

export const role_team_assignment = defineModule({
  summary: 'Give a team a role definition on objects or on the whole system, or take it away.',
  ...assigning('team', 234),
  params: {
    team: p.ref('teams', { help: 'Team that gets the role.' }),
    team_ansible_id: p.string({ help: "The team's ansible_id, instead of team." }),
    ...assignment,
  },
  run: (module, args) => assign(module, 'team', args),
  examples: [
    {
      title: 'Let a team run the template with id 7',
      args: { team: 'Operators', role_definition: 'Launcher', object_id: 7 },
    },
  ],
});
