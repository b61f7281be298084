import type { Fields } from '../../base/values.ts';
import { mustBeMap } from '../engine/decode.ts';
import { children } from '../engine/relations.ts';
import { forbid, invalid } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  fixed,
  flag,
  json,
  MASK,
  type Model,
  type Models,
  NAMED,
  pick,
  type Relation,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { ACCOUNTS, newSecret } from '../models/accounts.ts';
import { isAuditor } from './access.ts';
import { isExternal, linksOf, settleLinks, uidsOf } from './logins.ts';
import { withAnsibleId } from './shared.ts';

const NO_PASSWORD = 'Password Disabled';

const { users, teams, applications, tokens } = ACCOUNTS as Record<'users' | 'teams' | 'applications' | 'tokens', Model>;

/** A secret that the reply to the create shows, and no later one. */
const masked = (name: string) => ({ ...computed((_, row) => (row[name] ? MASK : row[name])), secret: true });

/** The users who have a role on the parent. */
function holders(name: string): Relation {
  const rows = (store: Store, resource: Row): Row[] => {
    const role_definition = store.find('role_definitions', { name })?.id;
    return store
      .where('role_user_assignments', { role_definition, resource })
      .flatMap((assignment) => store.follow(assignment, 'user') ?? []);
  };
  return { table: 'users', rows };
}

function checkUser(call: Call, draft: Fields, old?: Row): void {
  const { store, user, body } = call;
  draft.username = String(draft.username).normalize('NFKC');
  if (draft.is_superuser !== (old?.is_superuser ?? false) && !user.is_superuser) forbid();
  if (!body.password || body.password === MASK || body.password === NO_PASSWORD) draft.password = old?.password ?? '';
  else if (old && isExternal(store, old)) invalid('password', 'This user logs in through an outside provider.');
  settleLinks(call, draft);
}

/** The gateway's own organizations, teams, users, applications and tokens. */
export const GATEWAY_ACCOUNTS: Models = {
  organizations: withAnsibleId({
    type: 'organization',
    fields: { ...NAMED, managed: fixed(flag()) },
    unique: ['name'],
    relations: {
      teams: children('teams', 'organization'),
      users: holders('Organization Member'),
      admins: holders('Organization Admin'),
    },
  }),
  teams: withAnsibleId({
    type: 'team',
    fields: teams.fields,
    unique: ['name', 'organization'],
    relations: { users: holders('Team Member'), admins: holders('Team Admin') },
  }),
  users: withAnsibleId({
    type: 'user',
    fields: {
      ...(pick(users.fields, ['username', 'first_name', 'last_name', 'email', 'is_superuser']) as Model['fields']),
      password: text({ secret: true, show: (_, { password }) => (password ? MASK : NO_PASSWORD) }),
      is_platform_auditor: computed(isAuditor),
      associated_authenticators: json({}, { check: mustBeMap }),
      authenticators: computed((_, row) => Object.keys(linksOf(row)).map(Number)),
      authenticator_uid: computed((_, row) => uidsOf(row).join(', ')),
      last_login: fixed(json(null)),
      managed: fixed(flag()),
    },
    unique: ['username'],
    brief: ['username', 'first_name', 'last_name'],
    relations: { tokens: children('tokens', 'user') },
    check: checkUser,
  }),
  applications: {
    ...applications,
    naming: [],
    fields: {
      ...applications.fields,
      client_secret: masked('client_secret'),
      algorithm: choice(['', 'RS256', 'HS256']),
      post_logout_redirect_uris: text(),
      app_url: text(),
      user: ref('users', { cascade: true }),
    },
    check(_, draft, old) {
      draft.client_id = old?.client_id ?? newSecret();
      draft.client_secret = draft.client_type === 'public' ? undefined : (old?.client_secret ?? newSecret());
    },
  },
  tokens: {
    ...tokens,
    fields: {
      ...tokens.fields,
      token: masked('token'),
      refresh_token: masked('refresh_token'),
      last_used: fixed(json(null)),
    },
  },
};
