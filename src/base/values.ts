/** A map of options, variables or fields whose values are not checked yet. */
export type Fields = Record<string, unknown>;

/** A number that a JavaScript number would misspell: a whole float (`1.0`) or an integer past 2^53. */
export class Numeral {
  constructor(readonly text: string) {}

  get isFloat(): boolean {
    return !/^-?\d+$/.test(this.text);
  }

  /** Without this, js-yaml would make `[object Object]` of a numeral that is a map's key. */
  get [Symbol.toStringTag](): string {
    return 'Numeral';
  }

  valueOf(): number {
    return Number(this.text);
  }

  toString(): string {
    return this.text;
  }

  toJSON(): number {
    return this.valueOf();
  }
}

export function integerOf(value: bigint): number | Numeral {
  return Number.isSafeInteger(Number(value)) ? Number(value) : new Numeral(String(value));
}

/** A float, as a `Numeral` in Python's spelling where JavaScript would write it as an integer. */
export function floatOf(value: number): number | Numeral {
  if (!/^-?\d+$/.test(String(value))) return value;
  return new Numeral(Math.abs(value) < 1e16 ? `${Object.is(value, -0) ? '-0' : value}.0` : value.toExponential());
}

/** An unquoted YAML date or time. It is not text to a template, and reaches the server as it was written. */
export class Timestamp {
  constructor(readonly text: string) {}

  /** Without this, js-yaml would make `[object Object]` of a date that is a map's key. */
  get [Symbol.toStringTag](): string {
    return 'Timestamp';
  }

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }
}

/** True for plain maps only, so that class instances (references, numerals) stay opaque. */
export function isMap(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Reads a key without reaching the prototype: `constructor` and `__proto__` are just keys. */
export function own<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Adds a key to a map. A plain assignment to `__proto__` would replace the map's prototype instead. */
function put<T>(map: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

// The functions below run many times for each object of a plan. As loops they take a fraction of the time that
// `Object.fromEntries` and `flatMap` would.

export function mapValues<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  const changed: Record<string, U> = {};
  for (const key of Object.keys(map)) put(changed, key, change(map[key] as T, key));
  return changed;
}

export function filterValues<T>(
  map: Readonly<Record<string, T>>,
  keep: (value: T, key: string) => boolean,
): Record<string, T> {
  const kept: Record<string, T> = {};
  for (const key of Object.keys(map)) if (keep(map[key] as T, key)) put(kept, key, map[key] as T);
  return kept;
}

export function withoutUndefined(map: Fields): Fields {
  return filterValues(map, (value) => value !== undefined);
}

/** A copy of nested lists and maps in which every other value went through `change`. */
export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((member) => mapLeaves(member, change));
  return isMap(value) ? mapValues(value, (member) => mapLeaves(member, change)) : change(value);
}

function addLeaves(leaves: unknown[], value: unknown): unknown[] {
  if (Array.isArray(value)) for (const member of value) addLeaves(leaves, member);
  else if (isMap(value)) for (const key of Object.keys(value)) addLeaves(leaves, value[key]);
  else leaves.push(value);
  return leaves;
}

export function leavesOf(value: unknown): unknown[] {
  return addLeaves([], value);
}

export function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMap(value) ? Object.keys(value).length === 0 : value === undefined || value === null || value === '';
}

/** JSON spaced as Python writes it, with numerals spelt as the user did. */
export function toJson(value: unknown): string {
  if (value instanceof Numeral || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  if (Array.isArray(value)) return `[${value.map(toJson).join(', ')}]`;
  if (!isMap(value)) return JSON.stringify(value) ?? 'null';
  const members = Object.entries(withoutUndefined(value)).map(([key, member]) => `${toJson(key)}: ${toJson(member)}`);
  return `{${members.join(', ')}}`;
}

/** What Python takes for white space. JavaScript differs in the control characters, and in the byte order mark. */
const isSpace = (char = ''): boolean =>
  (/\s/.test(char) && char !== '\ufeff') || (char !== '' && '\x1c\x1d\x1e\x1f\x85'.includes(char));

/** A text without the white space at its ends, as the server stores it. */
export function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (isSpace(text[start])) start++;
  while (end > start && isSpace(text[end - 1])) end--;
  return text.slice(start, end);
}

/** The lines of a text that are not blank, split where Python splits them. */
export function filledLines(text: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends a line at these.
  return text.split(/[\n-\r\x1c-\x1e\x85\u2028\u2029]/).filter(trimmed);
}
