import { type Fields, filterValues, isEmpty, mapValues, own } from '../../base/values.ts';
import { decode, mustBeMap } from '../engine/decode.ts';
import { children, members, roleOf } from '../engine/relations.ts';
import { crash, forbid, invalid, refuse } from '../engine/replies.ts';
import {
  type Call,
  computed,
  fixed,
  flag,
  json,
  MASK,
  type Models,
  NAMED,
  parent,
  type Relation,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { urlOf } from '../engine/views.ts';
import { credentialOf, kindOf } from './attachments.ts';
import { copying } from './copies.ts';
import { inputFields } from './credential-types.ts';
import { grant } from './roles.ts';

const OWNERS = { user: ref('users'), team: ref('teams') };

function fieldsOf(store: Store, credential: Fields): Map<unknown, Fields> {
  return new Map(
    inputFields(store.get('credential_types', credential.credential_type)).map((field) => [field.id, field]),
  );
}

function maskedInputs(store: Store, credential: Row): Fields {
  const fields = fieldsOf(store, credential);
  const asked = (value: unknown, id: string): boolean => value === 'ASK' && !!fields.get(id)?.ask_at_runtime;
  return mapValues(credential.inputs as Fields, (value, id) =>
    fields.get(id)?.secret && !asked(value, id) ? MASK : value,
  );
}

/** The names under which a launch must supply a credential's passwords. */
export function passwordsNeeded({ inputs }: Row): string[] {
  const { vault_id } = inputs as Fields;
  const asked = Object.keys(filterValues(inputs as Fields, (value) => value === 'ASK'));
  return asked
    .filter((id) => /^(password|become_password|ssh_key_unlock|vault_password)$/.test(id))
    .map((id) => (id === 'password' ? 'ssh_password' : vault_id ? `${id}.${vault_id}` : id));
}

function problemWith({ type, choices, format }: Fields, value: unknown): string | undefined {
  if (typeof value !== type) return `Must be a ${type}.`;
  if (Array.isArray(choices) && !choices.includes(value)) return `Must be one of ${choices.join(', ')}.`;
  const isKey = /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]+-----END /.test(String(value));
  return format === 'ssh_private_key' && value && !isKey ? 'Must be a private key in PEM form.' : undefined;
}

function storedInputs(store: Store, draft: Fields, old?: Row): Fields {
  const fields = fieldsOf(store, draft);
  const inputs = mapValues(draft.inputs as Fields, (value, id) => {
    const { secret, type, choices } = fields.get(id) ?? invalid('inputs', `This credential type has no input "${id}".`);
    if (!value) return (choices as unknown[] | undefined)?.[0] ?? (type === 'boolean' ? false : '');
    if (!secret || value !== MASK) return value;
    if (!old) invalid('inputs', `${id} cannot be ${MASK}, which stands for a stored secret.`);
    return own(old.inputs as Fields, id) ?? crash(`${MASK} for a secret that is not stored`);
  });
  const problems = filterValues(
    mapValues(inputs, (value, id) => [problemWith(fields.get(id) ?? {}, value)]),
    ([problem]) => !!problem,
  );
  if (!isEmpty(problems)) refuse({ inputs: problems });
  return filterValues(inputs, (value, id) => value !== '' || !fields.get(id)?.secret);
}

function checkCredential({ store, body }: Call, draft: Fields, old?: Row): void {
  if (old?.managed) forbid('A built-in credential cannot be changed.');
  if (old && draft.credential_type !== old.credential_type && store.linking(old, 'credentials').length) {
    invalid('credential_type', 'The type of a credential cannot change while it is in use.');
  }
  if (!old) {
    const { user, team } = decode(store, OWNERS, body);
    if ([user, team, draft.organization].filter(Boolean).length !== 1) {
      invalid('detail', 'Give exactly one of user, team and organization.');
    }
    draft.organization ??= store.get('teams', team)?.organization ?? null;
  }
  if (!draft.organization && store.get('credential_types', draft.credential_type)?.kind === 'galaxy') {
    invalid('organization', 'A Galaxy credential must belong to an organization.');
  }
  draft.inputs = storedInputs(store, draft, old);
}

function grantOwner(call: Call, credential: Row, old?: Row): void {
  if (old) return;
  const { store } = call;
  const { user, team } = decode(store, OWNERS, call.body);
  const owner = store.get('users', user) ?? store.get('teams', team);
  // AWX gives a superuser no role on a new credential, as it may do everything anyway.
  if (!owner || owner.is_superuser) return;
  grant(call, roleOf(store, credential, user ? 'admin_role' : 'use_role') as Row, owner);
  if (team)
    store.link(roleOf(store, credential, 'admin_role') as Row, 'parents', roleOf(store, owner, 'admin_role') as Row);
}

function owners(table: string): Relation {
  return { table, rows: (store, row) => members(store, roleOf(store, row, 'admin_role') as Row, table) };
}

function ownerSummary(store: Store, row: Row): Fields {
  const all = [...members(store, row, 'owner_users'), ...members(store, row, 'owner_teams')];
  const entries = all.concat(store.follow(row, 'organization') ?? []).map((owner) => ({
    id: owner.id,
    type: store.model(owner.table).type,
    name: owner.name ?? owner.username,
    description: owner.description ?? `${owner.first_name} ${owner.last_name}`,
    url: urlOf(store, owner),
  }));
  return { owners: entries };
}

export const CREDENTIALS: Models = {
  credentials: {
    type: 'credential',
    fields: {
      ...NAMED,
      organization: ref('organizations', { cascade: true }),
      credential_type: parent('credential_types'),
      managed: fixed(flag()),
      inputs: json({}, { check: mustBeMap, show: maskedInputs, secret: true }),
      kind: computed((store, row) => store.follow(row, 'credential_type')?.namespace),
      cloud: computed((store, row) => kindOf(store, row) === 'cloud'),
      kubernetes: computed((store, row) => kindOf(store, row) === 'kubernetes'),
    },
    unique: ['name', 'organization', 'credential_type'],
    order: ['name'],
    naming: ['name', 'credential_type', 'organization'],
    brief: ['kind', 'cloud', 'kubernetes', 'credential_type_id'],
    roles: ['admin', 'use', 'read'],
    relations: {
      input_sources: children('credential_input_sources', 'target_credential'),
      owner_users: owners('users'),
      owner_teams: owners('teams'),
    },
    actions: { copy: copying('input_sources') },
    summary: ownerSummary,
    check: checkCredential,
    saved: grantOwner,
    undeletable: (_, row) => (row.managed ? 'A built-in credential cannot be deleted.' : undefined),
  },
  credential_input_sources: {
    type: 'credential_input_source',
    fields: {
      description: text(),
      input_field_name: text({ required: true, max: 1024 }),
      metadata: json({}, { check: mustBeMap }),
      target_credential: parent('credentials'),
      source_credential: { ...parent('credentials'), check: credentialOf('external') },
    },
    unique: ['target_credential', 'input_field_name'],
    order: ['target_credential', 'source_credential', 'input_field_name'],
    owner: 'target_credential',
    check({ store }, draft) {
      const fields = fieldsOf(store, store.get('credentials', draft.target_credential) as Row);
      if (fields.has(draft.input_field_name)) return;
      invalid('input_field_name', `Must be one of the target's inputs: ${[...fields.keys()].join(', ')}.`);
    },
  },
};
