import { join, resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { type Fields, isMap } from '../base/values.ts';
import { Vault } from '../base/vault.ts';
import type { ReadOptions } from '../base/yaml.ts';
import type { Runner } from '../core/index.ts';
import { emptyScope } from '../playbook/load/scope.ts';
import { lookupsFor } from '../playbook/lookups/index.ts';
import type { Play } from '../playbook/model.ts';
import {
  applyPlan,
  type Config,
  configOf,
  failureOf,
  planConfig,
  type Report,
  readFiles,
  reportOf,
  wholeInput,
  withFiles,
} from '../sync/index.ts';
import { Variables } from '../template/index.ts';

/** Files and folders of variables, or the variables themselves, whose text is then never expanded. */
export type ConfigSource = string | readonly string[] | Fields;

export interface PlanOptions {
  /** Also delete what is not declared, within the declared organizations and lists. */
  prune?: boolean | undefined;
  /** Variables that win over those of the files. */
  extra_vars?: Fields | undefined;
  vault_password?: string | readonly string[] | undefined;
}

export interface ApplyOptions extends PlanOptions {
  /** Sees a plan that has changes. Unless it gives true, nothing is written and the plan is the result. */
  confirm?: ((plan: Report) => boolean | Promise<boolean>) | undefined;
}

/** Reads variables as a playbook in the working folder would, lookups included. `top` adds those that win. */
export function loadConfig(
  runner: Runner,
  paths: readonly string[],
  reading: ReadOptions,
  top: (below: Variables) => Variables,
): Promise<Config> {
  const { cwd, modules } = runner.options;
  const scope = emptyScope({ directory: cwd } as Play, [join(cwd, 'playbook.yml')]);
  const options = { runner, modules, vault: reading.vault, report: (): void => {} };
  const host = lookupsFor({ options, scope, environment: async () => ({}) }, (message) => reading.warn?.(message));
  const { lists } = runner.catalog;
  const unread: string[] = [];
  const maps = readFiles(paths, reading, (why) => unread.push(why));
  const variables = withFiles(new Variables(host).withData({ playbook_dir: cwd }), lists, maps);
  return configOf(wholeInput(top(variables), lists, unread), { modules });
}

/** Plans, and applies if `confirm` agrees. An apply that does not finish throws, with its report as the `result`. */
export async function converge(runner: Runner, source: ConfigSource, options: ApplyOptions): Promise<Report> {
  const { prune, extra_vars = {}, vault_password = [], confirm } = options;
  const { cwd, resolvers = {} } = runner.options;
  const paths: unknown[] = isMap(source) ? [] : [source].flat();
  if (!paths.every((path) => typeof path === 'string')) throw new InputError('Give paths, or an object of variables.');
  const warnings: string[] = [];
  const vault = new Vault([vault_password].flat(), runner.secrets);
  const reading = { vault, resolvers: Object.keys(resolvers), warn: (message: string) => warnings.push(message) };
  const top = (below: Variables): Variables => below.withData({ ...(isMap(source) && source), ...extra_vars });
  const config = await loadConfig(
    runner,
    paths.map((path) => resolve(cwd, path)),
    reading,
    top,
  );
  append(config.warnings, warnings);
  const plan = await planConfig(runner, config, { prune });
  const planned = reportOf(plan);
  if (!planned.changed || (confirm && (await confirm(planned)) !== true)) return planned;
  const done = await applyPlan(runner, config, plan);
  const failure = failureOf(done);
  if (failure) throw failure;
  return reportOf(done);
}
