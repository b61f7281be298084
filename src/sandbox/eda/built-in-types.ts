import type { Fields } from '../../base/values.ts';

/** A field is written as its id, then `*` if it is secret, `?` if it is true or false, and `=` before its default. */
function fieldOf(written: string): Fields {
  const [, id = '', mark, initial] = /^(\w+)([*?])?(?:=(.*))?$/.exec(written) ?? [];
  const type = mark === '?' ? 'boolean' : 'string';
  const value = type === 'boolean' ? initial === 'true' : initial;
  return { id, label: id, type, ...(mark === '*' && { secret: true }), ...(initial && { default: value }) };
}

function typeOf(name: string, namespace: string, kind: string, fields: string, required = ''): Fields {
  const inputs = { fields: fields.split(' ').map(fieldOf), ...(required && { required: required.split(' ') }) };
  return { name, namespace, kind, inputs };
}

function stream(name: string, kind: string, auth: string, header: string, fields: string, required: string): Fields {
  const all = `auth_type=${auth} http_header_key${header && `=${header}`} ${fields}`;
  return typeOf(`${name} Event Stream`, 'event_stream', kind, all, `auth_type http_header_key ${required}`);
}

const HUB = 'X-Hub-Signature-256';
const SIGNED = 'hash_algorithm=sha256 signature_encoding';

/** The credential types that come with EDA. */
export const BUILT_IN_TYPES: readonly Fields[] = [
  typeOf('Source Control', 'scm', 'scm', 'username password* ssh_key_data* ssh_key_unlock*'),
  typeOf('Container Registry', 'registry', 'registry', 'host=quay.io username password* verify_ssl?=true', 'host'),
  typeOf('GPG Public Key', 'gpg_public_key', 'cryptography', 'gpg_public_key*', 'gpg_public_key'),
  typeOf(
    'Red Hat Ansible Automation Platform',
    'controller',
    'cloud',
    'host username password* oauth_token* verify_ssl? request_timeout',
    'host',
  ),
  typeOf('Vault', 'vault', 'vault', 'vault_password* vault_id', 'vault_password'),
  stream('HMAC', 'hmac', 'hmac', HUB, `secret* ${SIGNED}=base64 signature_prefix`, 'secret'),
  stream('Basic', 'basic', 'basic', 'Authorization', 'username password*', 'username password'),
  stream('Token', 'token', 'token', 'Authorization', 'token*', 'token'),
  stream(
    'OAuth2',
    'oauth2',
    'oauth2',
    'Authorization',
    'client_id client_secret* introspection_url',
    'client_id client_secret introspection_url',
  ),
  stream('OAuth2 JWT', 'oauth2_jwt', 'oauth2-jwt', 'Authorization', 'jwks_url audience', 'jwks_url'),
  stream('ECDSA', 'ecdsa', 'ecdsa', '', `public_key prefix_http_header_key ${SIGNED}=base64`, 'public_key'),
  stream('GitLab', 'gitlab', 'token', 'X-Gitlab-Token', 'token*', 'token'),
  stream('GitHub', 'github', 'hmac', HUB, `secret* ${SIGNED}=hex signature_prefix=sha256=`, 'secret'),
  stream('ServiceNow', 'snow', 'token', 'Authorization', 'token*', 'token'),
  stream('Dynatrace', 'dynatrace', 'basic', 'Authorization', 'username password*', 'username password'),
];
