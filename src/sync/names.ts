import { formatLocation, formatPath } from '../base/errors.ts';
import { NAME_KEYS } from '../base/items.ts';
import { type Fields, isMap } from '../base/values.ts';
import { isKnown } from '../params/index.ts';
import type { ConfigEntry } from './entry.ts';
import type { Origin } from './reader.ts';

/** An entry with its options decoded, and so under their usual names. */
export interface Decoded {
  entry: ConfigEntry;
  args: Fields;
}

/** The name in a reference, if it has one that is known. */
export function nameIn(ref: unknown): string | undefined {
  const name = isMap(ref) ? NAME_KEYS.map((key) => ref[key]).find(Boolean) : ref;
  return name === undefined || name === null || !isKnown(name) ? undefined : String(name).trim();
}

/** A reference in a form that is the same for `Acme`, `{name: Acme}` and `{name: Acme, type: organization}`. */
export function spellingOf(ref: unknown, typed = false): unknown {
  if (!isMap(ref)) return nameIn(ref) ?? (ref === null ? [] : undefined);
  const keys = Object.keys(ref).filter((key) => typed || key !== 'type');
  return keys.length === 1 && nameIn(ref) ? nameIn(ref) : keys.sort().map((key) => [key, spellingOf(ref[key])]);
}

export function placeOf({ location, path }: Origin): string {
  return location ? formatLocation(location) : formatPath(path);
}
