import { type Fields, filterValues, isMap, mapValues, own } from '../../base/values.ts';
import { decode, mustBeList, mustBeMap } from '../engine/decode.ts';
import { namedUrlFormat } from '../engine/names.ts';
import { forbid, missing, ok, refuseAny } from '../engine/replies.ts';
import {
  type Call,
  type Field,
  flag,
  integer,
  json,
  MASK,
  type Reply,
  type Route,
  type Store,
  text,
} from '../engine/schema.ts';
import { titleOf } from '../engine/views.ts';
import { ALL_SETTINGS, DEFAULT_SETTINGS, setting } from '../models/default-settings.ts';

const SECRET = /_(SECRET|PASSWORD|PRIVATE_KEY)$/;
const READ_ONLY =
  /^(NAMED_URL_|INSTALL_UUID|LICENSE|AUTHENTICATION_BACKENDS|PENDO_)|_(QUEUE_NAME|CALLBACK_URL|METADATA_URL)$/;

/** A setting has the type of its default. */
function fieldOf(initial: unknown): Field {
  if (typeof initial === 'boolean') return flag(initial);
  if (typeof initial === 'number') return integer(initial, { min: Math.min(initial, 0) });
  if (typeof initial === 'string') return text({ initial });
  if (Array.isArray(initial)) return json(initial, { check: mustBeList });
  return json(initial, isMap(initial) ? { check: mustBeMap } : {});
}

function typeOf(name: string, initial: unknown): string {
  if (Array.isArray(initial) || /_(FIELDS|EXTRA_DATA)$/.test(name)) return 'list';
  if (isMap(initial) || /_(MAP|EXTRA)$/.test(name)) return 'nested object';
  if (typeof initial === 'number' || /_(PORT|ENVIRONMENT)$/.test(name)) return 'integer';
  return typeof initial === 'boolean' ? 'boolean' : 'string';
}

function read(store: Store, defaults: Fields): Reply {
  const named = filterValues(store.models, ({ naming, viewOf }) => !!naming && !viewOf);
  return ok(
    mapValues(defaults, (_, name) => {
      if (name === 'NAMED_URL_FORMATS') return mapValues(named, (_, table) => namedUrlFormat(store, table));
      const value = setting(store, name);
      return SECRET.test(name) && value ? MASK : value;
    }),
  );
}

export function settingsRoute({ path, store: { api } }: Call, slug?: string): Route {
  if (slug === undefined) {
    const results = ['all', 'changed', ...Object.keys(DEFAULT_SETTINGS)].map((slug) => {
      return { url: `${path}${slug}/`, slug, name: titleOf(slug) };
    });
    return { GET: () => ok({ count: results.length, next: null, previous: null, results }) };
  }
  const whole = ['all', 'changed'].includes(slug);
  const defaults = {
    ...(whole ? ALL_SETTINGS : (own(DEFAULT_SETTINGS, slug) ?? missing('category'))),
    ...((whole || slug === 'system') && api.newerSettings),
  };
  const write = ({ store, user, body }: Call, partial = true): Reply => {
    if (!user.is_superuser) forbid();
    const fields = mapValues(defaults, (initial, name) => ({ ...fieldOf(initial), readOnly: READ_ONLY.test(name) }));
    refuseAny(
      mapValues(
        filterValues(
          body,
          (value, name) => value === null && typeof own(defaults, name) === 'string' && !READ_ONLY.test(name),
        ),
        () => ['Must not be null.'],
      ),
    );
    const values = decode(store, fields, body, partial);
    Object.assign(
      store.settings,
      filterValues(values, (value, name) => !(SECRET.test(name) && value === MASK)),
    );
    return read(store, defaults);
  };
  return {
    GET({ store, user }) {
      if (!user.is_superuser && !user.is_system_auditor) forbid();
      return read(store, slug === 'changed' ? filterValues(defaults, (_, name) => name in store.settings) : defaults);
    },
    OPTIONS({ user }) {
      const GET = mapValues(defaults, (initial, name) => ({ type: typeOf(name, initial) }));
      const writable = filterValues(GET, (_, name) => !READ_ONLY.test(name));
      const PUT = mapValues(writable, (field, name) => ({ ...field, default: defaults[name] }));
      return ok({ actions: user.is_superuser ? { GET, PUT } : { GET } });
    },
    PATCH: write,
    PUT: (call) => write(call, false),
    DELETE({ store, user }) {
      if (!user.is_superuser) forbid();
      for (const name of Object.keys(defaults)) delete store.settings[name];
      return ok(undefined, 204);
    },
  };
}
