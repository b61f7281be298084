import { defineModule, InputError, p, payloadOf } from '../src/kit.ts';

const params = {
  description: p.string({ help: 'Description of the token.' }),
  application: p.ref('applications', { help: 'Application that it is for. Without one, it is a personal token.' }),
  scope: p.choice(['read', 'write'], { initial: 'write', help: 'What it may do.' }),
  existing_token: p.map({
    secret: true,
    field: false,
    help: 'The token to revoke: the controller_token that this module returned.',
  }),
  existing_token_id: p.integer({ field: false, help: 'Id of the token to revoke.' }),
  state: p.choice(['present', 'absent'], {
    default: 'present',
    field: false,
    help: 'present makes a new token on every run, absent revokes one.',
  }),
};

export const token = defineModule({
  summary: 'Make or revoke an OAuth2 token for the user who is logged in.',
  reveals: true,
  rules: {
    exclusive: [['existing_token', 'existing_token_id']],
    needs: [{ oneOf: ['existing_token', 'existing_token_id'], state: 'absent' }],
  },
  returns: {
    id: 'Id of the token.',
    ansible_facts: 'controller_token and tower_token: the new token, with its text under token. It is given only once.',
  },
  params,
  async run(module, args) {
    if (args.state === 'absent') {
      const id = Number(args.existing_token_id ?? args.existing_token?.id);
      if (!Number.isInteger(id)) throw new InputError([{ path: ['existing_token'], message: 'has no id.' }]);
      await module.delete_if_needed('tokens', await module.get_one('tokens', { id }), { handle_response: false });
      return module.finish({ id });
    }
    const { fields } = await payloadOf(module, params, args, {});
    const name = args.description || 'without a description';
    const { item } = await module.create_if_needed('tokens', null, fields, { name, handle_response: false });
    module.conceal([item.token, item.refresh_token]);
    // A planned token has no text, so the tasks that use it keep the run's own login.
    const made = { token: '', ...item };
    return module.finish({ id: item.id, name, ansible_facts: { controller_token: made, tower_token: made } });
  },
  examples: [
    { title: 'Make a read-only token', args: { description: 'Dashboard', scope: 'read' } },
    { title: 'Revoke a token', args: { existing_token_id: 42, state: 'absent' } },
  ],
});
