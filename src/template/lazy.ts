import { InterruptedError, type Location, TowerError } from '../base/errors.ts';
import { UnknownError } from '../base/unknown.ts';
import { isMap, own } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { LimitError, UndefinedError } from './errors.ts';
import { memberOf } from './python/access.ts';
import { toPlain } from './python/plain.ts';
import { keyOf, Undefined } from './python/values.ts';
import { deeper, runTemplate } from './run.ts';
import { isInert, walk } from './source.ts';
import { type Context, Variables, within } from './variables.ts';

/** Large variables are used again and again, so those with nothing to expand are searched only once. */
const inert = { source: new WeakSet<object>(), data: new WeakSet<object>() };

export function isCatchable(error: unknown): error is TowerError {
  return (
    error instanceof TowerError && ![LimitError, InterruptedError, UnknownError].some((kind) => error instanceof kind)
  );
}

/** A variable, or a part of one, that is not expanded yet. `a.b` expands only `b`, so `a` may refer to its own keys. */
export class Lazy {
  #members: Map<unknown, Lazy | undefined> | undefined;
  #value: Promise<unknown> | undefined;

  constructor(
    readonly raw: unknown,
    private readonly isSource: boolean,
    private readonly context: Context,
    private readonly name: string,
    private readonly locate: () => Location | undefined = () => undefined,
  ) {}

  /** All the variables, as the map `vars`. */
  static of(context: Context): Lazy {
    return new Lazy(context, false, context, 'vars');
  }

  /** A key or item, if it can be reached without expanding anything. */
  member(key: unknown): Lazy | undefined {
    this.#members ??= new Map();
    if (!this.#members.has(key)) this.#members.set(key, this.#find(key));
    return this.#members.get(key);
  }

  #find(key: unknown): Lazy | undefined {
    const { raw, context } = this;
    if (raw instanceof Variables) {
      const name = keyOf(key);
      const layer = raw.layerOf(name);
      if (!layer) return undefined;
      context.host.onRead?.(name);
      context.run.read.data ||= !layer.isSource;
      const owner = raw === context ? context : within(raw, context.run);
      return new Lazy(own(layer.values, name), layer.isSource, owner, name, () => locate(layer.values, name));
    }
    const member = isMap(raw) || Array.isArray(raw) ? memberOf(raw, key) : undefined;
    if (member === undefined) return undefined;
    const place = (): Location | undefined => locate(raw, key as string) ?? this.locate();
    return new Lazy(member, this.isSource, context, `${this.name}.${keyOf(key)}`, place);
  }

  /** The expanded value, with an undefined value wherever a template needed one. It must not be changed. */
  force(): unknown {
    const { raw, isSource, context } = this;
    const known = isSource ? inert.source : inert.data;
    if (this.#value) return this.#value;
    if (known.has(raw as object)) return raw;
    if (isInert(raw, isSource)) {
      if (typeof raw === 'object' && raw) known.add(raw);
      return raw;
    }
    const expander = {
      template: (text: string, location: Location | undefined) => this.#expand(text, location),
      variables: (variables: Variables) => this.#gather(variables),
      settle: toPlain,
      visit: () => context.run.meter.spend(2),
    };
    this.#value = walk(raw, isSource, expander, this.locate());
    return this.#value;
  }

  async #expand(text: string, location: Location | undefined): Promise<unknown> {
    try {
      return await runTemplate(text, this.context, location, this.name);
    } catch (error) {
      if (!(error instanceof UndefinedError)) throw error;
      const { reason } = error;
      return new Undefined(
        () => (reason.endsWith('needs it.') ? reason : `${reason} "${this.name}" needs it.`),
        error.location,
      );
    }
  }

  /** Every variable at once. One that is broken fails only if it is used. */
  async #gather(variables: Variables): Promise<unknown> {
    const { run } = this.context;
    const all = Lazy.of(within(variables, deeper(run, { text: '', name: 'vars', layer: variables.top })));
    const entries: [string, unknown][] = [];
    for (const name of variables.names()) {
      run.meter.spend(4);
      try {
        entries.push([name, await all.member(name)?.force()]);
      } catch (error) {
        if (!isCatchable(error)) throw error;
        entries.push([name, new Undefined(() => error.message)]);
      }
    }
    return Object.fromEntries(entries);
  }
}
