import { type Fields, own } from '../base/values.ts';
import type { Meter } from './limits.ts';

/**
 * Runs a lookup plugin; `name` is as written, such as `ansible.builtin.env`. Terms and options are expanded already,
 * and `wantlist` and `errors` are taken out. The result is data. A bare string stays one even through `query()`.
 * Use `variables` for any nested expansion (`vars`, `template`), since it carries the limits and the cycle check.
 */
export type Lookup = (
  name: string,
  terms: unknown[],
  options: Fields,
  variables: Variables,
) => Promise<unknown[] | string>;

export interface Host {
  lookup?: Lookup | undefined;
  /** Told of a lookup that failed under `errors='warn'`, and of a test that is likely a mistake. */
  warn?: ((message: string) => void) | undefined;
  /** For validation: true if a variable that is not defined here may be so in a real run, and is therefore unknown. */
  mayDefine?: ((name: string) => boolean) | undefined;
  /** Told of each variable that a template reads. */
  onRead?: ((name: string) => void) | undefined;
}

export interface Layer {
  values: Fields;
  isSource: boolean;
  below: Layer | undefined;
}

/** A template whose expansion has begun and not ended. */
export interface Pending {
  text: string;
  name: string | undefined;
  layer: Layer | undefined;
}

/** What one template shares with every variable and lookup that it uses. */
export interface Run {
  meter: Meter;
  /** Whether anything was read that the user did not write. */
  read: { data: boolean };
  pending: readonly Pending[];
}

/**
 * An immutable stack of layers, in which the last one added wins. Adding one copies nothing, so do not change a map
 * after handing it over. `vars`, `omit` and the global functions are built in. A `Variables` may itself be a value in
 * a layer, at any depth, and then reads as a lazy map: `withData({ hostvars: { localhost: variables } })`.
 */
export class Variables {
  /** Only `host` is for callers; the rest is the evaluator's. */
  constructor(
    readonly host: Host = {},
    readonly top?: Layer | undefined,
    readonly run?: Run | undefined,
  ) {}

  /** Values that the user wrote. Their templates are expanded on use, in the scope that uses them. */
  withSource(values: Fields): Variables {
    return new Variables(this.host, { values, isSource: true, below: this.top }, this.run);
  }

  /** Facts, results, loop items and anything else that is expanded already or came from outside. Never expanded. */
  withData(values: Fields): Variables {
    return new Variables(this.host, { values, isSource: false, below: this.top }, this.run);
  }

  has(name: string): boolean {
    return this.layerOf(name) !== undefined;
  }

  names(): string[] {
    const layers: Fields[] = [];
    for (let layer = this.top; layer; layer = layer.below) layers.push(layer.values);
    return [...new Set(layers.reverse().flatMap(Object.keys))].filter((name) => this.has(name));
  }

  layerOf(name: string): Layer | undefined {
    let layer = this.top;
    while (layer && own(layer.values, name) === undefined) layer = layer.below;
    return layer;
  }
}

/** Variables in use by a template. */
export type Context = Variables & { run: Run };

export function within({ host, top }: Variables, run: Run): Context {
  return new Variables(host, top, run) as Context;
}
