import { resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { baseUrl } from '../base/host.ts';
import { isMap, own } from '../base/values.ts';
import { parseData } from '../base/yaml.ts';
import { toBoolean, toNumber, toText } from '../params/index.ts';
import type { Key, Settings } from './settings.ts';

/** The longest that a timer can wait. */
const MAX_SECONDS = 2_000_000;

/** Where relative paths and `~` lead. */
export interface Directories {
  base: string;
  home: string;
}

export function toPath(value: unknown, { base, home }: Directories): string {
  const path = toText(value);
  return /^~($|\/)/.test(path) ? resolve(home, path.slice(2)) : resolve(base, path);
}

/** A token, or the map that the token module returns, which may have become JSON or Python text on its way here. */
function toToken(value: unknown): string {
  const given = typeof value === 'string' && value.trimStart().startsWith('{') ? parseData(value) : value;
  const token = isMap(given) ? own(given, 'token') : given;
  const text = typeof token === 'string' || typeof token === 'number' ? String(token).trim() : '';
  if (/^[!-~]+$/.test(text)) return text;
  throw new InputError('must be a token (text without spaces or accents), or a map with one under "token".');
}

function toSeconds(value: unknown): number {
  const seconds = toNumber(value);
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new InputError(`must be a number of seconds above 0 and at most ${MAX_SECONDS}, not ${seconds}.`);
}

/** Each throws an `InputError` for a bad value. */
export const DECODERS: { [K in Key]: (value: unknown, directories: Directories) => Settings[K] } = {
  host: (value) => baseUrl(toText(value)),
  username: toText,
  password: toText,
  oauth_token: toToken,
  verify_ssl: toBoolean,
  request_timeout: toSeconds,
  certificate: toPath,
  client_cert: toPath,
  client_key: toPath,
  api_prefix: toText,
};
