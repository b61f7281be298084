// For a command that talks to two servers, where a setting that both took from one place could mix them up.
import { devNull } from 'node:os';
import { InputError, type Problem } from '../base/errors.ts';
import { type Fields, filterValues } from '../base/values.ts';
import { KEYS, NAMES, type Settings } from './settings.ts';
import { fileLayer } from './sources.ts';

type Environment = Record<string, string | undefined>;

const ONLY_SOURCE = 'Each server is reached by its own settings alone, without the environment or other config files.';

/** Settings as connection options with which no config file is read. `place` says where they were given. */
export function connectionOf(settings: Partial<Settings>, place: Omit<Problem, 'message'>): Fields {
  const { host, username, password, oauth_token, client_cert } = settings;
  const refusal = (lack: string): InputError => new InputError([{ ...place, message: `${lack} ${ONLY_SOURCE}` }]);
  if (!host) throw refusal('has no host.');
  if (!(oauth_token || client_cert || (username && password)))
    throw refusal('has no login: give username and password, or oauth_token.');
  const options = Object.fromEntries(KEYS.map((key) => [NAMES[key].option, settings[key]]));
  return { ...options, controller_config_file: devNull };
}

/** The settings of one config file as connection options with which no other file is read. */
export function connectionIn(file: string, home: string, warn: (message: string) => void): Fields {
  return connectionOf(fileLayer(file, home, warn).values, { location: { file } });
}

/** An environment without the variables that say where to connect and as whom. */
export function withoutSettings(env: Environment): Environment {
  return filterValues(env, (_, name) => !KEYS.some((key) => NAMES[key].variables.includes(name)));
}
