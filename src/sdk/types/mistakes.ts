// A value is held to a shape only if it is written out in the call and is sure to be wrong. To hold every value to it
// would refuse programs that work: they pass `unknown`, a `string` for a choice, or a `Record<string, unknown>`.
import type { Reference } from '../../base/references.ts';

export type Scalar = string | number | boolean;

/** What may stand in any place: nothing, or a reference. */
export type Anywhere = Reference | '' | null | undefined;

/** A map that has one of these sets of keys may have any others: an item of an export, a survey or a whole question. */
type Open =
  | { natural_key: object }
  | { related: object }
  | { spec: unknown }
  | { variable: unknown; question_name: unknown; type: unknown; required: unknown };

/** Of a type such as `string`, and unlike `'absent'`, only the running program knows the value. */
type IsWide<Value> = Value extends string | number
  ? Record<never, never> extends Record<Value, 0>
    ? true
    : false
  : false;

/** True for a map whose keys are all read-only, as are those of one that is written out in the call. */
type IsWritten<Value> =
  (<T>() => T extends Readonly<Value> ? 1 : 0) extends <T>() => T extends Value ? 1 : 0 ? true : false;

type MapsIn<Shape> = Exclude<Extract<Shape, object>, Reference | readonly unknown[]>;
type MembersIn<Shape> = Shape extends readonly (infer Member)[] ? Member : never;

/** The compiler makes a list that is written out in the call read-only, and one in a variable not. */
type WrongList<List extends readonly unknown[], Shape> = List extends unknown[] | readonly []
  ? false
  : [MembersIn<Shape>] extends [never]
    ? List extends Shape
      ? false
      : true
    : true extends { [Index in keyof List]: Wrong<List[Index], MembersIn<Shape>> }[number]
      ? true
      : false;

type WrongKeys<Value, Shape> = {
  [Key in keyof Value]-?: Key extends keyof Shape
    ? Wrong<Value[Key], Shape[Key]>
    : Value extends Open
      ? false
      : string extends Key
        ? false
        : Wrong<Value[Key], Anywhere>;
}[keyof Value];

type WrongMap<Value, Shape> = [keyof Value] extends [never]
  ? false
  : [Shape] extends [never]
    ? true
    : object extends Required<Shape>
      ? false
      : [true, true] extends [IsWritten<Value>, WrongKeys<Value, Shape>]
        ? true
        : false;

/** For each member of a union. */
type WrongEach<Value, Shape> = Value extends Anywhere
  ? false
  : Value extends readonly unknown[]
    ? WrongList<Value, Shape>
    : Value extends Scalar
      ? Value extends Shape
        ? false
        : IsWide<Value> extends true
          ? [Exclude<Extract<Shape, Scalar>, ''>] extends [never]
            ? true
            : false
          : true
      : WrongMap<Value, MapsIn<Shape>>;

/** True if nothing that `Value` could be fits `Shape`. */
export type Wrong<Value, Shape> = unknown extends Value | Shape
  ? false
  : [Value] extends [never]
    ? false
    : false extends WrongEach<Value, Shape>
      ? false
      : true;
