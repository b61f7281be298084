import { InputError, TowerError } from '../../base/errors.ts';
import { type Fields, own } from '../../base/values.ts';
import { type Args, decodeOptions } from '../../params/index.ts';
import { expand, OMIT, pythonText, type Variables, variable } from '../../template/index.ts';
import { userName } from '../actions/file-attributes.ts';
import { isLocalName } from '../inventory/inventory.ts';
import { ATTEMPTS, SETTINGS } from '../load/keywords.ts';
import type { TaskStep } from '../model.ts';
import type { Host } from './host.ts';
import type { PlayVariables } from './play-variables.ts';
import type { Run } from './state.ts';

const KEYWORDS = { ...SETTINGS, ...ATTEMPTS };
type Keywords = Args<typeof KEYWORDS>;

/** Gives the fallback if reading fails, for values that are needed even when their template is broken. */
export function orElse<T>(reading: Promise<T>, fallback: T): Promise<T> {
  return reading.catch((error: unknown) => (error instanceof TowerError ? fallback : Promise.reject(error)));
}

/** A name with its templates expanded, or as written if they cannot be yet. */
export function titleOf(name: unknown, variables: Variables): Promise<string> {
  return orElse(expand(name, variables).then(pythonText), String(name));
}

/** The value that a keyword has for a task. */
export async function setting<K extends keyof Keywords>(
  step: TaskStep,
  name: K,
  variables: Variables,
): Promise<Keywords[K]> {
  const written = own(Object.hasOwn(ATTEMPTS, name) ? step.entry : step.scope.settings, name);
  const value = written === undefined ? OMIT : await expand(written, variables);
  return (
    value === OMIT ? undefined : (decodeOptions({ [name]: KEYWORDS[name] }, { [name]: value }) as Fields)[name]
  ) as Keywords[K];
}

/** Refuses a task that would work on this machine, or as this user, when another was meant. */
export async function requireLocal(
  step: TaskStep,
  host: Host,
  variables: Variables,
  play: { run: Run; variables: PlayVariables },
): Promise<void> {
  const delegate = await setting(step, 'delegate_to', variables);
  const target = delegate ? play.run.host(delegate) : host;
  const ofTarget = delegate ? play.variables.of(step.scope, target) : variables;
  const read = async (name: string): Promise<unknown> => (ofTarget.has(name) ? variable(name, ofTarget) : undefined);
  // A play's `connection: local` is about its own hosts, not about one that a task names.
  const usual = delegate ? undefined : ((await setting(step, 'connection', variables)) ?? play.run.options.connection);
  const connection = (await read('ansible_connection')) ?? usual;
  const address = String((await read('ansible_host')) ?? target.name);
  if (!/^(ansible\.builtin\.)?local$/.test(String(connection)) && !isLocalName(address)) {
    throw new InputError(
      `${step.actionName} is aimed at ${target.name}, but towerkit runs tasks only on this machine. If that is meant, use "delegate_to: localhost".`,
    );
  }
  const user = (await setting(step, 'become_user', variables)) || 'root';
  if ((await setting(step, 'become', variables)) && user !== userName()) {
    throw new InputError(
      `become is not supported, and ${step.actionName} would run as ${userName()} rather than ${user}.`,
    );
  }
}
