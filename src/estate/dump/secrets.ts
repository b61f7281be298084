import { createHash } from 'node:crypto';
import { secretsIn } from '../../base/hide.ts';
import { dig } from '../../base/paths.ts';
import { env } from '../../base/references.ts';
import { mapPlaces, type Place, placeOf } from '../../base/secret-rule.ts';
import type { Secrets } from '../../base/secrets.ts';
import { type Fields, leavesOf, mapLeaves, mapValues } from '../../base/values.ts';
import type { Declaration } from '../../core/index.ts';
import { MASK } from '../../diff/index.ts';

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

/** The words that name a secret within its object. A name must never change, since users have set that variable. */
function wordsAt(option: unknown, start: readonly string[], { path, declared }: Place): string[] {
  const inner = path.slice(start.length);
  // A survey's question is known by its variable and a credential type's field by its id, wherever they stand.
  const owner = inner.at(-1) === 'default' ? dig(option, ...inner.slice(0, -1)) : undefined;
  if (start[0] === 'survey_spec' && dig(owner, 'variable')) return ['survey', String(dig(owner, 'variable'))];
  if (declared && dig(owner, 'id')) return [String(dig(owner, 'id')), 'default'];
  // An index comes before the key of its list.
  const words: string[] = [];
  for (const step of path) words.splice(typeof step === 'number' ? -1 : words.length, 0, String(step));
  return words.slice(words.length > 1 ? 1 : 0);
}

/** An option's value with a `Secret` in place of each secret. `trail` leads to its object, and `path` into that. */
export function withoutSecrets(value: unknown, trail: readonly string[], path: readonly string[]): unknown {
  return mapPlaces(value, placeOf(...path), (leaf, place) =>
    leaf === MASK || secretsIn(leaf, place).length ? new Secret([...trail, ...wordsAt(value, path, place)]) : leaf,
  );
}

export function holdsSecret(value: unknown): boolean {
  return leavesOf(value).some((leaf) => leaf instanceof Secret);
}

/** An item without the values that the run knows to be secrets, such as those from a vault, although no key says so. */
export function withoutKnownSecrets(
  item: Fields,
  { params }: Declaration,
  known: Secrets,
  trail: readonly string[],
): Fields {
  const hidden = mapValues(item, (value, name) =>
    params.update_secrets && params[name]?.kind === 'map'
      ? mapPlaces(value, placeOf(), (leaf, { names }) => (known.has(leaf) ? new Secret([...trail, ...names]) : leaf))
      : value,
  );
  return { ...hidden, ...(holdsSecret(hidden) && { update_secrets: false }) };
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
