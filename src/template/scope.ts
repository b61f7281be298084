import { Lazy } from './lazy.ts';
import { checkDepth, type Meter } from './limits.ts';
import { copyOf, MUTATORS } from './python/methods.ts';
import { OMIT } from './python/values.ts';
import type { Program } from './syntax/nodes.ts';
import type { Context } from './variables.ts';

interface Shared {
  context: Context;
  variables: Lazy;
  /** The template's own copies of variables, if it calls a method that could change one. */
  copies: Map<string, unknown> | undefined;
}

/** The names that a template set itself, over the variables. */
export class Scope {
  readonly locals = new Map<string, unknown>();

  private constructor(
    private readonly shared: Shared,
    private readonly parent: Scope | undefined,
    private readonly calls: { depth: number },
  ) {}

  static of({ methods }: Program, context: Context): Scope {
    const copies = methods.size && MUTATORS.some((name) => methods.has(name)) ? new Map() : undefined;
    return new Scope({ context, variables: Lazy.of(context), copies }, undefined, { depth: 0 });
  }

  get context(): Context {
    return this.shared.context;
  }

  get meter(): Meter {
    return this.shared.context.run.meter;
  }

  inner(): Scope {
    return new Scope(this.shared, this, this.calls);
  }

  /** Runs the body of a macro or a recursive loop. */
  async call<T>(body: () => Promise<T>): Promise<T> {
    checkDepth(++this.calls.depth, 'calls');
    this.meter.spend(20);
    const result = await body();
    this.calls.depth--;
    return result;
  }

  local(name: string): unknown {
    return this.locals.has(name) ? this.locals.get(name) : this.parent?.local(name);
  }

  /** A name's value, which may be `Lazy` or a promise, or `undefined` if there is none. */
  find(name: string): unknown {
    const local = this.local(name);
    if (local !== undefined) return local;
    const { variables, copies } = this.shared;
    const found = variables.member(name) ?? (name === 'vars' ? variables : undefined);
    if (!found) return name === 'omit' ? OMIT : undefined;
    if (!copies) return found;
    if (!copies.has(name)) copies.set(name, this.own(found.force()));
    return copies.get(name);
  }

  /** A value from outside, made safe for this template to change. */
  async own(pending: unknown): Promise<unknown> {
    const value = await pending;
    return this.shared.copies ? this.meter.run(() => copyOf(value)) : value;
  }
}
