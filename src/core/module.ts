import type { Args, Input, Params } from '../params/index.ts';
import type { Declaration, Example } from './declaration.ts';
import type { Result } from './task.ts';
import type { TowerModule } from './tower-module.ts';

export interface Module<P extends Params = Params> extends Declaration<P> {
  run(module: TowerModule, args: Args<P>): Promise<Result>;
}

export type Modules = Readonly<Record<string, Module>>;

/** Declares a module that does its own work in `run`. For one that manages an endpoint's objects, see `defineResource`. */
export function defineModule<P extends Params>(
  declaration: Omit<Module<P>, 'examples'> & { examples?: readonly Example<NoInfer<Input<P>>>[] },
): Module<P> {
  return declaration;
}
