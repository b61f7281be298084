import { type Fields, filterValues, mapValues, own } from '../../base/values.ts';
import { toBoolean, toInteger } from '../engine/decode.ts';
import { forbid, ok, refuseAny } from '../engine/replies.ts';
import { type Call, MASK, type Reply, type Route, type Store } from '../engine/schema.ts';
import { isAuditor } from '../platform/access.ts';

/** The settings of each category, with their defaults. */
const CATEGORIES: Record<string, Fields> = {
  proxy: {
    gateway_token_name: 'X-DAB-JW-TOKEN',
    gateway_access_token_expiration: 600,
    jwt_expiration_buffer_in_seconds: 15,
    gateway_basic_auth_enabled: true,
    gateway_proxy_url: 'https://localhost:9080',
    gateway_proxy_url_ignore_cert: false,
    jwt_private_key: '',
    jwt_public_key: '',
    status_endpoint_backend_timeout_seconds: 5,
    status_endpoint_backend_verify: true,
    resource_client_request_timeout: 10,
    request_timeout: 30,
    trusted_header_timeout: 1000,
  },
  local_login: {
    password_min_length: 0,
    password_min_digits: 0,
    password_min_upper: 0,
    password_min_special: 0,
    allow_admins_to_set_insecure: false,
    LOGIN_REDIRECT_OVERRIDE: '',
    custom_login_info: '',
    custom_logo: '',
  },
  social_auth: { SOCIAL_AUTH_USERNAME_IS_FULL_EMAIL: false },
  configuration: {
    SESSION_COOKIE_AGE: 900,
    DEFAULT_PAGE_SIZE: 50,
    MAX_PAGE_SIZE: 200,
    CSRF_TRUSTED_ORIGINS: [],
    AAP_DEPLOYMENT_TYPE: 'self-managed',
    MANAGE_ORGANIZATION_AUTH: true,
    ORG_ADMINS_CAN_SEE_ALL_USERS: true,
  },
  oauth2_provider: { ALLOW_OAUTH2_FOR_EXTERNAL_USERS: false },
  analytics: {
    INSIGHTS_TRACKING_STATE: true,
    RED_HAT_CONSOLE_URL: 'https://console.redhat.com',
    REDHAT_USERNAME: '',
    REDHAT_PASSWORD: '',
    SUBSCRIPTIONS_USERNAME: '',
    SUBSCRIPTIONS_PASSWORD: '',
    AUTOMATION_ANALYTICS_GATHER_INTERVAL: 14400,
  },
  notification: { NOTIFICATION_RSS_FEED_ENABLED: true },
};

const READ_ONLY = ['jwt_public_key', 'AAP_DEPLOYMENT_TYPE'];

/** These read as the mask even while they are empty. */
const SECRET = ['jwt_private_key', 'REDHAT_PASSWORD', 'SUBSCRIPTIONS_PASSWORD'];

const typeOf = (initial: unknown): string =>
  Array.isArray(initial) ? 'list' : typeof initial === 'number' ? 'integer' : typeof initial;

/** Each gives undefined for a value that is not of its type. */
const DECODERS: Record<string, (value: unknown) => unknown> = {
  list: (value) => (Array.isArray(value) ? value : undefined),
  integer: toInteger,
  boolean: toBoolean,
  string: (value) => (typeof value === 'string' ? value : undefined),
};

function shown({ settings }: Store, defaults: Fields): Fields {
  return mapValues(defaults, (initial, name) => (SECRET.includes(name) ? MASK : (settings[name] ?? initial)));
}

function write({ store, user, body }: Call, defaults: Fields): Reply {
  if (!user.is_superuser) forbid();
  const now = shown(store, defaults);
  const changed = filterValues(body, (value, name) => value !== own(now, name));
  const values = mapValues(changed, (value, name) => DECODERS[typeOf(own(defaults, name))]?.(value));
  const refused = filterValues(values, (value, name) => value === undefined || READ_ONLY.includes(name));
  refuseAny(mapValues(refused, () => 'This setting is unknown, is read-only, or takes another type of value.'));
  Object.assign(store.settings, values);
  return ok(shown(store, defaults));
}

function describe({ user }: Call, defaults: Fields): Reply {
  const fields = mapValues(defaults, (initial, name) => ({
    type: typeOf(initial),
    read_only: READ_ONLY.includes(name),
    default: SECRET.includes(name) ? undefined : initial,
  }));
  return ok({ actions: { GET: fields, PUT: user.is_superuser ? fields : undefined } });
}

/** The list at `settings/`. */
export const CATEGORY_LIST: Route = {
  GET({ store }) {
    const results = ['all', ...Object.keys(CATEGORIES)].map((name) => ({
      url: `${store.api.root}settings/${name}/`,
      name,
    }));
    return ok({ count: results.length, next: null, previous: null, results });
  },
};

/** The methods of `settings/CATEGORY/`. There is no PATCH, and a PUT may hold just some of the settings. */
export function settingsRoute({ store, user }: Call, category: string): Route | undefined {
  const defaults: Fields | undefined =
    category === 'all' ? Object.assign({}, ...Object.values(CATEGORIES)) : own(CATEGORIES, category);
  if (!defaults) return undefined;
  if (!user.is_superuser && !isAuditor(store, user)) forbid();
  return {
    GET: () => ok(shown(store, defaults)),
    PUT: (call) => write(call, defaults),
    OPTIONS: (call) => describe(call, defaults),
  };
}

export function preloadSettings({ settings }: Store): void {
  Object.assign(settings, { gateway_proxy_url: 'https://gateway.example.org', jwt_public_key: 'The key of a sandbox' });
}
