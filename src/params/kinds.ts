import { InputError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import { decodeMembers, decodeValue, within } from './decode.ts';
import type { Args, FactsOf, InOf, Input, Kind, OutOf, Param, ParamOptions, Params, Place, Ref } from './param.ts';
import { toBoolean, toChoice, toInteger, toNumber, toText } from './scalars.ts';
import { toList, toMap, toName, toRef } from './structures.ts';

/** Keeps the two facts that decide whether an option may be left out. */
type Presence<O> = (O extends { required: true } ? { required: true } : unknown) &
  (O extends { default: unknown } ? { default: unknown } : unknown);
type Nullable<T, O> = O extends { nullable: true } ? T | null : T;
type Given<O, Key extends string> = Key extends keyof O ? O[Key] : undefined;

/** `Stored` is the type of the option's field in the server's replies. */
type Declared<In, Out, O, Stored = Out> = Param<
  In,
  Nullable<Out, O>,
  {
    stored: Nullable<Stored, O>;
    field: Given<O, 'field'>;
    alias: O extends { aliases: readonly (infer Alias extends string)[] } ? Alias : never;
    default: Given<O, 'default'>;
  }
> &
  Presence<O>;
/** A server may leave a secret out of its replies. */
type Text<O> = O extends { secret: true } ? string | undefined : string;
type Id<O> = O extends { required: true } ? number : number | null;
/** A list of references is a relation, which is no field of a row. */
type StoredList<E> = object extends InOf<E> ? never : FactsOf<E>['stored'][];
type RefInput = string | number | object;

/**
 * `blank` is what `null` and `""` mean for this kind: undefined where there is nothing to clear.
 * A nullable option keeps `null`, and keeps `""` too if that is one of its values.
 */
function declare<In, Out, O extends ParamOptions>(
  kind: Kind,
  options: O,
  blank: unknown,
  decode: (value: unknown, place: Place) => Out,
  more: Partial<Param> = {},
): Declared<In, Out, O> {
  const cleared = options.nullable ? null : blank;
  const emptied = blank === '' ? blank : cleared;
  const param: Param = {
    ...options,
    ...more,
    kind,
    decode: (value, place) => (value === null ? cleared : value === '' ? emptied : decode(value, place)),
  };
  return param as Declared<In, Out, O>;
}

function list<E extends Param, const O extends ParamOptions>(
  element: E,
  options: O,
): Declared<readonly InOf<E>[] | string, NonNullable<OutOf<E>>[], O, StoredList<E>> {
  const decode = (value: unknown, place: Place): unknown[] | undefined => {
    if (value === null) return undefined;
    return toList(value).map((member, index) => {
      if (member === null || member === undefined || member === '')
        throw new InputError(`member ${index + 1} is empty.`);
      return decodeValue(element, member, within(place, index));
    });
  };
  return { ...options, kind: 'list', element, decode } as Param as Declared<never, never, O>;
}

function ref<const O extends ParamOptions>(endpoint: string, options: O): Declared<RefInput, Ref | null, O, Id<O>> {
  return declare('ref', options, null, toRef, { endpoint });
}

function string<const O extends ParamOptions>(options: O): Declared<string, string, O, Text<O>> {
  return declare('string', options, options.secret ? undefined : '', toText);
}

/** The kinds of option. */
export const p = {
  string,
  list,
  /** One object on the server. `null` or `""` clears the field. */
  ref,

  /** The name of the task's own object. A number may also be its id. */
  name: <const O extends ParamOptions>(options: O): Declared<string | number, string | number, O, string> =>
    declare('string', options, undefined, toName),

  integer: <const O extends ParamOptions>(options: O): Declared<number, number, O> =>
    declare('integer', options, undefined, toInteger),

  number: <const O extends ParamOptions>(options: O): Declared<number, number, O> =>
    declare('number', options, undefined, toNumber),

  boolean: <const O extends ParamOptions>(options: O): Declared<boolean, boolean, O> =>
    declare('boolean', options, undefined, toBoolean),

  // A server has values that no task may set, so a row is not limited to the choices.
  choice: <const C extends string | number, const O extends ParamOptions>(
    choices: readonly C[],
    options: O,
  ): Declared<C, C, O, C extends number ? number : string> => {
    const kind = typeof choices[0] === 'number' ? 'integer' : 'string';
    const blank = choices.find((choice) => choice === '');
    return declare(kind, options, blank, (value) => toChoice(value, choices), { choices });
  },

  /** A map whose keys are the user's. Only `{}` empties one that holds secrets, as they cannot be read back. */
  map: <const O extends ParamOptions>(options: O): Declared<object | string, Fields, O> =>
    declare('map', options, options.secret ? undefined : {}, toMap),

  /** A map with declared keys. With `lenient`, an unknown key is a warning. */
  object: <M extends Params, const O extends ParamOptions & { lenient?: boolean }>(
    members: M,
    options: O,
  ): Declared<Input<M> | string, Args<M>, O, Record<string, unknown>> => {
    const decode = (value: unknown, place: Place): Args<M> =>
      decodeMembers(members, toMap(value), place, options.lenient ? place.warnings : place.problems) as Args<M>;
    return declare('object', options, undefined, decode, { members });
  },

  strings: <const O extends ParamOptions>(options: O): Declared<readonly InOf<Param<string>>[] | string, string[], O> =>
    list(string({ help: options.help }), options),

  /** The members of a relation, such as a template's credentials. */
  refs: <const O extends ParamOptions>(
    endpoint: string,
    options: O,
  ): Declared<readonly RefInput[] | string, Ref[], O, never> => list(ref(endpoint, { help: options.help }), options),

  /** Any value, as it was given. */
  raw: <const O extends ParamOptions>(options: O): Declared<unknown, unknown, O> =>
    ({ ...options, kind: 'raw', decode: (value: unknown): unknown => value }) as Param as Declared<unknown, unknown, O>,
};
