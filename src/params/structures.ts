import { InputError } from '../base/errors.ts';
import { NAME_KEYS } from '../base/items.ts';
import { type Fields, isMap, Numeral, trimmed } from '../base/values.ts';
import { parseData } from '../base/yaml.ts';
import type { Ref } from './param.ts';
import { toText, wrongKind } from './scalars.ts';

/** A name that begins with a label in brackets, such as `[Prod] Deploy key`. It is not the text of a list. */
const LABELLED = /^\s*[[{][^[\]{}"',]*[\]}]\s*[^\s#]/;

/** A list, its JSON or YAML text, Ansible's `a,b`, or a lone member. */
export function toList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string') return [value];
  if (/^\s*(\[|\{|-\s|---)/.test(value) && !LABELLED.test(value)) return [parseData(value) ?? []].flat();
  return value
    .split(',')
    .map((member) => member.trim())
    .filter(Boolean);
}

const PAIR = /([\w.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s,]*))[\s,]*/gy;

/** A map, its JSON or YAML text, or Ansible's `a=1 b=2`. */
export function toMap(value: unknown): Fields {
  if (isMap(value)) return value;
  if (typeof value !== 'string') throw wrongKind('a map', value);
  const pairs = [...value.trim().matchAll(PAIR)];
  if (pairs.map(([whole]) => whole).join('') === value.trim()) {
    return Object.fromEntries(pairs.map(([, key, ...forms]) => [key, forms.join('')]));
  }
  const parsed = parseData(value) ?? {};
  if (!isMap(parsed)) throw new InputError('must be a map, or a map as JSON or YAML text.');
  texts.set(parsed, value);
  return parsed;
}

const texts = new WeakMap<Fields, string>();

/** The JSON or YAML text that a map was decoded from, comments and all. */
export function textOf(map: Fields): string | undefined {
  return texts.get(map);
}

/** Trimmed, since the server trims names when it stores them. A number stays one: it may be an id. */
export function toName(value: unknown): string | number {
  if (Number.isSafeInteger(value)) return value as number;
  return trimmed(toText(value));
}

export function toRef(value: unknown): Ref {
  if (!isMap(value)) return value instanceof Numeral ? value.text : toName(value);
  if (['id', ...NAME_KEYS].some((key) => value[key] !== undefined && value[key] !== null)) return value;
  throw new InputError('must be a name, an id, or a map with a name or an id.');
}
