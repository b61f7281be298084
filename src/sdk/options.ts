import { InputError } from '../base/errors.ts';
import type { Reference } from '../base/references.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, filterValues, own } from '../base/values.ts';
import type { Settings } from '../config/index.ts';
import { NAMES } from '../config/settings.ts';
import { Runner, type RunnerOptions } from '../core/index.ts';

type Given<T> = { [K in keyof T]?: T[K] | Reference<string> | undefined };

/** The keys of tower_cli.cfg, which win over it and the environment, and how the connection behaves. */
export interface ConnectOptions
  extends Given<Settings>,
    Partial<
      Pick<RunnerOptions, 'env' | 'cwd' | 'resolvers' | 'signal' | 'dispatcher' | 'concurrency' | 'log' | 'warn'>
    > {
  /** A config file to read instead of those that are found. */
  config_file?: string | undefined;
  /** Dry run: change nothing, and report what would change. */
  check?: boolean | undefined;
}

const BEHAVIOUR = ['env', 'cwd', 'resolvers', 'signal', 'dispatcher', 'concurrency', 'log', 'warn', 'check'];
const OPTION_OF = { ...NAMES, config_file: { option: 'controller_config_file' } };

/** A runner for a program's options. `more` is what the program cannot set. */
export function runnerFor(
  options: ConnectOptions,
  more: Partial<RunnerOptions> & Pick<RunnerOptions, 'modules'>,
): Runner {
  const given = { ...options } as Fields;
  const connection: Fields = {};
  for (const [key, value] of Object.entries(filterValues(given, (_, name) => !BEHAVIOUR.includes(name)))) {
    const option = own<{ option: string }>(OPTION_OF, key)?.option;
    if (!option)
      throw new InputError(`${key}: unknown option.${didYouMean(key, [...Object.keys(OPTION_OF), ...BEHAVIOUR])}`);
    connection[option] = value;
  }
  const { env = process.env, cwd = process.cwd() } = options;
  const behaviour = filterValues(given, (_, name) => BEHAVIOUR.includes(name));
  return new Runner({ ...behaviour, env, cwd, home: env.HOME, connection, ...more });
}
