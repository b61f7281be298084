import {
  asMaps,
  defineResource,
  didYouMean,
  dig,
  type Fields,
  InputError,
  type Item,
  organizationOf,
  p,
  type Refuses,
  type SideEffect,
  withoutEmpty,
} from '../src/kit.ts';
import { copy_from, update_secrets } from './shared/options.ts';
import { asSent, fault, linked } from './shared/refusals.ts';
import { grantedRole, roleOn } from './shared/roles.ts';

function isOwnedBy(credential: Item, owner: Item): boolean {
  const owners = (dig(credential, 'summary_fields', 'owners') ?? []) as Item[];
  // The server records no owner on a superuser's own credential.
  if (!owners.length) return Boolean(owner.is_superuser) && !credential.managed && !organizationOf(credential);
  return owners.some(({ id, type }) => id === owner.id && type === owner.type);
}

/** The server lists a new credential's owner in its row, and gives that owner a role on it. */
function ownership(credential: Item, owner: Item): SideEffect[] {
  const summary_fields = { ...(credential.summary_fields as Fields), owners: [{ id: owner.id, type: owner.type }] };
  return [
    { endpoint: 'credentials', item: credential, fields: { summary_fields } },
    grantedRole(owner, credential, 'admin'),
  ];
}

const refusedInputs: Refuses = async (row, sent, rows) => {
  const type = sent.inputs ? await linked(rows, 'credential_types', row.credential_type) : undefined;
  return asMaps(dig(type, 'inputs', 'fields')).flatMap(({ id, type: wanted, choices, secret }) => {
    const path = ['inputs', String(id)];
    const value = asSent(dig(sent, ...path));
    // The server puts its default in place of an empty value.
    if (!value || secret) return [];
    const listed = asSent(Array.isArray(choices) ? choices : []) as unknown[];
    return [
      ...fault(wanted === 'boolean' && value !== true, path, 'must be true or false.'),
      ...fault(wanted === 'string' && typeof value !== 'string', path, 'must be text, so put it in quotes.'),
      ...fault(listed.length && !listed.includes(value), path, `must be one of ${listed.join(', ')}.`),
    ];
  });
};

export const credential = defineResource({
  endpoint: 'credentials',
  summary: 'Create, update or delete a credential.',
  identity: ['name', 'credential_type', 'organization'],
  rules: { exclusive: [['organization', 'user', 'team']] },
  list: { name: 'credentials', rank: 90, grants: true, perEnvironment: true },
  traits: {
    roles: ['admin', 'read', 'use'],
    fates: { credential_type: 'refused' },
    forms: { inputs: { settle: withoutEmpty, view: withoutEmpty, padded: true } },
    refuses: { fields: refusedInputs },
    exportAs: 'credentials',
    listedIfUnused: true,
    reverseFilters: { credential_type: 'credentials' },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the credential.' }),
    credential_type: p.ref('credential_types', {
      required: true,
      help: 'Its type, such as Machine or Source Control.',
    }),
    organization: p.ref('organizations', { help: 'Organization that owns it.' }),
    user: p.ref('users', { field: false, help: 'User who owns it, for a personal credential.' }),
    team: p.ref('teams', { field: false, help: 'Team that owns it.' }),
    description: p.string({ help: 'Description of the credential.' }),
    inputs: p.map({ secret: true, help: "Values for the type's fields. This replaces the whole stored value." }),
    update_secrets,
    copy_from,
  },
  async narrow(candidates, module, { user, team }) {
    if (user) {
      const owner = await module.resolve('users', user);
      return candidates.filter((candidate) => isOwnedBy(candidate, owner));
    }
    const owner = team && (await module.resolve('teams', team));
    // A team's credential is put in the team's organization, where its name is unique.
    return owner
      ? candidates.filter((one) => isOwnedBy(one, owner) || organizationOf(one) === organizationOf(owner))
      : candidates;
  },
  async run({ module, args, existing, source, around, fields, converge }) {
    const type = around.parents?.credential_type;
    const known = (dig(type, 'inputs', 'fields') ?? []) as Fields[];
    const ids = known.map(({ id }) => String(id));
    module.conceal(known.filter(({ secret }) => secret).map(({ id }) => dig(args.inputs, String(id))));
    const unknown = Object.keys(args.inputs ?? {}).filter((key) => !ids.includes(key));
    if (unknown.length) {
      const message = (key: string): string =>
        `is not an input of ${type?.name}, which has ${ids.join(', ') || 'none'}.${didYouMean(key, ids)}`;
      throw new InputError(unknown.map((key) => ({ path: ['inputs', key], message: message(key) })));
    }
    const [kind, ref] = args.user ? ['user', args.user] : ['team', args.team];
    const owner = !existing && ref ? await module.resolve(`${kind}s`, ref) : undefined;
    if (!(existing || source || owner || args.organization))
      throw new InputError('a new credential needs an owner: give organization, user or team.');
    if (!source) fields[kind] = owner;
    const { item } = await converge({
      effects: (made) => (owner && !source ? ownership(made, owner) : []),
      on_create: () => owner && module.invalidate(),
    });
    if (source && owner) {
      // A copy has no owner, and without one the next run would not find it.
      await module.associate_if_needed(`${kind}s`, owner, { roles: { add: [roleOn(item, 'admin')] } });
      module.invalidate();
    }
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Store a machine login',
      args: {
        name: 'Deploy login',
        organization: 'Default',
        credential_type: 'Machine',
        inputs: { username: 'deploy', password: 'example-Passw0rd' },
        update_secrets: false,
      },
    },
    {
      title: 'Store a personal credential',
      args: { name: 'My repositories', user: 'admin', credential_type: 'Source Control', inputs: { username: 'git' } },
    },
    {
      title: 'Connect a secret store',
      args: {
        name: 'Secret store',
        organization: 'Default',
        credential_type: 'HashiCorp Vault Secret Lookup',
        inputs: { url: 'https://127.0.0.1:8200', token: 'example-vault-token', api_version: 'v1' },
        update_secrets: false,
      },
    },
  ],
});
