export {
  catalogOf,
  type Declaration,
  type Declarations,
  type Example,
  fieldOf,
  kindOf,
  withOwnModules,
} from './declaration.ts';
export { decodedOf } from './decoded.ts';
export { dependenciesOf, keyOf } from './dependencies.ts';
export { type Entry, type Outcome, runEntries, type Unchecked } from './entries.ts';
export { isExported, optionsOfExported } from './exported.ts';
export { endpointToAsk, forAnyServer, forServer } from './extensions.ts';
export { defineModule, type Module, type Modules } from './module.ts';
export { checkOutputs, type Outputs } from './outputs.ts';
export { type Payload, payloadOf, type Surroundings, scopeFor } from './payload.ts';
export type { Resolver } from './references.ts';
export { defineResource } from './resource.ts';
export { reporting } from './run-module.ts';
export { checkTask, Runner, type RunnerOptions, type RunStyle, type RunTaskOptions } from './runner.ts';
export type { Observer, Result, Subtask, Task } from './task.ts';
export { type Hook, type SendOptions, type Step, TowerModule, taskOf, type WriteOptions } from './tower-module.ts';
