import { formatProblem, InputError, TowerError } from '../base/errors.ts';
import { hide, secretsIn } from '../base/hide.ts';
import { append } from '../base/lists.ts';
import { Reference } from '../base/references.ts';
import { Secrets } from '../base/secrets.ts';
import { type Fields, isEmpty, isMap, leavesOf, own } from '../base/values.ts';
import { ApiError } from '../http/index.ts';
import { type Checked, checkOptions, type Param, spellingsOf } from '../params/index.ts';
import { forServer } from './extensions.ts';
import type { Module } from './module.ts';
import { holdsReference, resolveAll, type Sources, type Watcher } from './references.ts';
import type { Result, Task } from './task.ts';
import { TowerModule } from './tower-module.ts';
import { UnsetSecrets } from './unset-secrets.ts';

/** Names and switches say what a task is about, so they stay readable wherever they came from. */
function isPlain(module: Module, name: string, param: Param | undefined): boolean {
  const naming = module.resource?.identity.includes(name) || /^(new_)?(user)?name$/.test(name);
  return naming || Boolean(param?.endpoint ?? param?.element?.endpoint ?? param?.choices) || param?.kind === 'boolean';
}

/** Resolves the references among the options, and decodes them. What a reference gave is shown as that reference. */
async function resolveOptions(task: Task, module: Module, given: Fields, sources: Sources): Promise<Checked> {
  const names = spellingsOf(module.params);
  const resolved: [string, unknown][] = [];
  const shownAs = new Map<string, string>();
  const label = (value: unknown, text: string): void => {
    for (const leaf of leavesOf(value))
      if (!isEmpty(leaf) && typeof leaf !== 'boolean') task.concealed.set(String(leaf), text);
  };
  const { update_secrets } = checkOptions(module.params, { update_secrets: given.update_secrets }).args;
  const unset = new UnsetSecrets(
    task,
    update_secrets === false || Boolean(task.options.rotates),
    Boolean(module.resource),
  );
  for (const [key, value] of Object.entries(given)) {
    const name = names.get(key) ?? key;
    const param = own(module.params, name);
    const hidden = !isPlain(module, name, param);
    const whole = value instanceof Reference;
    const stored = !whole || (param?.kind === 'string' && param.field !== false);
    const holder = { key, param, whole, secret: Boolean(param?.secret) || (hidden && stored) };
    const watcher: Watcher = {
      resolved(reference, secret): void {
        if (!hidden) return;
        task.connection.secrets.add(secret);
        label(secret, String(reference));
        if (value === reference) shownAs.set(name, String(reference));
      },
      failed: (error) => unset.standIn(holder, error),
      empty: (variable) => unset.standInForEmpty(holder, variable),
    };
    resolved.push([key, holdsReference(value) ? await resolveAll(value, sources, watcher) : value]);
  }
  if (unset.blocking) task.failIfMissing();
  const check = ({ params, rules }: Module): Checked => checkOptions(params, Object.fromEntries(resolved), rules);
  const first = check(module);
  // A reference may have given a choice that only the server knows.
  const fitted = await forServer(module, [...first.problems, ...first.warnings], async () => task.view);
  const checked = fitted === module ? first : check(fitted);
  for (const [name, text] of shownAs) label(checked.args[name], text);
  return checked;
}

/** Gives the decoded options or throws their problems. Either way their secrets stay out of the output from now on. */
function admit(task: Task, module: Module, { args, problems, warnings }: Checked): Fields {
  for (const [name, value] of Object.entries(args)) {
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
  // A refused login is explained in towerkit's own words, which echo nothing.
  if (error instanceof ApiError && error.status === 401) sent.spare(error.message);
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

/** Decodes a task's options and runs its module. `checked` saves decoding options again that have no reference. */
export async function runModule(
  task: Task,
  module: Module,
  given: Fields,
  sources: Sources,
  { Class = TowerModule, checked }: { Class?: typeof TowerModule; checked?: Checked | undefined } = {},
): Promise<Result> {
  const plain = checked && !holdsReference(given);
  const args = admit(task, module, plain ? checked : await resolveOptions(task, module, given, sources));
  task.updateSecrets = args.update_secrets !== false && !task.options.rotates;
  task.writer.exact = args.state === 'enforced';
  const result = await module.run(new Class(task), args);
  task.failIfMissing();
  return result;
}
