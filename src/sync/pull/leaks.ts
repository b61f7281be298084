// An object that is copied in the web UI has the values that a vault gave its original, often inside a longer text.
import { isSecret, mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { HIDDEN, type Secrets, textOf } from '../../base/secrets.ts';
import { isMap, leavesOf } from '../../base/values.ts';
import type { Drafts } from './drafts.ts';
import { withoutTags } from './judge.ts';
import type { FileEdit } from './proposal.ts';

/** The parts of a text that output would hide. */
function secretsWithin(text: string, secrets: Secrets): string[] {
  const [head = '', ...shown] = secrets.redact(text).split(HIDDEN);
  let start = head.length;
  return shown.map((next, index) => {
    const end = index === shown.length - 1 ? text.length - next.length : text.indexOf(next, start + 1);
    const part = text.slice(start, end);
    start = end + next.length;
    return part;
  });
}

/** True if a value holds a known secret that the files do not show already, as they may a password such as `ansible`. */
function leaks(value: unknown, secrets: Secrets, drafts: Drafts): boolean {
  const parts = leavesOf(withoutTags(value)).flatMap((leaf) => secretsWithin(textOf(leaf), secrets));
  return parts.some((part) => part !== HIDDEN && !drafts.shows(part));
}

/** If an edit would write a secret in clear, says so, as the end of a sentence about its value. */
export function leakOf(edit: FileEdit, secrets: Secrets, drafts: Drafts): string | undefined {
  // What is secret by its key is `!env` already, unless it only says where a secret is, as `metadata.secret_key` does.
  const option = placeOf(...edit.path.slice(2).map(String));
  const value = mapPlaces(edit.value, option, (leaf, place) => (isSecret(textOf(leaf), place) ? null : leaf));
  if (!leaks(value, secrets, drafts)) return undefined;
  const keys = isMap(value) ? Object.keys(value).filter((key) => leaks(value[key], secrets, drafts)) : [];
  const where = keys.length ? `, in ${keys.join(' and ')}` : '';
  return `would then hold a secret in clear${where}. Write it yourself, with a template or !env.`;
}
