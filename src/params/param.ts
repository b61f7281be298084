import type { Problem } from '../base/errors.ts';
import type { Path } from '../base/paths.ts';
import type { Reference } from '../base/references.ts';
import type { Fields } from '../base/values.ts';

/** What a declaration says about an option, whatever its kind. */
export interface ParamOptions {
  help: string;
  required?: boolean;
  aliases?: readonly string[];
  /** Used when the option is left out. */
  default?: unknown;
  /** Text that must never be shown, or a map that holds some. */
  secret?: boolean;
  /** The server's name for the field or relation, or false for an option that only steers the task. */
  field?: string | false;
  /** What the server stores when the field is not given, if that is not empty, false or 0. `dump` leaves it out. */
  initial?: unknown;
  /** What the server stores when the field is not given varies. `dump` always writes it, and `enforced` leaves it. */
  noDefault?: boolean;
  /** The server keeps "not set" apart from false, 0 and an empty text. `null` clears the field. */
  nullable?: boolean;
  /** For a list of references: the server keeps the members in the order in which they were attached. */
  ordered?: boolean;
  /** For a map that describes an object of its own, such as a node: its endpoint, and the `extensions` of its kind. */
  rows?: { endpoint: string; extensions?: Readonly<Record<string, { type: string }>> | undefined };
  /** For a list of references that only steers the task: the server keeps no list of this name under the object. */
  notRelation?: boolean;
  /** Why the option does nothing any more. Giving it is a warning. */
  obsolete?: string;
}

export type Kind = 'string' | 'integer' | 'number' | 'boolean' | 'list' | 'map' | 'object' | 'ref' | 'raw';

/** Where a value stands, and where its faults are collected. */
export interface Place {
  path: Path;
  problems: Problem[];
  warnings: Problem[];
}

/** Carries a type for the compiler to read back. As it does not use that type, any note can stand for any other. */
export interface Note<_Type> {
  readonly note?: never;
}

/** What the compiler keeps of an option's declaration, to derive the types of rows and of list items from. */
export interface Facts {
  /** The type of the field in the server's replies. It is `never` for an option that sets a relation. */
  stored: unknown;
  field: unknown;
  alias: string;
  default: unknown;
}

/** One option. `In` is what a caller may write, `Out` what the module receives, and `Known` holds its `Facts`. */
export interface Param<In = unknown, Out = unknown, Known = unknown> extends ParamOptions {
  kind: Kind;
  choices?: readonly (string | number)[];
  /** Of a list. */
  element?: Param;
  /** Of an object. */
  members?: Params;
  /** Of a ref. */
  endpoint?: string;
  /** Of a ref, or a list of them, without an `endpoint`: it may name any kind of object that roles are assigned on. */
  assigned?: boolean;
  /** Gives undefined for "not given". Throws an `InputError` for a value of the wrong kind. */
  decode(value: unknown, place: Place): Out | undefined;
  /** Carries the type only. */
  readonly accepts?: In;
  /** Carries the type only. */
  facts?(): Note<Known>;
}

export type Params = Record<string, Param>;

/** An object on the server: a name, an id, a named URL, a natural key or an earlier result. */
export type Ref = string | number | Fields;

/** Rules between options. Each inner list is one group. */
export interface Rules {
  exclusive?: readonly (readonly string[])[];
  /** At least one of `oneOf` must be given; with `state`, only in that state. */
  needs?: readonly { oneOf: readonly string[]; state?: string }[];
  /** For `validate`: adds the other mistakes that show without a server. Any part of `args` may not be known yet. */
  verify?(args: Fields, place: Place): void | Promise<void>;
}

type InOf<P> = P extends Param<infer In, unknown> ? In | Reference<In> | Reference<string> : never;
type OutOf<P> = P extends Param<unknown, infer Out> ? Out : never;
/** An option whose type was written as a plain `Param` has no facts, so anything may be true of it. */
type FactsOf<P> = P extends { facts?(): Note<infer Known extends Facts> } ? Known : Facts;
type KeysLike<P, Shape> = { [K in keyof P]: P[K] extends Shape ? K : never }[keyof P];
type Flat<T> = { [K in keyof T]: T[K] };

/** The options as a caller writes them. */
export type Input<P> = Flat<
  { [K in KeysLike<P, { required: true }>]: InOf<P[K]> } & {
    [K in Exclude<keyof P, KeysLike<P, { required: true }>>]?: InOf<P[K]> | null;
  }
>;

type Certain<P> = KeysLike<P, { required: true } | { default: unknown }>;

/** The options as a module receives them. */
export type Args<P> = Flat<
  { [K in Certain<P>]: NonNullable<OutOf<P[K]>> } & { [K in Exclude<keyof P, Certain<P>>]?: OutOf<P[K]> }
>;

export type { FactsOf, InOf, OutOf };
