import { randomUUID } from 'node:crypto';
import { forbid, ok } from '../engine/replies.ts';
import { choice, computed, type Field, fixed, flag, internal, NAMED, ref, text } from '../engine/schema.ts';
import { remove } from '../engine/writes.ts';
import { conflict, credentialOf, type EdaModel, type EdaModels, organization_id } from './schema.ts';

/** An organization or user, which is written at the gateway alone. */
function shared(type: string, fields: Record<string, Field>): EdaModel {
  const resource = computed((_, { ansible_id }) => ({ ansible_id, resource_type: `shared.${type}` }));
  const refused = (): never => forbid('Change this at the gateway.');
  return { type, fields: { ...fields, resource }, filters: ['resource__ansible_id'], check: refused, delete: refused };
}

/** The kinds that have little behaviour of their own. */
export const SUPPORTING: EdaModels = {
  organizations: { ...shared('organization', NAMED), plainTimes: true },
  users: shared('user', {
    username: text(),
    email: text(),
    first_name: text(),
    last_name: text(),
    is_superuser: flag(),
  }),
  'users/me/awx-tokens': {
    type: 'token',
    fields: {
      ...NAMED,
      token: text({ required: true, hidden: true }),
      user_id: fixed(ref('users', { cascade: true })),
    },
    unique: ['name', 'user_id'],
    without: ['PATCH'],
    check({ store, user }, draft): void {
      draft.user_id = user.id;
      if (store.find('users/me/awx-tokens', { name: draft.name, user_id: user.id })) conflict('The name is taken.');
    },
  },
  'decision-environments': {
    type: 'decision_environment',
    fields: {
      ...NAMED,
      image_url: text({ required: true }),
      organization_id,
      eda_credential_id: credentialOf(/^Container Registry$/),
      pull_policy: choice(['always', 'missing', 'never']),
    },
    unique: ['name'],
    nested: { alone: ['organization', 'eda_credential'] },
    nestedKeys: ['description', 'image_url', 'organization_id'],
    delete({ store, query }, row) {
      if (query.get('force') !== 'true' && store.find('activations', { decision_environment_id: row.id }))
        conflict('An activation uses this decision environment.');
      remove(store, row);
      return ok(undefined, 204);
    },
  },
  'event-streams': {
    type: 'event_stream',
    fields: {
      name: NAMED.name,
      test_mode: flag(),
      additional_data_headers: text(),
      organization_id,
      eda_credential_id: credentialOf(/ Event Stream$/, { required: true }),
      uuid: text(),
      owner_id: internal(ref('users', { cascade: true })),
      owner: computed((store, row) => store.follow(row, 'owner_id')?.username),
      event_stream_type: computed(
        (store, row) => store.follow(store.follow(row, 'eda_credential_id'), 'credential_type_id')?.kind,
      ),
      url: computed(
        (_, { uuid }) => `https://127.0.0.1/eda-event-streams/api/eda/v1/external_event_stream/${uuid}/post/`,
      ),
      events_received: computed(() => 0),
    },
    unique: ['name'],
    nested: { always: ['organization', 'eda_credential'] },
    newestFirst: true,
    check({ user }, draft): void {
      draft.uuid ||= randomUUID();
      draft.owner_id ??= user.id;
    },
    delete({ store }, row) {
      if (store.linking(row, 'event_streams').length) conflict('An activation uses this event stream.');
      remove(store, row);
      return ok(undefined, 204);
    },
  },
};
