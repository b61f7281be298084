import { modules } from '../../modules/index.ts';
import { TowerModule as Core, type Task } from '../core/index.ts';
import { type ConnectOptions, runnerFor } from './options.ts';

/** Reads tower_cli.cfg, the environment and `options`. It logs in with every request, so there is nothing to close. */
async function load<M extends Core>(this: new (task: Task) => M, options: ConnectOptions = {}): Promise<M> {
  const runner = runnerFor(options, { modules, basicRequests: Infinity });
  return new this(await runner.lend({ check: options.check }));
}

/** The core's own class. It gets `load` here, because that needs the bundled modules, which build on the core. */
export const TowerModule = Object.assign(Core, { load });
export type TowerModule = Core;
