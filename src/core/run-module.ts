import { formatProblem, InputError, TowerError } from '../base/errors.ts';
import { hide, secretsIn } from '../base/hide.ts';
import { KNOWN_LATER } from '../base/items.ts';
import { append } from '../base/lists.ts';
import { Deferred, Reference } from '../base/references.ts';
import { Secrets } from '../base/secrets.ts';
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

/** Resolves the references among the options, and decodes them. */
async function argsOf(task: Task, module: Module, given: Fields, sources: Sources): Promise<Fields> {
  const names = spellingsOf(module.params);
  const resolved: [string, unknown][] = [];
  const shownAs = new Map<string, string>();
  const label = (value: unknown, text: string): void => {
    for (const leaf of leavesOf(value))
      if (!isEmpty(leaf) && typeof leaf !== 'boolean') task.concealed.set(String(leaf), text);
  };
  const { unsetSecrets, rotates, check } = task.options;
  const { update_secrets } = checkOptions(module.params, { update_secrets: given.update_secrets }).args;
  const keeping = update_secrets === false || rotates !== undefined;
  let stuck = false;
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
        const problem = { path: [key], message: error.message };
        const stored = !(value instanceof Reference) || (param?.kind === 'string' && param.field !== false);
        const secret = param?.secret || (hidden && stored);
        const assumed = secret && unsetSecrets === 'assume';
        const need = (): string => {
          // A resolver that has failed is no mistake in the input, so its error is passed on as it is.
          if (!(error instanceof InputError)) throw error;
          // A text that only contains a secret, such as a project's URL, cannot be left out.
          if (secret && unsetSecrets === 'omit' && (value instanceof Reference ? looksSecret(name, key) : true)) {
            task.warnings.push(`A secret of ${key} is left empty: ${error.message}`);
            return '';
          }
          if (!assumed) task.missing.add(problem);
          return KNOWN_LATER;
        };
        // With update_secrets off, a secret is needed only if the server has none.
        if (!(keeping && secret)) {
          need();
          // A check run goes on without a secret, so that the tasks that refer to its object can name theirs.
          // In a list of objects, such as a workflow's nodes, what is missing might be a name.
          stuck ||= !(assumed || (secret && param?.kind !== 'list' && module.resource && check));
        }
        return new Deferred(error instanceof InputError ? new InputError([problem]) : error, need);
      },
    };
    resolved.push([key, holdsReference(value) ? await resolveAll(value, sources, watcher) : value]);
  }
  if (stuck) task.failIfMissing();
  const { args, problems, warnings } = checkOptions(module.params, Object.fromEntries(resolved), module.rules);
  for (const [name, value] of Object.entries(args)) {
    if (shownAs.has(name)) label(value, shownAs.get(name) as string);
    if (module.params[name]?.secret) task.conceal(isMap(value) ? secretsIn({ [name]: value }) : value);
    if (isPlain(module, name, module.params[name])) task.connection.secrets.addNames(value);
    else task.concealKnown(value);
  }
  task.notice(args);
  if (problems.length) throw new InputError(problems);
  append(
    task.warnings,
    warnings.map((warning) => `${formatProblem(warning)} It is ignored.`),
  );
  return args;
}

/** A copy of the error that says what the task had done. Tasks that waited for the same read share one error. */
function withReport(error: TowerError, task: Task): TowerError {
  // A server may echo what it was sent, so here even a plain word of the task's own secrets is struck.
  const sent = new Secrets();
  sent.add([...task.concealed.keys()]);
  const redact = <T>(value: T): T => sent.redact(task.connection.secrets.redact(value));
  const copy: TowerError = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  if (error instanceof InputError) Object.assign(copy, { problems: hide(redact(error.problems)) });
  if (error instanceof ApiError) Object.assign(copy, { body: redact(error.body) });
  if (task.missing.size) copy.missing = hide(redact([...task.missing]));
  const refusal = copy instanceof ApiError && { response: { status_code: copy.status, json: copy.body } };
  return Object.assign(copy, hide(redact({ message: error.message, stack: error.stack })), {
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
export async function runModule(
  task: Task,
  module: Module,
  given: Fields,
  sources: Sources,
  Class = TowerModule,
): Promise<Result> {
  const args = await argsOf(task, module, given, sources);
  task.updateSecrets = args.update_secrets !== false && !task.options.rotates;
  task.writer.exact = args.state === 'enforced';
  const result = await module.run(new Class(task), args);
  task.failIfMissing();
  return result;
}
