import { HIDDEN } from '../base/secrets.ts';
import { isEmpty, isMap, mapValues, Numeral } from '../base/values.ts';

/** How the server writes a secret that it will not give back. */
export const MASK = '$encrypted$';

const SECRET_KEY = /(^|[_.-])(pass(word|wd|phrase)?|pwd|secret|token|(api)?key(_data|_unlock)?|authorization|cookie)$/i;

const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;

/** Texts that a diff must not show, each with what to show instead. */
export type Concealed = ReadonlyMap<string, string>;

/** True for text under a key that is named like a secret, unless the text is only a template such as `{{ token }}`. */
export function looksSecret(key: string, value: unknown): boolean {
  const text = typeof value === 'string' || typeof value === 'number' || value instanceof Numeral ? String(value) : '';
  return SECRET_KEY.test(key) && text !== '' && !/^\{\{[^}]*\}\}$/.test(text);
}

/** The value under `key` as a diff may show it, with every secret in it hidden. */
export function hideSecrets(key: string, value: unknown, concealed: Concealed): unknown {
  if (Array.isArray(value)) return value.map((member) => hideSecrets(key, member, concealed));
  if (isMap(value)) return mapValues(value, (member, name) => hideSecrets(name, member, concealed));
  const label = isEmpty(value) ? undefined : concealed.get(String(value));
  if (label || value === MASK || looksSecret(key, value)) return label ?? HIDDEN;
  return typeof value === 'string' ? value.replace(URL_PASSWORD, `$1${HIDDEN}@`) : value;
}
