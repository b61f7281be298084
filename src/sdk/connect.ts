import { modules as bundled } from '../../modules/index.ts';
import { InputError } from '../base/errors.ts';
import { isPending, wordsOf } from '../base/items.ts';
import { type Fields, isMap, mapValues } from '../base/values.ts';
import { type Module, type Modules, type Result, type Task, withOwnModules } from '../core/index.ts';
import { DUMP_OPTIONS, type Dump, type DumpOptions, dump } from '../estate/dump/index.ts';
import { jobOutput } from '../jobs/index.ts';
import { toInteger } from '../params/index.ts';
import type { Report } from '../sync/index.ts';
import type { Validation } from '../sync/validate/index.ts';
import {
  APPLY_OPTIONS,
  type ApplyOptions,
  type ConfigSource,
  converge,
  PLAN_OPTIONS,
  type PlanOptions,
} from './config.ts';
import { type Extras, extrasOn } from './extras.ts';
import { type ConnectOptions, runnerFor } from './options.ts';
import { refuseUnknown } from './refuse-unknown.ts';
import { TowerModule } from './tower-module.ts';
import type { BundledMethods, CallOptions, Methods } from './types/methods.ts';
import type { CheckedSource } from './types/variables.ts';
import { type ValidateOptions, validateOn } from './validate.ts';

export type { CallOptions };

type None = Record<never, never>;

/** The methods whose names no module may have. A new method goes into extras.ts, so that it breaks no one's module. */
interface Connection<Own extends Modules = None> {
  /** An open task on this connection, as a `TowerModule` or your subclass of it. */
  open<M extends TowerModule = TowerModule>(how?: {
    check?: boolean | undefined;
    as?: new (task: Task) => M;
  }): Promise<M>;
  /** A job's output in whole lines, from its start until it ends, however it ends. Takes a launch's result or an id. */
  output(job: Result | number): AsyncIterable<string>;
  /** The mistakes in `controller_*` variables that need no server. It sends no request. */
  validate<const Source extends ConfigSource>(
    source: CheckedSource<Source, Own>,
    options?: ValidateOptions,
  ): Promise<Validation>;
  /** What applying `controller_*` variables would change. It writes nothing. */
  plan<const Source extends ConfigSource>(source: CheckedSource<Source, Own>, options?: PlanOptions): Promise<Report>;
  /** Plans, and makes exactly those changes. If any fails, the error's `result` is the report. */
  apply<const Source extends ConfigSource>(source: CheckedSource<Source, Own>, options?: ApplyOptions): Promise<Report>;
  /** The server as the variables that `plan` and `apply` take. */
  dump(options?: DumpOptions): Promise<Dump>;
  /** Waits for writes in flight, and revokes the connection's token. */
  close(): Promise<void>;
}

/**
 * What is left of a method that a module has replaced. It cannot be called, but it lets the connection still be passed
 * to a function that takes a plain `Tower`.
 */
type Replaced<Name extends PropertyKey> = Record<Name, (this: never, ...args: unknown[]) => never>;

/** A connection, with one method for each bundled module and each of `Own`. */
export type Tower<Own extends Modules = None> = Omit<BundledMethods, keyof Own> &
  Omit<Extras<Own>, keyof Own> &
  Replaced<keyof Own & keyof Extras<None>> &
  Methods<Own> &
  // Where `Own` is a type parameter, the condition makes the compiler use its constraint, so that `plan` can be called.
  (Own extends unknown ? Connection<Own> : never) &
  AsyncDisposable;

/** The output of the job that a launch's result or an id means. A job that is only planned has none. */
async function* outputOf(task: Task, given: Fields | number): AsyncGenerator<string, void> {
  const { id, type } = isMap(given) ? given : { id: given, type: undefined };
  // The id of a project, for example, may well be the id of some job too.
  if (task.view.catalog.ofType(type))
    throw new InputError(`A ${wordsOf(type)} has no output. Give a launch's result or a job's id.`);
  if (isPending(id) && isMap(given)) return;
  const job = await new TowerModule(task).get_job('unified_jobs', toInteger(id));
  if (!isPending(job.id)) yield* jobOutput(task.jobs, job);
}

/** Reads tower_cli.cfg, the environment and `options`. It logs in at the first call; `close` it at the end. */
export async function connect<Own extends Modules = None>(
  options: ConnectOptions & { modules?: Own } = {},
): Promise<Tower<Own>> {
  const { modules: own, ...settings } = options;
  const modules = withOwnModules<Module>(bundled, own);
  const runner = runnerFor(settings, { modules });
  // Settings that cannot be read fail here, not in the first task.
  await runner.open({});

  const connection: Connection & AsyncDisposable = {
    async open<M extends TowerModule>(how: Parameters<Connection['open']>[0] = {}): Promise<M> {
      refuseUnknown(how, ['check', 'as']);
      const { check = options.check, as: Class = TowerModule } = how;
      return new Class(await runner.lend({ check })) as M;
    },
    async *output(job: Result | number): AsyncGenerator<string> {
      yield* outputOf(await runner.open({}, { check: options.check }), job);
    },
    validate: (source: ConfigSource, how = {}) => validateOn(runner, source, how),
    async plan(source: ConfigSource, how: PlanOptions = {}): Promise<Report> {
      refuseUnknown(how, PLAN_OPTIONS);
      return converge(runner, source, { ...how, confirm: () => false });
    },
    async apply(source: ConfigSource, how: ApplyOptions = {}): Promise<Report> {
      refuseUnknown(how, APPLY_OPTIONS);
      return converge(runner, source, options.check ? { ...how, undo_file: undefined, confirm: () => false } : how);
    },
    async dump(how: DumpOptions = {}): Promise<Dump> {
      refuseUnknown(how, DUMP_OPTIONS);
      return dump(runner, how);
    },
    close: () => runner.close(),
    [Symbol.asyncDispose]: () => runner.close(),
  };
  const methods = mapValues(modules, (module, name) => {
    if (name in connection || name === 'then') throw new InputError(`A module cannot be named "${name}".`);
    return async (args: Fields = {}, how: CallOptions = {}): Promise<Result> => {
      if (!isMap(args)) throw new InputError(`${name} takes its options as an object, such as { name: ... }.`);
      refuseUnknown(how, ['check', 'outputs']);
      const { check = options.check, outputs } = how;
      return runner.run(module, args, { check, outputs });
    };
  });
  return { ...extrasOn(runner, options.check), ...methods, ...connection } as unknown as Tower<Own>;
}
