import type { Fields } from '../base/values.ts';
import type { Args, Input, Params, Rules } from '../params/index.ts';
import type { Change } from '../plan/change.ts';
import type { TowerModule } from './tower-module.ts';

/** How a task ended. It can stand as a reference in a later task. */
export interface Result {
  changed: boolean;
  /** Every write that was made or, in check mode, would be. */
  changes: Change[];
  /** Negative for an object that a check run would create. */
  id?: number;
  name?: string;
  type?: string;
  warnings?: string[];
  [key: string]: unknown;
}

export interface Example<Options = Fields> {
  title: string;
  args: Options;
}

/** What every declaration says about its module. Flags, help, docs, the schema and the types all come from it. */
export interface Description<P extends Params> {
  summary: string;
  params: P;
  rules?: Rules;
  /** What SOURCE and TARGET are, for a module that joins two things. */
  joins?: { SOURCE: string; TARGET: string };
  /** The result's own keys, each with its help. */
  returns?: Readonly<Record<string, string>>;
  /** The result is a secret that the user asked for, so the module's command prints it. */
  reveals?: boolean;
}

export interface Module<P extends Params = Params> extends Description<P> {
  examples?: readonly Example[];
  /** Set for a module that manages the objects of one endpoint. */
  resource?: { endpoint: string; identity: readonly string[]; neededToCreate?: readonly string[] | undefined };
  run(module: TowerModule, args: Args<P>): Promise<Result>;
}

/** Declares a module that does its own work in `run`. For one that manages an endpoint's objects, see `defineResource`. */
export function defineModule<P extends Params>(
  declaration: Omit<Module<P>, 'examples'> & { examples?: readonly Example<NoInfer<Input<P>>>[] },
): Module<P> {
  return declaration;
}
