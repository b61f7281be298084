import type { Path } from './paths.ts';
import { type Fields, mapLeaves, toJson } from './values.ts';

/** A placeholder for a value of type `T` that is fetched only when its task runs. */
export class Reference<T = unknown> {
  /** Carries the type only. */
  declare readonly resolvesTo?: T;

  constructor(
    readonly resolver: string,
    readonly args: readonly unknown[],
    /** The folder that a relative path starts from; otherwise the working directory. */
    readonly directory?: string,
  ) {}

  withArgs(args: readonly unknown[]): Reference<T> {
    return new Reference(this.resolver, args, this.directory);
  }

  /** As it is written in YAML, which is what diffs and logs show. */
  toString(): string {
    const args = mapLeaves(this.args, (leaf) => (leaf instanceof Reference ? `!${leaf.resolver} ...` : leaf));
    const [only, ...rest] = args as unknown[];
    return `!${this.resolver} ${typeof only === 'string' && !rest.length ? only : toJson(args)}`;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** A secret that could not be resolved. That is an error only if it has to be written. */
export class Deferred {
  // The fields are private, so that one that stands for a whole map seems to have no keys.
  readonly #error: Error;
  readonly #onNeed: () => string;
  readonly #blank: boolean;

  constructor(error: Error, onNeed: () => string, blank = false) {
    this.#blank = blank;
    this.#error = error;
    this.#onNeed = onNeed;
  }

  /** It has a value, which is empty. That counts as none only where it would clear a secret. */
  get blank(): boolean {
    return this.#blank;
  }

  get error(): Error {
    return this.#error;
  }

  /** Says that it has to be written, and gives a stand-in. Its task may then look for other missing secrets before it fails. */
  need(): string {
    return this.#onNeed();
  }

  toJSON(): never {
    throw this.error;
  }
}

/** A copy of a value that has to be written, with a stand-in for each secret that is missing. */
export function needing(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (leaf instanceof Deferred ? leaf.need() : leaf));
}

type Text = string | Reference<string>;

/** An environment variable. Without a fallback, an unset one fails the task. */
export function env(name: Text, fallback?: Text): Reference<string> {
  return new Reference('env', fallback === undefined ? [name] : [name, fallback]);
}

/** A file's text, less its final newline. */
export function file(path: Text): Reference<string> {
  return new Reference('file', [path]);
}

/** A value from the one object that matches `filter`; its id unless `path` says otherwise. */
export function lookup<T = never>(endpoint: Text, filter: Fields, path: string | Path = 'id'): Reference<T> {
  return new Reference('lookup', [endpoint, filter, path]);
}

/** A value from a resolver that the user registered under this name. */
export function reference<T = never>(resolver: string, ...args: unknown[]): Reference<T> {
  return new Reference(resolver, args);
}
