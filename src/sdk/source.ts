import { resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type Fields, isMap } from '../base/values.ts';
import { Vault } from '../base/vault.ts';
import type { Runner } from '../core/index.ts';
import type { PlanRequest } from './planning.ts';

/** Files and folders of variables, or the variables themselves, whose text is then never expanded. */
export type ConfigSource = string | readonly string[] | Fields;

interface SourceOptions {
  overlay?: string | readonly string[] | undefined;
  extra_vars?: Fields | undefined;
  vault_password?: string | readonly string[] | undefined;
}

type Source = Pick<PlanRequest, 'paths' | 'given' | 'reading' | 'top' | 'locate'> & { overlays: string[] };

/** What a call of the SDK says to read, and how. */
export function sourceOf(runner: Runner, source: ConfigSource, options: SourceOptions): Source {
  const { overlay = [], extra_vars = {}, vault_password = [] } = options;
  const { cwd, resolvers = {} } = runner.options;
  const paths: unknown[] = isMap(source) ? [] : [source].flat();
  if (!paths.every((path) => typeof path === 'string')) throw new InputError('Give paths, or an object of variables.');
  const overlays = [overlay].flat();
  if (!overlays.every((path) => typeof path === 'string' && path))
    throw new InputError([{ path: ['overlay'], message: 'must be a path, or a list of paths.' }]);
  return {
    paths,
    overlays,
    given: isMap(source) ? source : undefined,
    locate: (path) => resolve(cwd, path),
    reading: { vault: new Vault([vault_password].flat(), runner.secrets), resolvers: Object.keys(resolvers) },
    top: (below) => below.withData(extra_vars),
  };
}
