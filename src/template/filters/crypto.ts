import { createCipheriv, createHash, createHmac, getHashes, pbkdf2Sync, randomBytes } from 'node:crypto';
import { InputError } from '../../base/errors.ts';
import { Secrets } from '../../base/secrets.ts';
import { own } from '../../base/values.ts';
import { isVaultText, Vault } from '../../base/vault.ts';
import { fail } from '../errors.ts';
import { spend, spendText } from '../limits.ts';
import { cryptChecksum, SALT_LETTERS } from '../python/crypt.ts';
import { aliased, type Builtins, choice, define } from '../python/signature.ts';
import { pythonText } from '../python/text.ts';
import { asInteger, asText, isTruthy } from '../python/values.ts';
import { onText } from './text.ts';

const ANSIBLE_NAMESPACE = '361E6D51-FAEC-444A-9079-341386DA8E2E';
const KEY_DERIVATION_STEPS = 20_000;
const ENCODINGS: Record<string, BufferEncoding> = {
  utf8: 'utf8',
  utf16le: 'utf16le',
  latin1: 'latin1',
  iso88591: 'latin1',
  ascii: 'utf8',
};
/** Each scheme's number, longest salt and usual rounds. */
const SCHEMES = { md5: [1, 8, 1000], sha256: [5, 16, 535_000], sha512: [6, 16, 656_000] } as const;

function encodingOf(name: unknown = 'utf-8'): BufferEncoding {
  const encoding = own(ENCODINGS, asText(name).toLowerCase().replace(/[-_]/g, ''));
  return encoding ?? fail(`the encoding "${name}" is not supported. Use utf-8, utf-16-le or latin-1.`);
}

function digest(text: string, type: unknown = 'sha1'): string {
  const name = asText(type)
    .toLowerCase()
    .replace('_', '-')
    .replace(/^blake2b$/, '$&512')
    .replace(/^blake2s$/, '$&256');
  return getHashes().includes(name) ? createHash(name).update(text).digest('hex') : fail(`there is no hash "${type}".`);
}

function uuid(text: string, namespace: unknown = ANSIBLE_NAMESPACE): string {
  const space = asText(namespace).replace(/^urn:uuid:|[-{}]/g, '');
  if (!/^[\da-f]{32}$/i.test(space)) fail('the namespace is not a UUID.');
  const bytes = createHash('sha1').update(space, 'hex').update(text).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function passwordHash(
  password: string,
  type: unknown = 'sha512',
  given?: unknown,
  size?: unknown,
  cost?: unknown,
): string {
  const algorithm = choice(asText(type).replace(/_crypt$/, ''), 'the hash type', ['md5', 'sha256', 'sha512']);
  const [number, longest, usual] = SCHEMES[algorithm];
  const fresh = [...randomBytes(longest)].slice(0, asInteger(size ?? longest)).map((byte) => SALT_LETTERS[byte % 64]);
  const salt = isTruthy(given) ? pythonText(given) : fresh.join('');
  if (salt.length > longest || /[^./a-z\d]/i.test(salt))
    fail(`the salt must be at most ${longest} letters, digits, dots and slashes.`);
  const rounds = algorithm === 'md5' || !isTruthy(cost) ? usual : asInteger(cost);
  if (rounds < 1000 || password.length > 4096)
    fail('it takes at least 1000 rounds, and a password of at most 4096 characters.');
  const setting = algorithm === 'md5' || rounds === 5000 ? '' : `rounds=${rounds}$`;
  return `$${number}$${setting}${salt}$${cryptChecksum(algorithm, Buffer.from(password), Buffer.from(salt), rounds)}`;
}

function vault(data: unknown, secret: unknown, given: unknown, id: unknown = 'filter_default'): string {
  spend(KEY_DERIVATION_STEPS);
  const plain = Buffer.from(asText(data));
  spendText(plain.length * 4);
  const salt = isTruthy(given) ? Buffer.from(asText(given)) : randomBytes(32);
  const keys = pbkdf2Sync(asText(secret), salt, 10_000, 80, 'sha256');
  const padding = 16 - (plain.length % 16);
  const cipher = createCipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64));
  const sealed = cipher.update(Buffer.concat([plain, Buffer.alloc(padding, padding)]));
  const parts = [salt, createHmac('sha256', keys.subarray(32, 64)).update(sealed).digest(), sealed];
  const body = Buffer.from(parts.map((part) => part.toString('hex')).join('\n')).toString('hex');
  const header = isTruthy(id) && id !== 'default' ? `1.2;AES256;${asText(id)}` : '1.1;AES256';
  return `$ANSIBLE_VAULT;${header}\n${body.replace(/.{1,80}/g, '$&\n')}`;
}

function unvault(text: unknown, secret: unknown): unknown {
  if (!isVaultText(asText(text))) return text;
  spend(KEY_DERIVATION_STEPS);
  try {
    return new Vault([asText(secret)], new Secrets()).decrypt(asText(text)).toString();
  } catch (error) {
    throw error instanceof InputError ? fail(error.message) : error;
  }
}

export const CRYPTO_FILTERS: Builtins = {
  ...aliased('sha1 checksum', onText('', digest)),
  b64decode: onText('encoding? urlsafe?', (text, encoding) => {
    const bytes = Buffer.from(text, 'base64');
    if (bytes.length % 3 && !text.includes('=')) fail('the text is not Base64, or lacks its padding.');
    return bytes.toString(encodingOf(encoding));
  }),
  b64encode: onText('encoding? urlsafe?', (text, encoding, urlSafe) => {
    const encoded = Buffer.from(text, encodingOf(encoding)).toString(isTruthy(urlSafe) ? 'base64url' : 'base64');
    return asText(encoded).padEnd(Math.ceil(encoded.length / 4) * 4, '=');
  }),
  hash: onText('hashtype?', digest),
  md5: onText('', (text) => digest(text, 'md5')),
  password_hash: onText('hashtype? salt? salt_size? rounds?', passwordHash),
  to_uuid: onText('namespace?', uuid),
  unvault: define('vault secret vault_id?', unvault),
  vault: define('data secret salt? vault_id?', vault),
};
