import { InputError, TaskError } from '../base/errors.ts';
import type { ReadOptions } from '../base/yaml.ts';
import type { Runner } from '../core/index.ts';
import type { PullRequest } from '../sync/pull/index.ts';
import type { Pull } from '../sync/pull/report.ts';
import type { Variables } from '../template/index.ts';
import type { PlanOptions } from './config.ts';
import { loadConfig } from './load.ts';
import { refuseUnknown } from './refuse-unknown.ts';
import { sourceOf } from './source.ts';

export interface PullOptions extends Pick<PlanOptions, 'organization' | 'only' | 'extra_vars' | 'vault_password'> {
  /** Write no file, and report what would change. */
  check?: boolean | undefined;
  /** Also remove from the files the objects that are not on the server. */
  prune?: boolean | undefined;
}

const PULL_OPTIONS = ['check', 'prune', 'organization', 'only', 'extra_vars', 'vault_password'];

/** Pulls into files that are read as for a plan. `top` adds the variables that win over theirs. */
export async function pullFiles(
  runner: Runner,
  request: Omit<PullRequest, 'load'> & Pick<PullOptions, 'organization'>,
  reading: ReadOptions,
  top: (below: Variables) => Variables,
): Promise<Pull> {
  // Only a pull needs the library that edits YAML.
  const { pull } = await import('../sync/pull/index.ts');
  const flags = { exact: true, ...(request.organization !== undefined && { organization: request.organization }) };
  return pull(runner, {
    ...request,
    load: (paths, read) => loadConfig(runner, paths, { ...reading, read }, top, flags),
  });
}

/** Edits variable files until they are as the server is. If one cannot be edited, the error's `result` is the report. */
export async function pullOn(
  runner: Runner,
  source: string | readonly string[],
  options: PullOptions = {},
): Promise<Pull> {
  refuseUnknown(options, PULL_OPTIONS);
  const { check, prune, organization, only = [] } = options;
  const { paths, locate, reading, top } = sourceOf(runner, source, options);
  if (!paths.length) throw new InputError('Give the paths of the files or folders to edit.');
  const warnings: string[] = [];
  // One text is one selector, although a name may hold a comma.
  const request = { paths: paths.map(locate), check, prune, organization, only: [only].flat() };
  const pulled = await pullFiles(runner, request, { ...reading, warn: (message) => warnings.push(message) }, top);
  // Each round of a pull reads the files again, and repeats their warnings.
  const result = { ...pulled, warnings: [...new Set([...warnings, ...pulled.warnings])] };
  const errors = result.refused.map(({ file, msg }) => `${file}: ${msg}`);
  if (errors.length) throw Object.assign(new TaskError(errors.join('\n')), { result });
  return result;
}
