import { defineModule, type Fields, filterValues, type Item, MASK, mapValues, p } from '../../src/kit.ts';
import { update_secrets } from '../shared/options.ts';
import { settingForm } from '../shared/setting-forms.ts';
import { decodeSettings } from '../shared/setting-types.ts';

const SETTINGS = 'gateway:settings';

/** The installer gives each gateway its own keys and address. Copied to another, they would cut its services off. */
const INSTALLED = ['jwt_private_key', 'jwt_public_key', 'gateway_proxy_url'];

/**
 * The gateway masks a secret whether or not it has one. These are the passwords that it can be taken to lack, because
 * it lacks their user name: `REDHAT_PASSWORD` while `REDHAT_USERNAME` is empty.
 */
function unsetPasswords(stored: Fields): string[] {
  return Object.keys(stored).filter((name) => stored[name] === MASK && stored[usernameOf(name)] === '');
}

const usernameOf = (password: string): string => password.replace(/_PASSWORD$/, '_USERNAME');

export const gateway_settings = defineModule({
  service: 'gateway',
  summary: "Change the gateway's settings. Those that are not named stay as they are.",
  returns: {
    old_values: 'The settings that changed, as they were.',
    new_values: 'The settings that changed, as they are now.',
  },
  list: { name: 'settings', rank: 2, stage: 'first', perEnvironment: true, bare: 'settings', clears: ['settings'] },
  kinds: [
    {
      endpoint: SETTINGS,
      type: 'gateway_settings',
      singleton: `${SETTINGS}/all`,
      forms: settingForm,
      serverFields: (stored) => [...INSTALLED, ...unsetPasswords(stored)],
    },
  ],
  params: {
    settings: p.map({ required: true, secret: true, help: 'The settings, with their values.' }),
    update_secrets,
  },
  async run(module, { settings }) {
    const { body } = await module.get_endpoint<Fields>(`${SETTINGS}/all`);
    const isSecret = (_: unknown, name: string): boolean => body[name] === MASK;
    module.conceal(filterValues(settings, isSecret));
    // A password is written with its first user name, even where stored secrets are kept.
    const unset = unsetPasswords(body).filter((name) => settings[usernameOf(name)] || settings[name] === '');
    const stored = { ...body, ...Object.fromEntries(unset.map((name) => [name, ''])) };
    const wanted = await decodeSettings(module, SETTINGS, stored, settings, (name) => ['settings', name]);
    // The settings have no name of their own, so this one is only for the diff.
    const existing = { ...stored, name: 'all' } as Fields as Item;
    const { item: saved } = await module.update_if_needed(SETTINGS, existing, wanted, { handle_response: false });
    return module.finish({
      old_values: mapValues(wanted, (_, name) => body[name]),
      new_values: mapValues(wanted, (value, name) => (isSecret(value, name) ? MASK : saved[name])),
    });
  },
  examples: [{ title: 'Ask for longer passwords', args: { settings: { password_min_length: 8 } } }],
});
