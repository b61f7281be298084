import { join, resolve, sep } from 'node:path';
import { InputError } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import { locate, type ReadOptions } from '../base/yaml.ts';
import type { Runner } from '../core/index.ts';
import { emptyScope } from '../playbook/load/scope.ts';
import { lookupsFor } from '../playbook/lookups/index.ts';
import type { Play } from '../playbook/model.ts';
import {
  type Config,
  configFor,
  type PlanFlags,
  readFiles,
  UNDO_VARIABLE,
  wholeInput,
  withFiles,
  withOverlayVariables,
} from '../sync/index.ts';
import { Variables } from '../template/index.ts';

/** What is read beside the base files. */
export interface Layers {
  /** The path of each overlay, ready to open. A later one wins. */
  overlays?: readonly string[] | undefined;
  /** Variables that are given in code. Overlays win over them, as they do over files. */
  given?: Fields | undefined;
}

interface LayerOptions extends Layers {
  /** Is told of whatever may have been meant as input and was not read. */
  omitted(why: string): void;
  /** Is told of each file that cannot be read, which is then no error. */
  unreadable?(error: InputError): void;
  /** For validation, in which lookups that need a server or a secret give an unknown value. */
  offline?: { mayDefine(): boolean };
}

/** Reads variables as a playbook in the working folder would, lookups included. `top` adds those that win. */
export function readLayers(
  runner: Runner,
  paths: readonly string[],
  reading: ReadOptions,
  top: (below: Variables) => Variables,
  { overlays: overlayPaths = [], given = {}, omitted, unreadable, offline }: LayerOptions,
): { variables: Variables; files: Fields[]; overlays: Fields[][] } {
  const { cwd, modules } = runner.options;
  const { lists } = runner.catalog;
  const scope = emptyScope({ directory: cwd } as Play, [join(cwd, 'playbook.yml')]);
  const options = { runner, modules, vault: reading.vault, report: (): void => {}, ...(offline && { offline }) };
  const host = lookupsFor({ options, scope, environment: async () => ({}) }, (message) => reading.warn?.(message));

  for (const overlay of overlayPaths) {
    const inside = paths.find((path) => resolve(path).startsWith(resolve(overlay) + sep));
    if (inside)
      throw new InputError(
        `cannot be an overlay, because it holds the base ${inside}. Keep the overlay in a file or folder of its own.`,
        { file: overlay },
      );
  }
  // A file belongs to the last overlay that holds it, and to the base only if none does. So they are read backwards.
  const how = { ...reading, unreadable, seen: new Set<string>() };
  const overlays = overlayPaths
    .toReversed()
    .map((path) => readFiles([path], how, omitted))
    .reverse();
  const files = readFiles(paths, how, omitted);

  const base = withFiles(new Variables(host).withData({ playbook_dir: cwd }), lists, files).withData(given);
  const below = overlays.reduce((all, maps) => withOverlayVariables(all, lists, maps), base);
  const variables = top(below);
  // A list that `top` gives replaces that of the overlays too. The maps are not copied, which would lose their lines.
  const stands = (name: string): boolean => variables.layerOf(name) === below.layerOf(name);
  for (const map of overlays.flat()) for (const name of Object.keys(map)) if (!stands(name)) delete map[name];
  return { variables, files, overlays };
}

/** What the files ask for. `top` adds the variables that win. */
export async function loadConfig(
  runner: Runner,
  paths: readonly string[],
  reading: ReadOptions,
  top: (below: Variables) => Variables,
  { exact, organization, overlays: overlayPaths, given }: PlanFlags & Layers = {},
): Promise<Config> {
  const unread: string[] = [];
  const how = { overlays: overlayPaths, given, omitted: (why: string): void => void unread.push(why) };
  const { variables, files, overlays } = readLayers(runner, paths, reading, top, how);
  const maps = [...files, ...overlays.flat()];
  const undo = maps.length > 1 && maps.find((map) => UNDO_VARIABLE in map);
  if (undo)
    throw new InputError('is an undo file, which has to be applied alone. Move it out of the folder.', locate(undo));
  const input = await wholeInput(variables, runner.catalog.lists, unread, overlays);
  return configFor(runner, input, { modules: runner.options.modules, exact, organization });
}
