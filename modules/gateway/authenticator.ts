import {
  asMap,
  asMaps,
  defineResource,
  dig,
  type Fields,
  filterValues,
  InputError,
  type Item,
  isEmpty,
  mapValues,
  own,
  p,
  type TowerModule,
  trimmed,
} from '../../src/kit.ts';
import { update_secrets } from '../shared/options.ts';
import { atGateway, state } from './common.ts';

/** The server trims the texts of a configuration, such as a certificate's last line break. An empty value is as good as none. */
function viewConfiguration(value: unknown): Fields | undefined {
  // A create is refused without a configuration, so there an empty one is a value to send.
  if (value === undefined) return undefined;
  const filled = filterValues(asMap(value), (member) => !isEmpty(member));
  return mapValues(filled, (member) => (typeof member === 'string' ? trimmed(member) : member));
}

/** The server takes a configuration only as a whole. It reads `1812` and `"1812"` alike, and answers in the key's own type. */
function mergeConfiguration(wanted: unknown, stored: unknown, { exact }: { exact: boolean }): Fields {
  const given = mapValues(asMap(wanted), (value, key) => {
    const old = own(asMap(stored), key);
    return typeof value !== 'object' && typeof old !== 'object' && String(value) === String(old) ? old : value;
  });
  return { ...(!exact && asMap(stored)), ...given };
}

/** What the server puts into this authenticator's configuration for the keys that are left out. */
async function filledIn(module: TowerModule, { authenticator_type, configuration }: Item): Promise<Fields> {
  const plugins = dig((await module.get_endpoint('gateway:authenticator_plugins')).body, 'authenticators');
  const schema = asMaps(asMaps(plugins).find(({ type }) => type === authenticator_type)?.configuration_schema);
  const defaults = Object.fromEntries(schema.map((key) => [key.name, key.default ?? undefined]));
  // The server makes this address up from its own, so there is no default to go back to.
  const known: Fields = { ...defaults, CALLBACK_URL: dig(configuration, 'CALLBACK_URL') };
  return filterValues(known, (value, key) => value !== undefined && key in asMap(configuration));
}

export const gateway_authenticator = defineResource({
  ...atGateway,
  endpoint: 'authenticators',
  summary: 'Create, update or delete a way of logging in at the gateway, such as LDAP or SAML.',
  neededToCreate: ['type'],
  fixed: ['type'],
  list: { name: 'authenticators', rank: 4, perEnvironment: true, unenforced: ['configuration'] },
  traits: {
    forms: { configuration: { settle: mergeConfiguration, view: viewConfiguration, padded: true, exact: true } },
    // Deleting one can lock everybody out.
    prune: false,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the authenticator.' }),
    // Every row says in `type` what kind of object it is, so the client gives the server's field another name.
    type: p.string({
      field: 'authenticator_type',
      help: 'Its plugin, such as ansible_base.authentication.authenticator_plugins.ldap. It cannot be changed later.',
    }),
    slug: p.string({
      noDefault: true,
      help: 'Short name in its login URL. It is used only when the authenticator is created.',
    }),
    enabled: p.boolean({ help: 'Whether people can log in with it.' }),
    create_objects: p.boolean({ initial: true, help: 'Whether it may create users, teams and organizations.' }),
    remove_users: p.boolean({
      initial: true,
      help: 'When a user logs in, remove the memberships that no authenticator map grants.',
    }),
    order: p.integer({
      noDefault: true,
      help: 'Position in which it is tried at a password login, lowest first. By default a new authenticator comes last.',
    }),
    configuration: p.map({ secret: true, help: "The plugin's settings. Those that are left out keep their values." }),
    auto_migrate_users_to: p.ref('gateway:authenticators', { help: 'Authenticator that takes over its users.' }),
    update_secrets,
    state,
  },
  async run({ module, args, existing, exact, fields, converge }) {
    if (!existing) fields.configuration ??= {};
    else fields.slug = undefined;
    if (existing && exact) fields.configuration = { ...(await filledIn(module, existing)), ...args.configuration };
    if (existing && dig(fields.auto_migrate_users_to, 'id') === existing.id)
      throw new InputError([{ path: ['auto_migrate_users_to'], message: 'must be another authenticator.' }]);
    const { item } = await converge();
    if (args.slug && item.slug && item.slug !== args.slug)
      module.warn_unchecked(
        'slug',
        `The authenticator "${item.name}" keeps the slug ${item.slug}, which cannot be changed.`,
      );
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Log in with GitHub',
      args: {
        name: 'GitHub',
        type: 'ansible_base.authentication.authenticator_plugins.github',
        enabled: true,
        configuration: { KEY: 'example-client', SECRET: 'example-Passw0rd' },
        update_secrets: false,
      },
    },
  ],
});
