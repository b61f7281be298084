import type { Args, Input, Params } from '../params/index.ts';
import type { Declaration, Example, Typed } from './declaration.ts';
import type { Result } from './task.ts';
import type { TowerModule } from './tower-module.ts';

/**
 * `_Known` is what the compiler keeps of the declaration: `result`, `list`, `renames`, `rows`, `service` and, for a
 * resource, `endpoint`. Only the SDK's types read it, so it never makes one module unfit to stand for another.
 */
export interface Module<P extends Params = Params, _Known = unknown> extends Declaration<P> {
  run(module: TowerModule, args: Args<P>): Promise<Result>;
}

export type Modules = Readonly<Record<string, Module>>;

/** Declares a module that does its own work in `run`. For one that manages an endpoint's objects, see `defineResource`. */
export function defineModule<
  P extends Params,
  Ending extends Promise<Result> = Promise<Result>,
  List extends string = string,
  const Renames = unknown,
  Rows = unknown,
  Service extends string = string,
>(
  declaration: Omit<Module<P>, 'examples' | 'run'> &
    Typed<List, Renames, Rows> & {
      service?: Service;
      examples?: readonly Example<NoInfer<Input<P>>>[];
      run(module: TowerModule, args: Args<P>): Ending;
    },
): Module<P, { result: Awaited<Ending>; list: List; renames: Renames; rows: Rows; service: Service }> {
  return declaration;
}
