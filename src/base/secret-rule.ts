// The one rule that says what is a secret. Dumps, diffs, results, errors and logs all ask it; see docs/secrets.md.
import type { Path } from './paths.ts';
import { namesSecret, namesSecrets } from './secret-names.ts';
import { ASK, isStandIn, MASK } from './secret-texts.ts';
import { type Fields, isMap, mapValues } from './values.ts';

/** Where a value stands. */
export interface Place {
  /** The keys and indexes that lead to it. */
  path: Path;
  /** The keys alone, or the names that other members of a map give to its values. */
  names: readonly string[];
  /** It is the default of a credential type's secret field or of a survey's password question. */
  declared?: boolean;
}

/** The fields in which the server keeps the user's own maps, most of them as JSON or YAML text. */
export const VARIABLES = /(^|_)(variables|vars|extra_data|pod_spec_override)$/;

/** A bare `key` is a secret only in a map that says what it opens, as in `api: {key: x}`. */
const KEY_HOLDER = /^(api|auth|ssh|tls|ssl|licen[cs]e|private|secret)$/i;

const NOTIFIER = /notification_configuration/i;

/** Whoever knows the address or the headers of a webhook can post to it. */
const WEBHOOK =
  /(^|\.)notification_configuration\.((mattermost_|rocketchat_)?url$|headers\.(?!(content-type|accept|user-agent)$))/i;

/** True if the whole of a text or number is a secret because of where it stands. */
export function isSecret(text: string, { names, declared }: Place): boolean {
  const name = names.at(-1) ?? '';
  const holder = names.at(-2) ?? '';
  if (text === '' || text === MASK || text === ASK) return false;
  if (declared || (names.some((one) => NOTIFIER.test(one)) && WEBHOOK.test(names.join('.')))) return true;
  if (/webhook/i.test(name) && /^https?:\/\//.test(text)) return !isStandIn(text);
  // A plural may also hold a count, as `max_tokens` does, or names, as Kubernetes' `imagePullSecrets` does.
  const several = (namesSecrets(name) || namesSecrets(holder)) && name !== 'name' && !/^\d+$/.test(text);
  const named = several || namesSecret(name) || (name === 'key' && KEY_HOLDER.test(holder));
  // The server links to an object's tokens and webhook key under those names.
  return named && !isStandIn(text) && !(holder === 'related' && text.startsWith('/'));
}

export function placeOf(...names: string[]): Place {
  return { path: names, names };
}

function placeIn(map: Fields, key: string, { path, names }: Place): Place {
  // In `{name: DB_PASSWORD, value: x}`, and in an item of `dict2items`, another member names the value.
  const label = key === 'value' && [map.key, map.name].find((member) => typeof member === 'string');
  const declared = key === 'default' && (map.secret === true || map.type === 'password');
  return { path: [...path, key], names: [...names, label || key], declared };
}

/** A copy of nested lists and maps in which every other value went through `change`, with its place. */
export function mapPlaces(value: unknown, place: Place, change: (leaf: unknown, place: Place) => unknown): unknown {
  if (Array.isArray(value))
    return value.map((member, index) => mapPlaces(member, { ...place, path: [...place.path, index] }, change));
  if (!isMap(value)) return change(value, place);
  return mapValues(value, (member, key) => mapPlaces(member, placeIn(value, key, place), change));
}

/** True for an input of a credential that may be a secret. Only the credential's type can tell whether it is. */
export function isInput({ names }: Place): boolean {
  return names.at(-2) === 'inputs' && !/^(username|required)$/.test(names.at(-1) ?? '');
}
