import { randomBytes } from 'node:crypto';
import type { Location } from '../../base/errors.ts';
import { Reference } from '../../base/references.ts';
import { UNKNOWN, UnknownError } from '../../base/unknown.ts';
import { type Fields, isMap, Numeral, Timestamp } from '../../base/values.ts';
import { fail, UndefinedError } from '../errors.ts';
import { spend, spendItems, spendText } from '../limits.ts';

/**
 * The value of `omit`; compare with `===`. As in Ansible 2.16 it is a text that nobody can guess,
 * so that it survives filters such as `lower` and `trim`.
 */
export const OMIT = `__omit_place_holder__${randomBytes(20).toString('hex')}`;

/** What a missing variable, key or item gives. It can be passed on and indexed; any other use fails. */
export class Undefined {
  /** The reason is worded only on failure, as most undefined values just meet a `default`. */
  constructor(
    readonly reason: () => string,
    readonly location?: Location | undefined,
  ) {
    spend(8);
  }

  raise(): never {
    throw new UndefinedError(this.reason(), this.location);
  }
}

/** What `a if b` gives when `b` is false: undefined, and yet empty text, false and an empty list. */
export const NOTHING = new Undefined(() => 'an inline "if" was false and has no "else".');

/** Variables that hold an undefined value somewhere inside. Their good parts can be read. */
export const partlyUndefined = new WeakSet<object>();

/** As in Ansible 2.16, a variable that needs an undefined one anywhere is itself undefined to `default` and `defined`. */
export function isUndefined(value: unknown): boolean {
  return value instanceof Undefined || partlyUndefined.has(value as object);
}

/** Differs from a list only in its name, and in that `%` takes it as its arguments. */
export class Tuple extends Array<unknown> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  /** The names by which its members can also be read. */
  declare fields?: readonly string[];
}

export function tuple(members: readonly unknown[]): Tuple {
  spend(members.length + 8);
  const result = new Tuple();
  result.length = members.length;
  for (const [index, member] of members.entries()) result[index] = member;
  return result;
}

export type Call = (args: unknown[], named: Fields) => unknown;

/** A function, macro, namespace or `loop`: all that a template can hold besides data. None can leave it. */
export class Helper {
  constructor(
    readonly type: string,
    readonly attributes: Fields,
    readonly call?: Call,
  ) {}
}

/** Python's `timedelta`. */
export class Duration {
  constructor(readonly microseconds: bigint) {}
}

export function typeName(value: unknown): string {
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'int' : 'float';
  if (value === null) return 'NoneType';
  if (Array.isArray(value)) return value instanceof Tuple ? 'tuple' : 'list';
  if (value instanceof Numeral) return value.isFloat ? 'float' : 'int';
  if (value instanceof Timestamp) return value.text.includes(':') ? 'datetime' : 'date';
  if (value instanceof Duration) return 'timedelta';
  if (value instanceof Helper) return value.type;
  if (value instanceof Undefined) return 'AnsibleUndefined';
  if (value instanceof Reference) return 'reference';
  return isMap(value) ? 'dict' : 'object';
}

/** Fails for a value whose content is not there: an undefined one, or a reference. */
export function known<T>(value: T): T {
  if (value instanceof Undefined) value.raise();
  if (value === UNKNOWN) throw new UnknownError();
  if (value instanceof Reference) {
    fail(
      `a !${value.resolver} reference gets its value only when its task runs, so a template cannot turn it into text, ` +
        'compare it or look inside it. Use it as a whole value, or use a lookup instead.',
    );
  }
  return value;
}

export function wrongType(value: unknown, wanted: string): never {
  return fail(`expected ${wanted}, got ${typeName(known(value))}.`);
}

/** Python's `bool()`. */
export function isTruthy(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) || Number.isNaN(value);
  if (Array.isArray(value)) return value.length > 0;
  if (isMap(value)) return keysOf(value).length > 0;
  if (value instanceof Numeral) return value.valueOf() !== 0;
  if (value instanceof Duration) return value.microseconds !== 0n;
  return value !== NOTHING && Boolean(known(value));
}

export function asText(value: unknown): string {
  if (typeof value !== 'string') return wrongType(value, 'text');
  spendText(value.length);
  return value;
}

export function asInteger(value: unknown): number {
  return ['int', 'bool'].includes(typeName(value)) ? Number(value) : wrongType(value, 'an integer');
}

export function asMap(value: unknown): Fields {
  return isMap(value) ? value : wrongType(value, 'a dict');
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : wrongType(value, 'a list');
}

export function keysOf(map: Fields): string[] {
  const keys = Object.keys(map);
  spend(keys.length);
  return keys;
}

export function pairsOf(map: unknown): Tuple[] {
  return Object.entries(asMap(map)).map(tuple);
}

/** What a `for` would go through. The result must not be changed. */
export function iterate(value: unknown): readonly unknown[] {
  if (isMap(value)) return keysOf(value);
  if (value === NOTHING) return [];
  if (typeof value === 'string') {
    spendItems(value.length);
    return [...value];
  }
  if (!Array.isArray(value)) return wrongType(value, 'a list, dict or text');
  spend(value.length);
  return value;
}

/** A text in a form that is indexed by code points, as in Python. */
export function characters(text: string): string | readonly string[] {
  spendText(text.length);
  return /[\ud800-\udbff]/.test(text) ? (iterate(text) as string[]) : text;
}

export function lengthOf(value: unknown): number {
  if (typeof value === 'string') return characters(value).length;
  return (Array.isArray(value) ? value : iterate(value)).length;
}

/** Keys are text, spelt as the YAML reader spells them. */
export function keyOf(value: unknown): string {
  const scalar = typeof value !== 'object' || value === null || value instanceof Numeral || value instanceof Timestamp;
  return scalar ? String(value) : wrongType(value, 'text or a number as a key');
}

/** Sets a key, even `__proto__`. */
export function put(map: Fields, key: string, value: unknown): void {
  spend(4);
  Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

export function mapOf(pairs: Iterable<readonly unknown[]>): Fields {
  const map: Fields = {};
  spend(8);
  for (const [key, value] of pairs) put(map, keyOf(key), value);
  return map;
}

/** Python's `dict()` of a map or of pairs. */
export function dictOf(source: unknown): Fields {
  if (isMap(source)) return mapOf(Object.entries(source));
  const pairs = iterate(source).map(iterate);
  return pairs.every((pair) => pair.length === 2) ? mapOf(pairs) : fail('a dict is made from pairs of key and value.');
}
