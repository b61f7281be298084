import { InputError, InterruptedError } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { type Fields, own } from '../base/values.ts';
import { ConnectionError } from '../http/index.ts';
import { Cache } from '../read/index.ts';
import { type Entry, runEntries } from './entries.ts';
import type { Modules } from './module.ts';
import { reporting, runModule } from './run-module.ts';
import { type Result, type Subtask, type SubtaskOutcome, Task } from './task.ts';
import type { TowerModule } from './tower-module.ts';

function isFatal(error: unknown): boolean {
  return error instanceof ConnectionError || error instanceof InterruptedError;
}

/** Runs other modules as parts of one task, which records their operations and warnings as its own. */
export async function runSubtasks(
  modules: Modules,
  task: Task,
  subtasks: readonly Subtask[],
  Class: typeof TowerModule,
): Promise<SubtaskOutcome[]> {
  const entries = subtasks.map(({ module: name, args }): Entry => {
    const module = own(modules, name);
    if (!module) throw new InputError(`There is no module "${name}".`);
    return { module, args };
  });
  const { client, catalog, cache, batches } = task.connection;
  const connection = {
    ...task.connection,
    cache: new Cache(catalog, client, { batch: true, maxAge: cache.options.maxAge }),
    batches: { ...batches, allHosts: true },
  };
  const run = ({ module }: Entry, args: Fields): Promise<Result> => {
    const part = new Task(connection, { ...task.options, additive: true });
    const sources = {
      env: {},
      cwd: '',
      resolvers: {},
      fetched: new Map(),
      lookedUp: (): Map<string, Promise<unknown>> => new Map(),
      view: async () => part.view,
    };
    return reporting(part, () => runModule(part, module, args, sources, { Class })).finally(() => {
      append(task.operations, part.operations);
      append(task.changes, part.changes);
    });
  };
  const outcomes = await runEntries(catalog, entries, run, { isFatal });
  append(
    task.warnings,
    outcomes.flatMap(({ warnings }) => warnings),
  );
  await task.writer.executor.afterSending(() => cache.drop());
  const fatal = outcomes.find(({ error }) => isFatal(error))?.error;
  if (fatal) throw fatal;
  return outcomes.map(({ status, changes, error }) => ({ status, changes, error }));
}
