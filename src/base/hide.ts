import { isSecret, mapPlaces, type Place, placeOf, VARIABLES } from './secret-rule.ts';
import { type Replace, replaceInText, replaceInYaml } from './secret-texts.ts';
import { HIDDEN, textOf } from './secrets.ts';
import { type Fields, mapValues, toJson } from './values.ts';
import { parseMap } from './yaml.ts';

/** Variables that hold a secret come back as JSON. Others stay as they were written. */
function replaceInVariables(text: string, replace: Replace): string {
  const variables = parseMap(text);
  if (!variables) return replaceInYaml(text, replace);
  const shown = toJson(mapPlaces(variables, placeOf(), (leaf, place) => replaceIn(leaf, place, replace)));
  return shown === toJson(variables) ? replaceInText(text, replace) : shown;
}

function replaceIn(leaf: unknown, place: Place, replace: Replace): unknown {
  const text = textOf(leaf);
  if (isSecret(text, place)) return replace(text);
  if (typeof leaf !== 'string' || !/[:=]/.test(leaf)) return leaf;
  return VARIABLES.test(place.names.at(-1) ?? '') ? replaceInVariables(leaf, replace) : replaceInText(leaf, replace);
}

/** A copy of a value with each secret in it hidden. */
export function hide<T>(value: T, place: Place = placeOf()): T {
  return mapPlaces(value, place, (leaf, at) => replaceIn(leaf, at, () => HIDDEN)) as T;
}

/** A task's result for printing. Its changes are hidden already, and a refusal has messages under the fields' names. */
export function hideInResult(result: Fields): Fields {
  return mapValues(result, (value, key) =>
    key === 'changes' || key === 'response' ? value : hide(value, placeOf(key)),
  );
}

/** The secrets in a value. Of a longer text, such as a URL, it gives only the secret part. */
export function secretsIn(value: unknown, place: Place = placeOf()): string[] {
  const found: string[] = [];
  const keep = (secret: string): string => {
    found.push(secret);
    return HIDDEN;
  };
  mapPlaces(value, place, (leaf, at) => replaceIn(leaf, at, keep));
  return found;
}
