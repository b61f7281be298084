import type { Problem } from '../base/errors.ts';
import { groupBy } from '../base/lists.ts';
import { isEmpty, toJson } from '../base/values.ts';
import { forServer, type Module, type Runner, type RunTaskOptions } from '../core/index.ts';
import { checkOptions } from '../params/index.ts';
import type { View } from '../read/index.ts';
import { type Config, type ConfigOptions, configOf } from './config.ts';
import type { ConfigEntry } from './entry.ts';
import type { Input } from './input.ts';

/** An unknown key in a node is only a warning, so an entry with nodes may have one and yet be valid. */
function mayHaveUnknown({ invalid, module }: ConfigEntry): boolean {
  return Boolean(invalid) || Object.values(module.params).some(({ element }) => element?.rows);
}

/**
 * What the variables ask of the runner's server. If they have a key or a choice that towerkit does not know and the
 * server does, they are read again with modules that know it too.
 */
export async function configFor(
  runner: Runner,
  input: Input,
  options: ConfigOptions,
  task?: RunTaskOptions,
): Promise<Config> {
  const config = await configOf(input, options);
  let opening: Promise<View> | undefined;
  const open = (): Promise<View> => {
    opening ??= runner
      .fork({}, config.connection)
      .open({}, task)
      .then(({ view }) => view);
    return opening;
  };
  const fitted: Record<string, Module> = {};
  for (const [name, entries] of groupBy(config.entries.filter(mayHaveUnknown), ({ kind }) => kind)) {
    const findings = ({ params }: Module): Problem[] =>
      entries
        .map(({ args }) => checkOptions(params, args))
        .flatMap(({ problems, warnings }) => [...problems, ...warnings]);
    const declared = options.modules[name] as Module;
    const found = findings(declared);
    const module = await forServer(declared, found, open);
    if (module !== declared && toJson(findings(module)) !== toJson(found)) fitted[name] = module;
  }
  return isEmpty(fitted) ? config : configOf(input, { ...options, modules: { ...options.modules, ...fitted } });
}
