import { defineModule, dig, type Fields, InputError, isEmpty, p } from '../src/kit.ts';
import { licenseOf, refuseIfOpen } from './shared/licensing.ts';

function passes(subscription: Fields, [key, sought]: [string, unknown]): boolean {
  const value = dig(subscription, key);
  if (isEmpty(value)) return true;
  return typeof value === 'string' ? value.includes(String(sought)) : [value].flat().map(String).includes(`${sought}`);
}

export const subscriptions = defineModule({
  summary:
    'List the subscriptions of a Red Hat or Satellite account. The server stores the login for the license module.',
  returns: { subscriptions: 'Those that pass the filters. A check run does not ask, and lists none.' },
  rules: {
    exclusive: [['username', 'client_id']],
    needs: [{ oneOf: ['username', 'client_id'] }, { oneOf: ['password', 'client_secret'] }],
  },
  params: {
    username: p.string({ help: 'Name of the account.' }),
    password: p.string({ secret: true, help: 'Its password.' }),
    client_id: p.string({
      help: 'Id of a service account, instead of username. It needs a server released in 2025 or later.',
    }),
    client_secret: p.string({ secret: true, help: 'Its secret.' }),
    filters: p.map({
      default: {},
      help: 'List only subscriptions whose fields contain these texts, as in {support_level: Premium}. A field that is not set passes.',
    }),
  },
  async run(module, { filters, ...args }) {
    const [name, secret] = args.client_id
      ? (['client_id', 'client_secret'] as const)
      : (['username', 'password'] as const);
    if (!args[secret]) throw new InputError([{ path: [secret], message: `is required with ${name}.` }]);
    refuseIfOpen(await licenseOf(module));
    const { body } = await module.post_endpoint<unknown>(
      'config/subscriptions',
      { [`subscriptions_${name}`]: args[name], [`subscriptions_${secret}`]: args[secret] },
      { change: { type: 'subscriptions', name: String(args[name]) }, repeatable: true },
    );
    const all: Fields[] = Array.isArray(body) ? body : [];
    const wanted = all.filter((one) => Object.entries(filters).every((filter) => passes(one, filter)));
    return module.finish({ changed: false, subscriptions: wanted });
  },
  examples: [
    {
      title: 'Find the pools with premium support',
      args: { username: 'buyer', password: 'example-Passw0rd', filters: { support_level: 'Premium' } },
    },
  ],
});
