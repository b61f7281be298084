import { defineModule, dig, type Fields, isEmpty, p } from '../src/kit.ts';
import { licenseOf, refuseIfOpen } from './shared/licensing.ts';

function passes(subscription: Fields, [key, sought]: [string, unknown]): boolean {
  const value = dig(subscription, key);
  if (isEmpty(value)) return true;
  return typeof value === 'string' ? value.includes(String(sought)) : [value].flat().map(String).includes(`${sought}`);
}

export const subscriptions = defineModule({
  summary: 'List the subscriptions of a Red Hat or Satellite account. The server keeps the login, for `license`.',
  returns: { subscriptions: 'Those that pass the filters. A check run does not ask, and lists none.' },
  params: {
    username: p.string({ required: true, help: 'Name of the account.' }),
    password: p.string({ required: true, secret: true, help: 'Its password.' }),
    filters: p.map({ default: {}, help: 'By field, the text that it must contain where it is set.' }),
  },
  async run(module, { username, password, filters }) {
    refuseIfOpen(await licenseOf(module));
    const { body } = await module.post_endpoint<unknown>(
      'config/subscriptions',
      { subscriptions_username: username, subscriptions_password: password },
      { change: { type: 'subscriptions', name: username }, repeatable: true },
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
