// The API is final; the bodies follow shortly.
import { type Location, type Problem, TowerError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';

/** A template that is malformed or failed. `location` is set when the text stood in a map or list read from YAML. */
export class TemplateError extends TowerError {
  override name = 'TemplateError';
  location: Location | undefined;
  /** The message without the location and the template's text. */
  readonly reason: string = '';
}

/** An undefined variable, key or item was used. Thrown by a lookup, it is a value that `default` can replace. */
export class UndefinedError extends TemplateError {
  override name = 'UndefinedError';
}

/**
 * Runs a lookup plugin; `name` is as written, such as `ansible.builtin.env`. Terms and options are expanded already,
 * and `wantlist` and `errors` are taken out. The result is data. A bare string stays one even through `query()`.
 * Use `variables` for any nested expansion (`vars`, `template`), since it carries the limits and the cycle check.
 */
export type Lookup = (name: string, terms: unknown[], options: Fields, variables: Variables) => Promise<unknown[] | string>;

export interface Host {
  lookup?: Lookup | undefined;
  /** Told of a lookup that failed under `errors='warn'`. */
  warn?: ((message: string) => void) | undefined;
}

/**
 * An immutable stack of layers, in which the last one added wins. Adding one copies nothing, so do not change a map
 * after handing it over. `vars`, `omit` and the global functions are built in. A `Variables` may itself be a value in
 * a layer, at any depth, and then reads as a lazy map: `withData({ hostvars: { localhost: variables } })`.
 */
export declare class Variables {
  constructor(host?: Host);
  /** Values that the user wrote. Their templates are expanded on use, in the scope that uses them. */
  withSource(values: Fields): Variables;
  /** Facts, results, loop items and anything else that is expanded already or came from outside. Never expanded. */
  withData(values: Fields): Variables;
  has(name: string): boolean;
  names(): string[];
}

/** The value of `omit`. Compare with `===`. */
export declare const OMIT: string;

/** One variable, expanded. Throws `UndefinedError` if there is none. */
export declare function variable(name: string, variables: Variables): Promise<unknown>;

/**
 * Expands the templates in what the user wrote, at any depth and in keys, to native values. `Unsafe` is unwrapped,
 * `Vaulted` revealed, a `Reference` kept with its arguments expanded. Keys and members that are `omit` are dropped;
 * only the whole result can be `OMIT`. A part with nothing to expand is returned as it is, not copied.
 * The result is data: never pass it to `expand` or `withSource` again.
 */
export declare function expand(value: unknown, variables: Variables): Promise<unknown>;

/** An expression without braces, as in `debug: var=`. */
export declare function evaluate(expression: string, variables: Variables): Promise<unknown>;

/** `when`, `until`, `that` and the like: a boolean, an expression, or a list that must all hold. Absent or empty is true. */
export declare function condition(when: unknown, variables: Variables): Promise<boolean>;

/** Named as the template action and lookup name them. A first line `#jinja2: key: value, ...` overrides them. */
export interface RenderOptions {
  /** For messages. */
  file?: string | undefined;
  trim_blocks?: boolean | undefined;
  lstrip_blocks?: boolean | undefined;
  newline_sequence?: string | undefined;
  variable_start_string?: string | undefined;
  variable_end_string?: string | undefined;
  block_start_string?: string | undefined;
  block_end_string?: string | undefined;
  comment_start_string?: string | undefined;
  comment_end_string?: string | undefined;
}

/** The text of a template file, rendered to text. */
export declare function renderText(text: string, variables: Variables, options?: RenderOptions): Promise<string>;

export declare function isTemplate(text: string): boolean;

export interface Findings {
  /** Syntax errors, and filters and tests that are unknown or refused. */
  problems: Problem[];
  /** The lookups that are called by a literal name, as written. */
  lookups: { name: string; path: Problem['path']; location: Location | undefined }[];
}

/** Checks a text, or every text in a list or map (giving each finding its `path` and `location`), without running it. */
export declare function checkTemplate(value: unknown): Findings;

/** The same for whatever `condition` or `evaluate` takes. */
export declare function checkExpression(when: unknown): Findings;

/** Python's `str()`. */
export declare function pythonText(value: unknown): string;

/** Python's `bool()`. */
export declare function isTruthy(value: unknown): boolean;
