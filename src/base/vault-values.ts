import { isInput, isSecret, mapPlaces, placeOf, VARIABLES } from './secret-rule.ts';
import { type Secrets, textOf } from './secrets.ts';
import { isMap, mapLeaves } from './values.ts';
import { Unsafe } from './yaml-schema.ts';

/** True for a list of objects to configure, such as `controller_hosts` or a list of an export. */
function listsObjects(name: string, value: unknown): boolean {
  if (!Array.isArray(value) || !value.some(isMap)) return false;
  return /^(controller|tower|aap)_/.test(name) || value.some((item) => isMap(item) && 'natural_key' in item);
}

function unwrapped(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (leaf instanceof Unsafe ? unwrapped(leaf.value) : leaf));
}

/**
 * Makes secrets of what a vault file holds. Objects and plays must stay readable, so of these only the variables and
 * what the rule finds are hidden. `parse` reads variables that are written as one text.
 */
export function rememberVault(content: unknown, secrets: Secrets, parse: (text: string) => unknown): void {
  const rememberObjects = (objects: unknown): unknown =>
    mapPlaces(objects, placeOf(), (leaf, place) => {
      const [text, { names }] = [textOf(leaf), place];
      if (isSecret(text, place)) secrets.addOutsideNames(leaf);
      else if (VARIABLES.test(names.at(-1) ?? '')) secrets.suspect(parse(text) ?? leaf);
      else if (isInput(place) || names.some((name) => VARIABLES.test(name))) secrets.suspect(leaf);
    });
  const plain = unwrapped(content);
  if (Array.isArray(plain)) rememberObjects(plain);
  for (const [name, value] of Object.entries(isMap(plain) ? plain : {})) {
    if (listsObjects(name, value)) rememberObjects(value);
    else if (typeof value === 'string') secrets.add(value);
    else secrets.addOutsideNames(value);
  }
}
