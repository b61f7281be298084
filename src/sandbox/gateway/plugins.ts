// The plugins that an authenticator can use, and the keys of their configurations. Values are not checked in depth.
import { type Fields, filterValues, mapValues, own } from '../../base/values.ts';
import { toBoolean, toInteger } from '../engine/decode.ts';
import { refuseAny } from '../engine/replies.ts';
import type { Version } from '../platform/shared.ts';

export const PREFIX = 'ansible_base.authentication.authenticator_plugins.';

interface Plugin {
  /** Names are separated by spaces. */
  required: string;
  optional?: string;
  defaults?: Fields;
}

const oauth = (required = '', defaults: Fields = {}): Plugin => ({
  required: `KEY SECRET ${required}`,
  optional: 'CALLBACK_URL',
  defaults,
});

const TOKEN_HANDLING = { ACCESS_TOKEN_METHOD: 'POST', REDIRECT_STATE: false, REVOKE_TOKEN_METHOD: 'GET' };
const TOKEN_URLS = 'ACCESS_TOKEN_URL AUTHORIZATION_URL REVOKE_TOKEN_URL';
const REALM = 'https://keycloak.example.com/auth/realms/<my_realm>/protocol/openid-connect';
const CONTACT = { givenName: '', emailAddress: '' };

const PLUGINS: Record<string, Plugin> = {
  local: { required: '', optional: 'fallback_authentication' },
  azuread: { ...oauth(), optional: 'CALLBACK_URL GROUPS_CLAIM USERNAME_FIELD' },
  github: oauth(),
  github_org: oauth('NAME', { SCOPE: ['read:org'] }),
  github_team: oauth('ID', { SCOPE: ['read:org'] }),
  github_enterprise: oauth('URL API_URL'),
  github_enterprise_org: oauth('URL API_URL NAME'),
  github_enterprise_team: oauth('URL API_URL ID'),
  google_oauth2: {
    ...oauth('', { ...TOKEN_HANDLING, SCOPE: ['openid', 'email', 'profile'] }),
    optional: `CALLBACK_URL ${TOKEN_URLS}`,
  },
  keycloak: {
    required: 'KEY SECRET PUBLIC_KEY',
    optional: 'GROUPS_CLAIM',
    defaults: { ACCESS_TOKEN_URL: `${REALM}/token`, AUTHORIZATION_URL: `${REALM}/auth` },
  },
  oidc: {
    required: 'OIDC_ENDPOINT KEY SECRET',
    optional: `${TOKEN_URLS} ID_TOKEN_ISSUER JWKS_URI PUBLIC_KEY TOKEN_ENDPOINT_AUTH_METHOD USERINFO_URL GROUPS_CLAIM`,
    defaults: {
      ...TOKEN_HANDLING,
      VERIFY_SSL: true,
      ID_KEY: 'sub',
      ID_TOKEN_MAX_AGE: 600,
      JWT_ALGORITHMS: null,
      JWT_DECODE_OPTIONS: null,
      RESPONSE_TYPE: 'code',
      SCOPE: ['openid', 'profile', 'email'],
      USERNAME_KEY: 'preferred_username',
    },
  },
  saml: {
    required:
      'SP_PUBLIC_CERT SP_PRIVATE_KEY IDP_URL IDP_X509_CERT IDP_ENTITY_ID IDP_ATTR_EMAIL IDP_ATTR_LAST_NAME IDP_ATTR_FIRST_NAME',
    optional: 'CALLBACK_URL IDP_GROUPS IDP_ATTR_USERNAME IDP_ATTR_USER_PERMANENT_ID',
    defaults: {
      SP_ENTITY_ID: 'saml_entity',
      ORG_INFO: { 'en-US': { url: '', name: '', displayname: '' } },
      TECHNICAL_CONTACT: CONTACT,
      SUPPORT_CONTACT: CONTACT,
      SP_EXTRA: { requestedAuthnContext: false },
      SECURITY_CONFIG: {},
      EXTRA_DATA: [],
    },
  },
  ldap: {
    required: 'SERVER_URI GROUP_TYPE GROUP_TYPE_PARAMS USER_ATTR_MAP',
    optional: 'BIND_DN BIND_PASSWORD GROUP_SEARCH USER_DN_TEMPLATE USER_SEARCH',
    defaults: { CONNECTION_OPTIONS: {}, START_TLS: false },
  },
  radius: { required: 'SERVER SECRET', defaults: { PORT: 1812 } },
  tacacs: {
    required: 'HOST SECRET',
    defaults: { PORT: 49, AUTH_PROTOCOL: 'ascii', REM_ADDR: true, SESSION_TIMEOUT: 5 },
  },
};

export const TYPES = Object.keys(PLUGINS).map((name) => PREFIX + name);

export const isSecretKey = (key: string): boolean => ['SECRET', 'BIND_PASSWORD', 'SP_PRIVATE_KEY'].includes(key);

/** AAP 2.5 answers with the secret of these two plugins as it was sent. */
export const leaksSecret = (type: unknown): boolean => /\.github_enterprise(_org)?$/.test(String(type));

/** True for a plugin that sends people to another site to log in. */
export const isSingleSignOn = (type: unknown): boolean => !/\.(local|ldap|radius|tacacs)$/.test(String(type));

interface Key {
  name: string;
  required: boolean;
  /** Undefined if the key is not stored unless it is given. */
  default: unknown;
}

export function keysOf(type: unknown): Key[] {
  const { required, optional = '', defaults = {} } = own(PLUGINS, String(type).slice(PREFIX.length)) as Plugin;
  const needed = required.split(' ');
  return [...needed, ...optional.split(' '), ...Object.keys(defaults), 'ADDITIONAL_UNVERIFIED_ARGS']
    .filter(Boolean)
    .map((name) => ({ name, required: needed.includes(name), default: own(defaults, name) }));
}

function inTypeOf(initial: unknown, value: unknown): unknown {
  if (typeof initial === 'number') return toInteger(value) ?? value;
  if (typeof initial === 'boolean') return toBoolean(value) ?? value;
  return typeof value === 'string' ? value.trim() : value;
}

/** A whole configuration as it is stored, with the plugin's defaults. */
export function checkConfiguration(type: unknown, sent: Fields, version: Version): Fields {
  const keys = keysOf(type);
  // AAP 2.5 takes no empty text, even for a key that may be left out.
  const missing = keys.filter(({ name, required }) =>
    sent[name] === '' ? required || version === '2.5' : required && sent[name] === undefined,
  );
  refuseAny(Object.fromEntries(missing.map(({ name }) => [name, ['Must have a value.']])));
  const unknown = filterValues(sent, (_, key) => !keys.some(({ name }) => name === key));
  refuseAny(mapValues(unknown, () => ['This plugin has no such key.']));
  const values = keys.map((key) => [key.name, key.name in sent ? inTypeOf(key.default, sent[key.name]) : key.default]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
