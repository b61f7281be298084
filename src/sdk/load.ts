import { join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { locate, type ReadOptions } from '../base/yaml.ts';
import type { Runner } from '../core/index.ts';
import { emptyScope } from '../playbook/load/scope.ts';
import { lookupsFor } from '../playbook/lookups/index.ts';
import type { Play } from '../playbook/model.ts';
import {
  type Config,
  configOf,
  type PlanFlags,
  readFiles,
  UNDO_VARIABLE,
  wholeInput,
  withFiles,
} from '../sync/index.ts';
import { Variables } from '../template/index.ts';

/** Reads variables as a playbook in the working folder would, lookups included. `top` adds those that win. */
export function loadConfig(
  runner: Runner,
  paths: readonly string[],
  reading: ReadOptions,
  top: (below: Variables) => Variables,
  { exact, organization }: PlanFlags = {},
): Promise<Config> {
  const { cwd, modules } = runner.options;
  const scope = emptyScope({ directory: cwd } as Play, [join(cwd, 'playbook.yml')]);
  const options = { runner, modules, vault: reading.vault, report: (): void => {} };
  const host = lookupsFor({ options, scope, environment: async () => ({}) }, (message) => reading.warn?.(message));
  const { lists } = runner.catalog;
  const unread: string[] = [];
  const maps = readFiles(paths, reading, (why) => unread.push(why));
  const undo = maps.length > 1 && maps.find((map) => UNDO_VARIABLE in map);
  if (undo)
    throw new InputError('is an undo file, which has to be applied alone. Move it out of the folder.', locate(undo));
  const variables = withFiles(new Variables(host).withData({ playbook_dir: cwd }), lists, maps);
  return configOf(wholeInput(top(variables), lists, unread), { modules, exact, organization });
}
