import { defineResource, type Item, isEmpty, p, trimmed, unordered } from '../src/kit.ts';
import { account, accountFields, accountOf, updateAccount } from './shared/accounts.ts';
import { update_secrets } from './shared/options.ts';
import { grantedRole, roleOn } from './shared/roles.ts';

/** The fields which say that an account is managed by a directory or an identity provider. */
const EXTERNAL = ['ldap_dn', 'external_account', 'auth'];

/** Only an ordinary account that is surely the server's own may be pruned. An exact plan takes an auditor too. */
function mayBePruned(row: Item, _: unknown, { exact }: { exact: boolean }): boolean | string {
  if (row.is_superuser || (row.is_system_auditor && !exact) || EXTERNAL.some((field) => !isEmpty(row[field])))
    return false;
  const doubt = accountOf(row)
    ? 'behind a gateway, the account may be in use in another service'
    : 'this server does not say which accounts come from a directory or an identity provider';
  return (
    'ldap_dn' in row || `The user "${row.username}" is not pruned: ${doubt}. Use state: absent to delete the account.`
  );
}

/** The server stores the domain of an address in lower case. */
function storedEmail(value: unknown): unknown {
  return typeof value === 'string' ? trimmed(value).replace(/@[^@]*$/, (domain) => domain.toLowerCase()) : value;
}

function normal<T>(name: T): T | string {
  return typeof name === 'string' ? name.normalize('NFKC') : name;
}

export const user = defineResource({
  endpoint: 'users',
  summary: 'Create, update or delete a user.',
  identity: ['username'],
  neededToCreate: ['password'],
  neededOnlyWithoutGateway: true,
  list: {
    name: 'user_accounts',
    rank: 60,
    role: 'users',
    roleAliases: ['gateway_users', 'eda_users'],
    perEnvironment: true,
    renames: { user: 'username', firstname: 'first_name', lastname: 'last_name', is_auditor: 'is_system_auditor' },
    unenforced: ['email', 'first_name', 'last_name'],
  },
  traits: {
    forms: { password: { writeOnly: true }, email: { view: storedEmail }, authenticators: unordered },
    serverFields: (row) => (accountOf(row)?.has_password === false ? ['password'] : []),
    prune: mayBePruned,
    guards: EXTERNAL,
    writtenAfter: ['gateway:authenticators'],
    extensions: { preferred_language: { type: 'string' } },
    exportAs: 'users',
  },
  params: {
    username: p.name({ required: true, help: 'Name that the user logs in with.' }),
    new_username: p.string({ field: false, help: 'New username, to rename the user.' }),
    first_name: p.string({ help: 'Given name.' }),
    last_name: p.string({ help: 'Family name.' }),
    email: p.string({ help: 'Email address.' }),
    is_superuser: p.boolean({ aliases: ['superuser'], help: 'Whether the user may do everything.' }),
    is_system_auditor: p.boolean({ aliases: ['auditor'], help: 'Whether the user may read everything.' }),
    password: p.string({ secret: true, help: 'Password. Needed for a new user, except on AAP 2.5 and later.' }),
    update_secrets,
    organization: p.ref('organizations', { field: false, help: 'Organization that a new user is made a member of.' }),
    organizations: p.refs('organizations', {
      field: false,
      notRelation: true,
      help: 'Organizations that the user is made a member of. Other memberships stay.',
    }),
    ...account,
  },
  // The server stores a username in this normal form, so that is the name to look for.
  prepare: (args) => ({ ...args, username: normal(args.username), new_username: normal(args.new_username) }),
  async run({ module, args, given, existing, exact, fields, converge }) {
    if (exact && existing?.is_superuser && given.is_superuser === undefined) {
      // Whoever runs the task could not take that back.
      const [me] = await module.get_all('me');
      if (me?.id === existing.id) {
        fields.is_superuser = undefined;
        module.warn_unchecked(
          'own account',
          'The user who is logged in stays a superuser. Give the option is_superuser to say whether that is wanted.',
        );
      }
    }
    const home = !existing && args.organization && (await module.resolve('organizations', args.organization));
    const joined = await Promise.all((args.organizations ?? []).map((one) => module.resolve('organizations', one)));
    const atGateway = await accountFields(module, args);
    if (!existing) Object.assign(fields, atGateway);
    // On AAP 2.5 the row of a former superuser may say that the right is there, although only the controller grants it.
    if (existing?.is_superuser && accountOf(existing) && args.is_superuser) atGateway.is_superuser = true;
    const { item } = await converge(
      home ? { via: `organizations/${home.id}/users`, effects: (item) => [grantedRole(item, home, 'member')] } : {},
    );
    if (existing && !isEmpty(atGateway)) await updateAccount(module, item, atGateway);
    await module.associate_if_needed('users', item, { roles: { add: joined.map((one) => roleOn(one, 'member')) } });
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Create a user, and leave the password alone from then on',
      args: {
        username: 'deploy',
        email: 'deploy@example.org',
        password: 'first-Passw0rd',
        update_secrets: false,
        organization: 'Default',
      },
    },
  ],
});
