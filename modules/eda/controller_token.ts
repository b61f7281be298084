import { defineResource, type Fields, InputError, type Item, p, type SideEffect } from '../../src/kit.ts';

const TOKENS = 'eda:controller_tokens';
const ACTIVATIONS = 'eda:rulebook_activations';

/** An activation loses its token when that is deleted. */
function losingToken(item: Item): SideEffect {
  const summary_fields = { ...(item.summary_fields as Fields), awx_token: undefined };
  return { endpoint: ACTIVATIONS, item, fields: { awx_token: null, summary_fields } };
}

export const eda_controller_token = defineResource({
  service: 'eda',
  endpoint: 'controller_tokens',
  summary: 'Store or delete a controller token in Event-Driven Ansible, for the user who is logged in.',
  identity: ['name'],
  neededToCreate: ['token'],
  list: { name: 'controller_tokens', rank: 420 },
  traits: { forms: { token: { writeOnly: true } } },
  params: {
    name: p.name({ required: true, help: 'Name under which the token is stored. A new_name replaces the token.' }),
    description: p.string({ help: 'Description of the token. A change replaces the stored token.' }),
    token: p.string({ secret: true, help: 'An OAuth2 token of the controller.' }),
    update_secrets: p.boolean({
      default: false,
      field: false,
      help: 'Replace the stored token on every run. The activations that use it lose it, and must be given it again.',
    }),
  },
  async run({ module, args, existing, fields }) {
    const open = { handle_response: false } as const;
    // The server cannot edit a token, so one that differs is deleted and made anew.
    const outdated = existing && module.compare_fields(TOKENS, existing, fields).length ? existing : null;
    const whole = { description: outdated?.description, ...fields, name: fields.name ?? existing?.name };
    const users = outdated ? await module.get_all(ACTIVATIONS) : [];
    if (outdated) {
      // Without the token, the deletion could not be made good.
      if (!module.compare_fields(TOKENS, {}, { token: args.token }).length)
        throw new InputError([{ path: ['token'], message: 'is needed, because a change replaces the stored token.' }]);
      await module.delete_if_needed(TOKENS, outdated, open);
    }
    const effects = (): SideEffect[] => users.filter(({ awx_token }) => awx_token === outdated?.id).map(losingToken);
    const { item } = await module.create_if_needed(TOKENS, outdated ? null : existing, whole, { ...open, effects });
    return module.finish({ id: item.id });
  },
  examples: [{ title: 'Store a token', args: { name: 'Launch jobs', token: 'example-controller-token' } }],
});
