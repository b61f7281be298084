import type { Secrets } from '../base/secrets.ts';
import { NAMES } from '../config/settings.ts';
import type { Environment } from './search.ts';

/** The passwords and tokens for the server that an environment holds. */
export function loginSecrets(env: Environment): unknown[] {
  const names = [...NAMES.password.variables, ...NAMES.oauth_token.variables, 'GATEWAY_PASSWORD', 'GATEWAY_API_TOKEN'];
  return names.map((name) => env[name]);
}

/** Makes a secret of each line of `text` that is part of a longer one, as `stdout_lines` would spell out a key. */
export function hideLines(text: string, secrets: Secrets): void {
  const shown = secrets.redact(text);
  if (shown === text) return;
  const harmless = new Set(shown.split(/[\r\n]/));
  secrets.add(text.split(/[\r\n]/).filter((line) => !harmless.has(line) && secrets.redact(line) === line));
}
