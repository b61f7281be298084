import { type Form, isMap, mapValues, own } from '../../src/kit.ts';

/** Where an LDAP map names a group, which the server stores in lower case. */
const LDAP_GROUP = /^AUTH_LDAP_.*_MAP\..*\.(admins|users|auditors)$/s;

/**
 * A setting as the user wrote it, but in the server's spelling wherever that is all that differs. At any depth the
 * server trims text, turns numbers into text or back, and makes a list of a lone member.
 */
function respelt(path: string, wanted: unknown, stored: unknown): unknown {
  if (isMap(wanted)) {
    return isMap(stored)
      ? mapValues(wanted, (member, key) => respelt(`${path}.${key}`, member, own(stored, key)))
      : wanted;
  }
  if (Array.isArray(wanted)) {
    return Array.isArray(stored)
      ? wanted.map((member, index) => respelt(`${path}.${index}`, member, stored[index]))
      : wanted;
  }
  const [only, ...others] = [stored].flat();
  if (others.length || ![wanted, only].every((value) => /^(string|number)$/.test(typeof value))) return wanted;
  const text = String(wanted).trim();
  return String(only) === (LDAP_GROUP.test(path) ? text.toLowerCase() : text) ? stored : wanted;
}

export function settingForm(name: string): Form {
  return { exact: true, settle: (wanted, stored) => respelt(name, wanted, stored) };
}
