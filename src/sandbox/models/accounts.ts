import { randomBytes } from 'node:crypto';
import type { Fields } from '../../base/values.ts';
import { may, ORGANIZATION_ADMINS } from '../engine/access.ts';
import { matching } from '../engine/decode.ts';
import { children, linked, members } from '../engine/relations.ts';
import { forbid, invalid, refuse } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  count,
  each,
  fixed,
  flag,
  json,
  MASK,
  type Models,
  NAMED,
  parent,
  pick,
  type Relation,
  type Reply,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { created } from '../engine/views.ts';
import { create } from '../engine/writes.ts';
import { INSTANCE_GROUPS, kindOf, notifiers } from './attachments.ts';
import { deleteLater } from './inventories.ts';
import { assignAuditor } from './role-definitions.ts';
import { GRANTED_ROLES, holdersOf, resourcesOf } from './roles.ts';

const HIDDEN = '************';
const TOKEN_LIFE_MS = 1000 * 365 * 24 * 3600 * 1000;
const COUNTED = ['inventories', 'teams', 'users', 'job_templates', 'admins', 'projects'];
const OWNED =
  'execution_environments projects inventories job_templates workflow_job_templates teams credentials applications notification_templates';

export const newSecret = (): string => randomBytes(15).toString('hex');
const shownOnce = (name: string) => ({ ...computed((_, row) => (row[name] ? HIDDEN : row[name])), secret: true });

/** Creates an object and answers with the secrets that later replies hide. */
function revealing(endpoint: string, ...secrets: string[]): (call: Call) => Reply {
  return (call) => {
    const row = create(call, endpoint);
    return created(call, row, pick(row, secrets));
  };
}

function ownedCredentials(key: string, rows: Relation['rows']): Relation {
  return { table: 'credentials', rows, preset: (row) => ({ [key]: row.id }) };
}

function userCredentials(store: Store, user: Row): Row[] {
  // Whoever has no role but on credentials sees only those, which spares a scan.
  const direct = store.linking(user, 'members').map((role) => role.resource as Row);
  const narrow = !user.is_superuser && !user.is_system_auditor && direct.every(({ table }) => table === 'credentials');
  return narrow ? [...new Set(direct)] : store.all('credentials').filter((row) => may({ store, user }, 'read', row));
}

function checkUser({ user, body }: Call, draft: Fields, old?: Row): void {
  draft.username = String(draft.username).normalize('NFKC');
  draft.email = String(draft.email).replace(/@[^@]*$/, (domain) => domain.toLowerCase());
  const raised = ['is_superuser', 'is_system_auditor'].some((name) => draft[name] !== (old?.[name] ?? false));
  if (raised && !user.is_superuser) forbid();
  if (draft.password && body.password !== MASK) return;
  draft.password = old?.password ?? invalid('password', 'A new user needs a password.');
}

