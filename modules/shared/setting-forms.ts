import { posix } from 'node:path';
import { type Form, isMap, mapValues, own, trimmed } from '../../src/kit.ts';

/** Where a map of single sign-on names people. The server stores an empty text there as `null`. */
const PEOPLE = /_MAP\..*\.(admins|users|auditors)$/s;

/** The words that the server takes for a switch. */
const WORDS = new Map<unknown, RegExp>([
  [true, /^(true|t|yes|y|on|1)$/i],
  [false, /^(false|f|no|n|off|0)$/i],
]);

/** The lists that the server sorts, each with what else it does to them. */
const SORTED: Record<string, (paths: string[]) => string[]> = {
  AWX_ISOLATION_SHOW_PATHS: (paths) => paths,
  CUSTOM_VENV_PATHS: (paths) => [...new Set(paths.map((path) => posix.normalize(path).replace(/(?<=.)\/$/, '')))],
};

const isWord = (value: unknown): boolean => typeof value === 'string' || Number.isFinite(value?.valueOf());

/**
 * A setting as the user wrote it, but in the server's spelling wherever that is all that differs. At any depth the
 * server trims text, turns numbers into text or back, reads words as switches, and makes a list of a lone member.
 */
function respelt(path: string, wanted: unknown, stored: unknown): unknown {
  if (isMap(wanted)) {
    return isMap(stored)
      ? mapValues(wanted, (member, key) => respelt(`${path}.${key}`, member, own(stored, key)))
      : wanted;
  }
  if (Array.isArray(wanted)) {
    const members = own(SORTED, path)?.(wanted.map(String)).sort() ?? wanted;
    return Array.isArray(stored)
      ? members.map((member, index) => respelt(`${path}.${index}`, member, stored[index]))
      : members;
  }
  if (wanted === '' && PEOPLE.test(path)) return null;
  if (isWord(wanted) && WORDS.get(stored)?.test(String(wanted))) return stored;
  const [only, ...others] = [stored].flat();
  if (others.length || !isWord(wanted) || !isWord(only)) return wanted;
  const text = trimmed(String(wanted));
  // The server lowers the case of an LDAP group, and sorts the flags of a regular expression.
  const lowered = path.startsWith('AUTH_LDAP_') && PEOPLE.test(path) ? text.toLowerCase() : text;
  return [lowered, lowered.replace(/^(\/.*\/)mi$/, '$1im')].includes(String(only)) ? stored : wanted;
}

export function settingForm(name: string): Form {
  return { exact: true, settle: (wanted, stored) => respelt(name, wanted, stored) };
}
