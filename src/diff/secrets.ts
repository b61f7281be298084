import { hide } from '../base/hide.ts';
import { isSecret, mapPlaces, placeOf } from '../base/secret-rule.ts';
import { MASK } from '../base/secret-texts.ts';
import { HIDDEN, textOf } from '../base/secrets.ts';

export { MASK };

/** Texts that a diff must not show, each with what to show instead. */
export type Concealed = ReadonlyMap<string, string>;

/** True if the whole value is a secret because of its key. */
export function looksSecret(key: string, value: unknown): boolean {
  return isSecret(textOf(value), placeOf(key));
}

/** The value under `key` as a diff may show it, with every secret in it hidden. */
export function hideSecrets(key: string, value: unknown, concealed: Concealed): unknown {
  return mapPlaces(value, placeOf(key), (leaf, place) =>
    leaf === MASK ? HIDDEN : (concealed.get(textOf(leaf)) ?? hide(leaf, place)),
  );
}
