import { formatProblem, InputError, TowerError } from '../base/errors.ts';
import { Deferred, Reference } from '../base/references.ts';
import { type Fields, isEmpty, isMap, leavesOf, own } from '../base/values.ts';
import { looksSecret } from '../diff/index.ts';
import { ApiError } from '../http/index.ts';
import { checkOptions, type Param, spellingsOf } from '../params/index.ts';
import type { Module } from './module.ts';
import { holdsReference, resolveAll, type Sources, type Watcher } from './references.ts';
import type { Result, Task } from './task.ts';
import { TowerModule } from './tower-module.ts';

/** Names and switches say what a task is about, so they stay readable wherever they came from. */
function isPlain(module: Module, name: string, param: Param | undefined): boolean {
  const naming = module.resource?.identity.includes(name) || /^(new_)?(user)?name$/.test(name);
  return naming || Boolean(param?.endpoint ?? param?.element?.endpoint ?? param?.choices) || param?.kind === 'boolean';
}

/** The values under keys that are named like secrets. */
function secretsIn(value: unknown, key = ''): unknown[] {
  if (isMap(value)) return Object.entries(value).flatMap(([name, member]) => secretsIn(member, name));
  return looksSecret(key, value) ? [value] : [];
}

/** Resolves the references among the options, and decodes them. */
async function argsOf(task: Task, module: Module, given: Fields, sources: Sources): Promise<Fields> {
  const names = spellingsOf(module.params);
  const resolved: [string, unknown][] = [];
  const shownAs = new Map<string, string>();
  const label = (value: unknown, text: string): void => {
    for (const leaf of leavesOf(value))
      if (!isEmpty(leaf) && typeof leaf !== 'boolean') task.concealed.set(String(leaf), text);
  };
  const keeping = checkOptions(module.params, { update_secrets: given.update_secrets }).args.update_secrets === false;
  for (const [key, value] of Object.entries(given)) {
    const name = names.get(key) ?? key;
    const param = own(module.params, name);
    const hidden = !isPlain(module, name, param);
    const watcher: Watcher = {
      resolved(reference, secret): void {
        if (!hidden) return;
        task.connection.secrets.add(secret);
        label(secret, String(reference));
        if (value === reference) shownAs.set(name, String(reference));
      },
      failed(error): Deferred {
        const placed = error instanceof InputError ? new InputError([{ path: [key], message: error.message }]) : error;
        // With update_secrets off, a secret is needed only if the server has none.
        const stored = !(value instanceof Reference) || (param?.kind === 'string' && param.field !== false);
        if (keeping && (param?.secret || (hidden && stored))) return new Deferred(placed);
        throw placed;
      },
    };
    resolved.push([key, holdsReference(value) ? await resolveAll(value, sources, watcher) : value]);
  }
  const { args, problems, warnings } = checkOptions(module.params, Object.fromEntries(resolved), module.rules);
  for (const [name, value] of Object.entries(args)) {
    if (shownAs.has(name)) label(value, shownAs.get(name) as string);
    if (module.params[name]?.secret) task.conceal(isMap(value) ? secretsIn(value) : value);
  }
  if (problems.length) throw new InputError(problems);
  task.warnings.push(...warnings.map((warning) => `${formatProblem(warning)} It is ignored.`));
  return args;
}

/** A copy of the error that says what the task had done. Tasks that waited for the same read share one error. */
function withReport(error: TowerError, task: Task): TowerError {
  const { secrets } = task.connection;
  const copy: TowerError = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  const refusal = error instanceof ApiError && { response: { status_code: error.status, json: error.body } };
  if (error instanceof InputError) Object.assign(copy, { problems: secrets.redact(error.problems) });
  return Object.assign(copy, secrets.redact({ message: error.message, stack: error.stack }), {
    result: task.report({ ...refusal, ...error.result }),
  });
}

/** Runs `work` on an open task. A failure carries the task's result so far. */
export async function reporting<T>(task: Task, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof TowerError ? withReport(error, task) : error;
  }
}

/** Decodes a task's options and runs its module. */
export async function runModule(task: Task, module: Module, given: Fields, sources: Sources): Promise<Result> {
  const args = await argsOf(task, module, given, sources);
  task.updateSecrets = args.update_secrets !== false;
  return module.run(new TowerModule(task), args);
}
