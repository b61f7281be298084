import { InterruptedError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import { ConnectionError } from '../http/index.ts';
import { HostBatcher } from './bulk.ts';
import { Cache } from './cache.ts';
import { type Entry, type Outcome, runEntries } from './entries.ts';
import { execute, reporting } from './execute.ts';
import type { Result } from './module.ts';
import { Task } from './task.ts';

/**
 * Runs other modules as parts of one task, whose record gets their changes and warnings.
 * They add members to relations and remove none. Their options must hold no references.
 */
export async function runWithin<E extends Entry>(task: Task, entries: readonly E[]): Promise<Outcome<E>[]> {
  const { client, cache } = task.connection;
  const batch = new Cache(client, { batch: true, maxAge: cache.options.maxAge });
  const connection = { ...task.connection, cache: batch, hosts: new HostBatcher(client) };
  const run = ({ module }: E, args: Fields): Promise<Result> => {
    const part = new Task(connection, { ...task.options, additive: true });
    const sources = { env: {}, cwd: '', resolvers: {}, known: new Map(), task: async () => part };
    return reporting(part, () => execute(part, module, args, sources)).finally(() =>
      task.changes.push(...part.changes),
    );
  };
  const isFatal = (error: unknown): boolean => error instanceof ConnectionError || error instanceof InterruptedError;
  const outcomes = await runEntries(entries, run, { isFatal });
  task.warnings.push(...outcomes.flatMap(({ warnings }) => warnings));
  if (!task.check) cache.drop();
  const fatal = outcomes.find(({ error }) => isFatal(error))?.error;
  if (fatal) throw fatal;
  return outcomes;
}