export const ACCOUNTS: Models = {
  organizations: {
    type: 'organization',
    fields: {
      ...NAMED,
      max_hosts: count(),
      custom_virtualenv: fixed(json(null)),
      default_environment: ref('execution_environments'),
    },
    unique: ['name'],
    order: ['name'],
    naming: ['name'],
    roles: ['admin', 'execute', ...Object.values(ORGANIZATION_ADMINS), 'auditor', 'member', 'read', 'approval'],
    heldBy: ['organization'],
    relations: {
      ...Object.fromEntries(OWNED.split(' ').map((table) => [table, children(table, 'organization')])),
      ...notifiers('approvals'),
      users: holdersOf('member_role'),
      admins: holdersOf('admin_role'),
      instance_groups: INSTANCE_GROUPS,
      galaxy_credentials: linked('credentials', 'galaxy_credentials', { ordered: true }, ({ store }, _, credential) => {
        if (kindOf(store, credential) !== 'galaxy') refuse({ msg: `${credential.name} is not a Galaxy credential.` });
      }),
    },
    summary: (store, row) => ({
      related_field_counts: Object.fromEntries(COUNTED.map((name) => [name, members(store, row, name).length])),
    }),
    removed(store, { id }) {
      for (const inventory of store.where('inventories', { organization: id })) deleteLater(store, inventory);
    },
  },
  users: {
    type: 'user',
    fields: {
      username: text({
        required: true,
        max: 150,
        check: matching(/^[\p{L}\p{N}_.@+-]+$/u, 'May hold only letters, digits and the signs @ . + - _'),
      }),
      ...each('first_name last_name', text({ max: 150 })),
      email: text({
        max: 254,
        check: matching(/^[^\s@]+@(localhost|[^\s@.]+(\.[^\s@.]+)+)$/, 'Must be an email address.'),
      }),
      ...each('is_superuser is_system_auditor', flag()),
      password: text({ secret: true, show: () => MASK }),
      ldap_dn: fixed(text()),
      ...each('last_login external_account', fixed(json(null))),
      auth: fixed(json([])),
    },
    unique: ['username'],
    order: ['username'],
    naming: ['username'],
    brief: ['username', 'first_name', 'last_name'],
    relations: {
      roles: GRANTED_ROLES,
      teams: { table: 'teams', rows: resourcesOf('teams', 'member_role') },
      organizations: { table: 'organizations', rows: resourcesOf('organizations', 'member_role', 'admin_role') },
      admin_of_organizations: { table: 'organizations', rows: resourcesOf('organizations', 'admin_role') },
      projects: { table: 'projects', rows: resourcesOf('projects') },
      credentials: ownedCredentials('user', userCredentials),
      ...each('tokens personal_tokens', children('tokens', 'user')),
    },
    check: checkUser,
    saved: assignAuditor,
  },
  teams: {
    type: 'team',
    fields: { ...NAMED, organization: parent('organizations') },
    unique: ['name', 'organization'],
    order: ['organization__name', 'name'],
    naming: ['name', 'organization'],
    roles: ['admin', 'member', 'read'],
    relations: {
      users: holdersOf('member_role'),
      roles: GRANTED_ROLES,
      projects: { table: 'projects', rows: resourcesOf('projects') },
      credentials: ownedCredentials('team', resourcesOf('credentials', 'use_role', 'admin_role')),
    },
  },
  applications: {
    type: 'o_auth2_application',
    fields: {
      ...NAMED,
      client_id: fixed(text()),
      client_secret: shownOnce('client_secret'),
      client_type: choice(['confidential', 'public'], { required: true }),
      redirect_uris: text(),
      authorization_grant_type: choice(['authorization-code', 'password'], { required: true }),
      skip_authorization: flag(),
      organization: parent('organizations'),
    },
    unique: ['name', 'organization'],
    order: ['organization', 'name'],
    naming: ['name', 'organization'],
    owner: 'organization',
    relations: { tokens: children('tokens', 'application') },
    post: revealing('applications', 'client_secret'),
    check(_, draft, old) {
      const client_secret = draft.client_type === 'public' ? undefined : newSecret();
      Object.assign(draft, old ? pick(old, ['authorization_grant_type']) : { client_id: newSecret(), client_secret });
      if (draft.authorization_grant_type === 'authorization-code' && !draft.redirect_uris) {
        invalid('__all__', 'The grant type authorization-code needs redirect_uris.');
      }
    },
  },
  tokens: {
    type: 'o_auth2_access_token',
    fields: {
      description: text(),
      user: fixed(parent('users')),
      token: shownOnce('token'),
      refresh_token: shownOnce('refresh_token'),
      application: ref('applications', { cascade: true }),
      expires: fixed(text()),
      scope: text({
        initial: 'write',
        check: matching(/^(read|write)( (read|write))?$/, 'Must be read, write or both.'),
      }),
    },
    post: revealing('tokens', 'token', 'refresh_token'),
    check({ user }, draft, old) {
      const expires = new Date(Date.now() + TOKEN_LIFE_MS).toISOString();
      const fresh = { user: user.id, token: newSecret(), refresh_token: draft.application && newSecret(), expires };
      Object.assign(draft, old ? pick(old, ['application']) : fresh);
    },
  },
};
