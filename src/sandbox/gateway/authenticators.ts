import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues } from '../../base/values.ts';
import { mustBeMap } from '../engine/decode.ts';
import { children } from '../engine/relations.ts';
import { invalid, ok, refuse, refuseAny } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  count,
  flag,
  integer,
  json,
  MASK,
  type Models,
  NAMED,
  parent,
  type Route,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { create, remove } from '../engine/writes.ts';
import { platformOf } from '../platform/shared.ts';
import { checkConfiguration, isSecretKey, isSingleSignOn, keysOf, leaksSecret, PREFIX, TYPES } from './plugins.ts';

function isLastEnabled(store: Store, row: Row): boolean {
  return row.enabled === true && store.where('authenticators', { enabled: true }).length === 1;
}

/** A mask stands for the stored secret. A secret that is left out is dropped, like any other key. */
function configurationOf(store: Store, { type, slug, configuration }: Fields, old: Row | undefined): Fields {
  const masks = filterValues(configuration as Fields, (value, key) => value === MASK && isSecretKey(key));
  if (!old) refuseAny(mapValues(masks, () => ['A new secret cannot be the mask.']));
  const sent = { ...(configuration as Fields), ...mapValues(masks, (_, key) => dig(old, 'configuration', key)) };
  if (keysOf(type).some(({ name }) => name === 'CALLBACK_URL'))
    sent.CALLBACK_URL ||= `https://gateway.example.org/api/gateway/social/complete/${slug}/`;
  return checkConfiguration(type, sent, platformOf(store).version);
}

function shownConfiguration(store: Store, { type, configuration }: Row): unknown {
  if (platformOf(store).version === '2.5' && leaksSecret(type)) return configuration;
  return mapValues(configuration as Fields, (value, key) => (isSecretKey(key) ? MASK : value));
}

function checkAuthenticator({ store, body }: Call, draft: Fields, old?: Row): void {
  if (old && draft.type !== old.type) invalid('type', 'Cannot be changed.');
  if (old && !draft.enabled && isLastEnabled(store, old))
    invalid('non_field_errors', 'One authenticator must stay enabled.');
  if (!old && !body.configuration) invalid('non_field_errors', 'A configuration must be given.');
  if (body.auto_migrate_users_to && store.get('authenticators', draft.auto_migrate_users_to)?.auto_migrate_users_to)
    invalid('auto_migrate_users_to', 'That authenticator passes its own users on.');
  const words = `${draft.type}__${draft.name}`.toLowerCase().replace(/[^\w\s.-]/g, '');
  // AAP 2.5 ignores a slug that is sent.
  draft.slug = old?.slug ?? ((platformOf(store).version !== '2.5' && draft.slug) || words.replace(/[\s.-]+/g, '-'));
  draft.order ??= Math.max(0, ...store.all('authenticators').map(({ order }) => Number(order))) + 1;
  if (body.configuration) draft.configuration = configurationOf(store, draft, old);
}

const TEXTS = [''];

/** What triggers may hold. Each value is an example of its type, and `*` stands for any other key. */
const TRIGGERS: Fields = {
  always: {},
  never: {},
  groups: { has_or: TEXTS, has_and: TEXTS, has_not: TEXTS },
  attributes: { join_condition: '', '*': { contains: '', matches: '', ends_with: '', equals: '', in: TEXTS } },
};

function triggerFaults(path: string, value: unknown, model: unknown): [string, string[]][] {
  if (model === undefined) return [[path, ['There is no such trigger.']]];
  if (typeof value !== typeof model || isMap(value) !== isMap(model)) return [[path, ['Has the wrong type.']]];
  return Object.entries(isMap(value) ? value : {}).flatMap(([key, member]) =>
    triggerFaults(`${path}.${key}`, member, dig(model, key) ?? dig(model, '*')),
  );
}

/** The server looks only at what was sent, so a request that changes just the role lacks the role's organization. */
function checkMap({ store, body }: Call, _: Fields, old?: Row): void {
  const { map_type, role, triggers } = body;
  const errors: Fields = Object.fromEntries(triggerFaults('triggers', triggers ?? {}, TRIGGERS));
  if (!old && isEmpty(triggers)) errors.triggers = ['Must be given.'];
  const definition = role ? store.find('role_definitions', { name: role }) : undefined;
  const scope = String(definition?.content_type).replace('shared.', '');
  const isOn = (...types: string[]): boolean => types.includes(String(map_type)) || types.includes(scope);
  const needs = { team: isOn('team'), organization: isOn('team', 'organization') };
  for (const [field, needed] of Object.entries(needs)) if (needed && !body[field]) errors[field] = ['Must be given.'];
  const givesRole = ['team', 'organization', 'role'].includes(String(map_type));
  if (map_type && givesRole !== Boolean(role))
    errors.role = [givesRole ? 'Must be given.' : 'This type takes no role.'];
  else if (role && !definition) errors.role = ['There is no such role.'];
  else if (['team', 'organization'].includes(String(map_type)) && scope !== map_type)
    errors.role = ['The role does not fit the map type.'];
  refuseAny(errors);
}

const optionalText = text({ initial: null, max: 512 });

export const AUTHENTICATORS: Models = {
  authenticators: {
    type: 'authenticator',
    fields: {
      name: NAMED.name,
      type: choice(TYPES, { required: true }),
      slug: text(),
      enabled: flag(),
      create_objects: flag(true),
      remove_users: flag(true),
      order: integer(null),
      configuration: json(
        {},
        {
          check: mustBeMap,
          secret: true,
          show: shownConfiguration,
        },
      ),
      auto_migrate_users_to: ref('authenticators'),
      sso_login_url: computed(({ api }, { type, slug }) =>
        isSingleSignOn(type) ? `${api.root.replace(/v1\/$/, '')}social/login/${slug}/` : undefined,
      ),
    },
    unique: ['name'],
    relations: { authenticator_maps: children('authenticator_maps', 'authenticator') },
    check: checkAuthenticator,
    delete({ store }, row) {
      if (isLastEnabled(store, row)) refuse({ details: 'One authenticator must stay enabled.' });
      if (store.all('users').some((user) => dig(user, 'associated_authenticators', String(row.id))))
        refuse({ details: 'Users have logged in with this authenticator.' }, 409);
      remove(store, row);
      return ok(undefined, 204);
    },
  },
  authenticator_maps: {
    type: 'authenticator_map',
    fields: {
      name: NAMED.name,
      authenticator: parent('authenticators'),
      map_type: choice(['team', 'allow', 'is_superuser', 'role', 'organization']),
      role: optionalText,
      organization: optionalText,
      team: optionalText,
      revoke: flag(),
      triggers: json({}, { check: mustBeMap }),
      order: count(),
    },
    unique: ['name', 'authenticator'],
    check: checkMap,
  },
};

export const PLUGIN_LIST: Route = {
  GET() {
    const schemaOf = (type: string): Fields[] => keysOf(type).map((key) => ({ ...key, default: key.default ?? null }));
    return ok({ authenticators: TYPES.map((type) => ({ type, configuration_schema: schemaOf(type) })) });
  },
};

export function preloadAuthenticators(call: Call): void {
  const body = {
    name: 'Local Database Authenticator',
    type: `${PREFIX}local`,
    enabled: true,
    remove_users: false,
    configuration: {},
  };
  create({ ...call, body }, 'authenticators');
}
