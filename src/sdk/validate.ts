import { join, resolve } from 'node:path';
import { modules as bundled } from '../../modules/index.ts';
import { InputError, type Problem } from '../base/errors.ts';
import { hide } from '../base/hide.ts';
import { append } from '../base/lists.ts';
import { didYouMean } from '../base/suggest.ts';
import { skippedVault, UnknownError } from '../base/unknown.ts';
import { type Fields, isMap } from '../base/values.ts';
import { Vault } from '../base/vault.ts';
import type { ReadOptions } from '../base/yaml.ts';
import { type Module, type Modules, type Runner, withOwnModules } from '../core/index.ts';
import { emptyScope } from '../playbook/load/scope.ts';
import { lookupsFor } from '../playbook/lookups/index.ts';
import type { Play } from '../playbook/model.ts';
import { type Input, misspeltLists, readFiles, wholeInput, withFiles } from '../sync/index.ts';
import { type Validation, validateInput } from '../sync/validate/index.ts';
import { Variables } from '../template/index.ts';
import type { ConfigSource, PlanOptions } from './config.ts';
import { type ConnectOptions, runnerFor } from './options.ts';

export type ValidateOptions = Pick<PlanOptions, 'extra_vars' | 'vault_password'>;

/** Reads one source of variables, or gives nothing if it cannot be read. */
export type Attempt = (read: () => Fields) => Fields;

/** Validates files as `loadConfig` would read them. `top` adds the variables that win. The runner never connects. */
export async function validateFiles(
  runner: Runner,
  paths: readonly string[],
  { vault, resolvers }: ReadOptions,
  top: (below: Variables, attempt: Attempt, reading: ReadOptions) => Variables,
): Promise<Validation> {
  const { cwd, modules } = runner.options;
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

  const scope = emptyScope({ directory: cwd } as Play, [join(cwd, 'playbook.yml')]);
  // A file that could not be read may define any variable.
  const options = { runner, modules, vault, report: (): void => {}, offline: { mayDefine: () => unread.length > 0 } };
  const host = lookupsFor({ options, scope, environment: async () => ({}) }, warn);
  const maps = readFiles(paths, { ...reading, unreadable: (error) => unread.push(error) }, warn);
  const variables = top(withFiles(new Variables(host).withData({ playbook_dir: cwd }), lists, maps), attempt, reading);

  const problems: Problem[] = unread.flatMap((error) => (error instanceof UnknownError ? [] : error.problems));
  for (const error of unread) if (error instanceof UnknownError) warn(skippedVault(error));
  let input: Input = { parts: [], variables };
  try {
    input = wholeInput(variables, lists);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!unread.length) append(problems, error.problems.slice(0, 1));
    input.warnings = error.problems.slice(1).map(({ message }) => message);
  }
  const found = await validateInput(input, { modules }, [...problems, ...misspeltLists(variables, lists)]);
  const shown = runner.secrets.redact({ ...found, warnings: [...new Set([...warnings, ...found.warnings])] });
  return { ...shown, problems: shown.problems.map((problem) => ({ ...problem, message: hide(problem.message) })) };
}

export async function validateOn(runner: Runner, source: ConfigSource, options: ValidateOptions): Promise<Validation> {
  const { extra_vars = {}, vault_password = [], ...others } = options;
  const hint = (key: string): string => didYouMean(key, ['extra_vars', 'vault_password']);
  const unknown = Object.keys(others).map((key) => ({ path: [key], message: `unknown option.${hint(key)}` }));
  if (unknown.length) throw new InputError(unknown);
  const { cwd, resolvers = {} } = runner.options;
  const paths: unknown[] = isMap(source) ? [] : [source].flat();
  if (!paths.every((path) => typeof path === 'string')) throw new InputError('Give paths, or an object of variables.');
  return validateFiles(
    runner,
    paths.map((path) => resolve(cwd, path)),
    { vault: new Vault([vault_password].flat(), runner.secrets), resolvers: Object.keys(resolvers) },
    (below) => below.withData({ ...(isMap(source) && source), ...extra_vars }),
  );
}

/** Finds the mistakes in `controller_*` variables that need no server. It reads no settings and makes no connection. */
export async function validate(
  source: ConfigSource,
  options: ValidateOptions & Pick<ConnectOptions, 'env' | 'cwd' | 'resolvers'> & { modules?: Modules | undefined } = {},
): Promise<Validation> {
  const { modules, env, cwd, resolvers, ...how } = options;
  const runner = runnerFor({ env, cwd, resolvers }, { modules: withOwnModules<Module>(bundled, modules) });
  return validateOn(runner, source, how);
}
