import { defineResource, dig, p } from '../src/kit.ts';
import { refAt } from './shared/gateway-ids.ts';
import { new_organization } from './shared/options.ts';

/** The server keeps the addresses as one text, with spaces between them. */
function words(value: unknown): string[] {
  return [value].flat().join(' ').split(/\s+/).filter(Boolean);
}

const addresses = { view: words, encode: (value: unknown): string => words(value).join(' ') };

const text = { type: 'string' };

export const application = defineResource({
  endpoint: 'applications',
  summary: 'Create, update or delete an OAuth2 application.',
  identity: ['name', 'organization'],
  neededToCreate: ['authorization_grant_type', 'client_type'],
  fixed: ['authorization_grant_type'],
  returns: {
    client_id: 'What the application identifies itself with.',
    client_secret:
      'Secret of a confidential application. Only the task that creates it gets the real one, and never prints it: read it in a script, or with outputs in a playbook.',
  },
  list: {
    name: 'applications',
    rank: 160,
    ignores: ['client_id'],
    roleAliases: ['gateway_applications'],
    defaults: { authorization_grant_type: 'password', client_type: 'public', redirect_uris: [] },
  },
  traits: {
    type: 'o_auth2_application',
    forms: { redirect_uris: addresses, post_logout_redirect_uris: addresses },
    derivedOptions: async (row) => ({ user: dig(row, 'summary_fields', 'user', 'username') }),
    generated: { what: 'client ids and secrets', has: () => true },
    extensions: { algorithm: text, post_logout_redirect_uris: text, app_url: text },
    exportAs: 'applications',
  },
  rows: {} as {
    // Only a gateway gives the optional ones.
    applications: {
      organization: number | null;
      redirect_uris: string;
      post_logout_redirect_uris?: string;
      algorithm?: string;
      app_url?: string;
    };
  },
  params: {
    name: p.name({ required: true, help: 'Name of the application.' }),
    organization: p.ref('organizations', { required: true, help: 'Organization that owns it.' }),
    new_organization,
    description: p.string({ help: 'Description of the application.' }),
    authorization_grant_type: p.choice(['password', 'authorization-code'], {
      help: 'How it obtains tokens. It cannot be changed later.',
    }),
    client_type: p.choice(['public', 'confidential'], {
      help: 'Whether the application can keep its client secret safe (confidential) or not (public).',
    }),
    redirect_uris: p.strings({ help: 'Addresses that users may be sent back to. Needed for authorization-code.' }),
    skip_authorization: p.boolean({ help: 'Do not ask users to authorize the application.' }),
    algorithm: p.choice(['', 'RS256', 'HS256'], {
      help: 'On AAP 2.5 and later: how OpenID Connect tokens are signed.',
    }),
    post_logout_redirect_uris: p.strings({
      help: 'On AAP 2.5 and later: addresses that users may be sent to after logging out.',
    }),
    app_url: p.string({ help: 'On AAP 2.5 and later: address of the application itself.' }),
    user: p.ref('users', { field: false, help: "On AAP 2.5 and later: user who owns it. An id is the gateway's." }),
  },
  async run({ module, args, existing, fields, converge }) {
    if (args.user !== undefined)
      fields.user = args.user && (await module.resolve('users', await refAt(module, 'users', args.user)));
    const { id, client_id, client_secret } = (await converge()).item;
    if (!/^(\*+|\$encrypted\$)$/.test(String(client_secret))) module.conceal(client_secret);
    else if (!existing)
      module.warn(
        'The reply that held client_secret was lost. For a new one, delete the application and create it again.',
      );
    return module.finish({ id, client_id, client_secret });
  },
  examples: [
    {
      title: 'Register a web application',
      args: {
        name: 'Portal',
        organization: 'Default',
        authorization_grant_type: 'authorization-code',
        client_type: 'confidential',
        redirect_uris: ['https://portal.example.org/callback', 'https://portal.example.org/login'],
      },
    },
  ],
});
