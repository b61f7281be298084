import type { Module, Modules, Outputs, Result } from '../../core/index.ts';
import type { FactsOf, Input } from '../../params/index.ts';
import type { Bundled, Known } from './known.ts';
import type { Anywhere, Wrong } from './mistakes.ts';
import type { Survey } from './survey.ts';

type None = Record<never, never>;

export interface CallOptions<O extends Outputs = Outputs> {
  /** Dry run: change nothing, and report what would change. The connection's `check` unless given. */
  check?: boolean | undefined;
  /** Values to read into the result's `outputs`, each by its path, such as `['SELF', 'created']`. */
  outputs?: O | undefined;
}

/** The `never[]` changes nothing for a reader, and lets a program cast the list to a row type of its own. */
type Castable<Value> = Value extends readonly unknown[] ? Value | never[] : Value;

/** The keys that `Result` describes well enough. */
type Common = 'changed' | 'changes' | 'name' | 'type' | 'warnings';

/** A result with the keys that its module gave to `finish`, except those of which nothing is known. */
type Ending<Ended> = Ended extends unknown
  ? Result & {
      [Key in keyof Ended as unknown extends Ended[Key] ? never : Exclude<Key, Common>]: Castable<Ended[Key]>;
    }
  : never;

/** The states that a call may have: the given one or, where that may be left out, the default. */
type StatesOf<M extends Module, Given, Default = FactsOf<M['params']['state']>['default']> = [Given] extends [never]
  ? Default
  : Given extends null | undefined
    ? Default
    : Given;

/** An object that is to be absent may have no id. The `run` of a resource is not called for one that `exists`. */
type ResultOf<M extends Module, Given, Ended = Known<M, 'result', Result>> = [Known<M, 'endpoint'>] extends [never]
  ? Ending<Ended>
  : [StatesOf<M, Given>] extends ['present' | 'enforced']
    ? Ending<Ended>
    : [StatesOf<M, Given>, Ended] extends ['present' | 'enforced' | 'exists', { id: number }]
      ? Result & { id: number }
      : Result;

/**
 * Lets the compiler infer the state. It leaves the option to `Options` where the state is a wrong one, and where it is
 * `never`, which means that there is none or that the caller gave type arguments.
 */
type WithState<Options, Given> = 'state' extends keyof Options
  ? { state?: Given | ([Given] extends [never] ? unknown : [Given] extends [Options['state']] ? never : unknown) }
  : unknown;

/** Holds a survey that has a mistake to `Spec`, so that the compiler points at the place. */
type WithSurvey<Options, Given, Spec> = 'survey_spec' extends keyof Options
  ? { survey_spec?: Wrong<Given, Spec> extends true ? Spec : Given | object | string | Anywhere }
  : unknown;

/**
 * A result takes the type of a variable that already holds another. In release 0.2.0 all results had one type, so programs
 * may write `let last = await tower.team(...); last = await tower.settings(...)`. The compiler infers `Expected` from there.
 */
type Assigned<Actual, Expected> = [Expected] extends [Result] ? Expected : Actual;

/**
 * Options can be left out altogether only where none is required. Every method has the same type parameters, since
 * otherwise `tower[name](options)` could not be called for a `name` that is one of several.
 */
type Method<M extends Module, Spec, Options = Input<M['params']>> = <
  const O extends Outputs = None,
  const State = never,
  const GivenSpec = never,
  Expected = unknown,
>(
  ...call: None extends Options
    ? [options?: Options & WithState<Options, State>, how?: CallOptions<O>]
    : [options: Options & WithState<Options, State> & WithSurvey<Options, GivenSpec, Spec>, how?: CallOptions<O>]
) => Promise<
  Assigned<None extends O ? ResultOf<M, State> : ResultOf<M, State> & { outputs: Record<keyof O, unknown> }, Expected>
>;

/** `Spec` is the shape of the option `survey_spec`, which may mean anything in a module of the user's. */
export type Methods<M extends Modules, Spec = unknown> = { [Name in keyof M]: Method<M[Name], Spec> };

export type BundledMethods = Methods<Bundled, Survey | string | Anywhere>;
