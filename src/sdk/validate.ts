import { modules as bundled } from '../../modules/index.ts';
import { InputError, type Problem } from '../base/errors.ts';
import { hide } from '../base/hide.ts';
import { append } from '../base/lists.ts';
import { skippedVault, UnknownError } from '../base/unknown.ts';
import type { Fields } from '../base/values.ts';
import type { ReadOptions } from '../base/yaml.ts';
import { type Module, type Modules, type Runner, withOwnModules } from '../core/index.ts';
import { type Input, misspeltLists, wholeInput } from '../sync/index.ts';
import { type Validation, validateInput } from '../sync/validate/index.ts';
import type { Variables } from '../template/index.ts';
import type { PlanOptions } from './config.ts';
import { type Layers, readLayers } from './load.ts';
import { type ConnectOptions, runnerFor } from './options.ts';
import { refuseUnknown } from './refuse-unknown.ts';
import { type ConfigSource, sourceOf } from './source.ts';
import type { CheckedSource } from './types/variables.ts';

export type ValidateOptions = Pick<PlanOptions, 'overlay' | 'extra_vars' | 'vault_password' | 'organization'>;

/** Reads one source of variables, or gives nothing if it cannot be read. */
export type Attempt = (read: () => Fields) => Fields;

/** Validates files as `loadConfig` would read them. `top` adds the variables that win. The runner never connects. */
export async function validateFiles(
  runner: Runner,
  paths: readonly string[],
  { vault, resolvers }: ReadOptions,
  top: (below: Variables, attempt: Attempt, reading: ReadOptions) => Variables,
  { organization, ...more }: Layers & Pick<ValidateOptions, 'organization'> = {},
): Promise<Validation> {
  const { modules } = runner.options;
  const { lists } = runner.catalog;
  const [unread, warnings]: [InputError[], string[]] = [[], []];
  const warn = (message: string): void => void warnings.push(message);
  const reading = { vault, resolvers, warn };
  vault.optional = true;
  const attempt: Attempt = (read) => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unread.push(error);
      return {};
    }
  };

  const { variables, overlays } = readLayers(runner, paths, reading, (below) => top(below, attempt, reading), {
    ...more,
    omitted: warn,
    unreadable: (error) => unread.push(error),
    // A file that could not be read may define any variable.
    offline: { mayDefine: () => unread.length > 0 },
  });

  const problems: Problem[] = unread.flatMap((error) => (error instanceof UnknownError ? [] : error.problems));
  for (const error of unread) if (error instanceof UnknownError) warn(skippedVault(error));
  let input: Input = { parts: [], variables };
  try {
    input = { ...(await wholeInput(variables, lists, [], overlays)), partial: unread.length > 0 };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!unread.length) append(problems, error.problems.slice(0, 1));
    input.warnings = error.problems.slice(1).map(({ message }) => message);
  }
  const found = await validateInput(input, { modules, organization }, [
    ...problems,
    ...(await misspeltLists(variables, lists, input.overlays)),
  ]);
  const shown = runner.secrets.redact({ ...found, warnings: [...new Set([...warnings, ...found.warnings])] });
  return { ...shown, problems: shown.problems.map((problem) => ({ ...problem, message: hide(problem.message) })) };
}

export async function validateOn(runner: Runner, source: ConfigSource, options: ValidateOptions): Promise<Validation> {
  refuseUnknown(options, ['overlay', 'extra_vars', 'vault_password', 'organization']);
  const { paths, overlays, given, reading, top, locate } = sourceOf(runner, source, options);
  return validateFiles(runner, paths.map(locate), reading, top, {
    overlays: overlays.map(locate),
    given,
    organization: options.organization,
  });
}

/** Finds the mistakes in `controller_*` variables that need no server. It reads no settings and makes no connection. */
export async function validate<const Source extends ConfigSource, Own extends Modules = Record<never, never>>(
  source: CheckedSource<Source, Own>,
  options: ValidateOptions & Pick<ConnectOptions, 'env' | 'cwd' | 'resolvers'> & { modules?: Own | undefined } = {},
): Promise<Validation> {
  const { modules, env, cwd, resolvers, ...how } = options;
  const runner = runnerFor({ env, cwd, resolvers }, { modules: withOwnModules<Module>(bundled, modules) });
  return validateOn(runner, source as ConfigSource, how);
}
