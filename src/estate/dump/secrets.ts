import { createHash } from 'node:crypto';
import { env } from '../../base/references.ts';
import { type Fields, isEmpty, isMap, leavesOf, mapLeaves, mapValues } from '../../base/values.ts';
import { looksSecret, MASK } from '../../diff/index.ts';

/** Stands where a secret was, until the whole dump is known and it can be given a name. */
export class Secret {
  readonly name: string;
  readonly place: string;

  constructor(trail: readonly string[]) {
    const words = trail.join(' ').normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase();
    this.name = words.match(/[A-Z\d]+/g)?.join('_') ?? '';
    this.place = JSON.stringify(trail);
  }
}

/** These keys are named like secrets, but in an inventory they never hold one. */
const HARMLESS_KEY = /^key$|(^|[_-])pub(lic)?[_-]?key$/i;
/** Whoever knows the address or the headers of a webhook can post to it. */
const WEBHOOK =
  /^notification_configuration\.((mattermost_|rocketchat_)?url$|headers\.(?!(content-type|accept|user-agent)$))/i;
const URL_WITH_SECRET = /:\/\/[^\s/@]*:[^\s/@]+@|:\/\/\S*[?&]\w*(token|key|secret|password|sig|signature)=/i;

function isSecret(value: unknown, path: readonly string[]): boolean {
  const key = path.at(-1) ?? '';
  if (value === MASK) return true;
  if (isEmpty(value)) return false;
  if (WEBHOOK.test(path.join('.'))) return true;
  // A template says where a secret comes from, and is not one.
  if (/\{\{.*\}\}/.test(String(value))) return false;
  return (looksSecret(key, value) && !HARMLESS_KEY.test(key)) || URL_WITH_SECRET.test(String(value));
}

/** An option's value with a `Secret` in place of each secret. `trail` leads to its object, and `path` into that. */
export function withoutSecrets(value: unknown, trail: readonly string[], path: readonly string[]): unknown {
  if (Array.isArray(value))
    return value.map((member, index) => withoutSecrets(member, trail, path.toSpliced(-1, 0, String(index))));
  // A survey's question is known by its variable, wherever it stands.
  const question = path[0] === 'survey_spec' && isMap(value) && value.variable;
  if (isMap(value))
    return mapValues(value, (member, key) =>
      withoutSecrets(member, trail, question && key === 'default' ? ['', 'survey', String(question)] : [...path, key]),
    );
  return isSecret(value, path) ? new Secret([...trail, ...path.slice(path.length > 1 ? 1 : 0)]) : value;
}

export function holdsSecret(value: unknown): boolean {
  return leavesOf(value).some((leaf) => leaf instanceof Secret);
}

/** Gives each secret an environment variable. Those that would share one are told apart by a digest of their place. */
export function withVariables(dump: Fields): Fields {
  const places = new Map<string, Set<string>>();
  for (const leaf of leavesOf(dump))
    if (leaf instanceof Secret) places.set(leaf.name, (places.get(leaf.name) ?? new Set<string>()).add(leaf.place));
  const variableOf = ({ name, place }: Secret): string =>
    places.get(name)?.size === 1
      ? name
      : `${name}_${createHash('sha256').update(place).digest('hex').slice(0, 8).toUpperCase()}`;
  return mapLeaves(dump, (leaf) => (leaf instanceof Secret ? env(variableOf(leaf)) : leaf)) as Fields;
}
