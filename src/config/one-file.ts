// For a command that talks to two servers, where a setting that both took from one place could mix them up.
import { devNull } from 'node:os';
import { InputError } from '../base/errors.ts';
import { type Fields, filterValues } from '../base/values.ts';
import { KEYS, NAMES } from './settings.ts';
import { fileLayer } from './sources.ts';

type Environment = Record<string, string | undefined>;

const ONLY_SOURCE = 'Each server is reached by its own file alone, without the environment or other config files.';

/** The settings of one config file as connection options, with which no other file is read. */
export function connectionIn(file: string, home: string, warn: (message: string) => void): Fields {
  const { values } = fileLayer(file, home, warn);
  if (!values.host) throw new InputError(`has no host. ${ONLY_SOURCE}`, { file });
  if (!(values.oauth_token ?? values.client_cert ?? (values.username && values.password)))
    throw new InputError(`has no login: give username and password, or oauth_token. ${ONLY_SOURCE}`, { file });
  const options = Object.fromEntries(KEYS.map((key) => [NAMES[key].option, values[key]]));
  return { ...options, controller_config_file: devNull };
}

/** An environment without the variables that say where to connect and as whom. */
export function withoutSettings(env: Environment): Environment {
  return filterValues(env, (_, name) => !KEYS.some((key) => NAMES[key].variables.includes(name)));
}
