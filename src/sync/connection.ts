import type { Fields } from '../base/values.ts';
import { spellings } from '../catalog/index.ts';
import type { Conventions } from './items.ts';
import type { Reader } from './reader.ts';

/** The variables that give each connection option. */
const CONNECTION: Readonly<Record<string, string[]>> = {
  controller_host: spellings('hostname'),
  controller_username: spellings('username'),
  controller_password: spellings('password'),
  controller_oauthtoken: [...spellings('oauthtoken'), 'aap_token'],
  validate_certs: spellings('validate_certs'),
  request_timeout: spellings('request_timeout'),
  controller_config_file: spellings('config_file'),
};

export const CONNECTION_VARIABLES = Object.values(CONNECTION).flat();

const isCurrent = (name: string): boolean => name.startsWith('aap_');

/**
 * The connection options that the variables give. The roles of `infra.aap_configuration` read only the `aap_` names, so
 * for them those win. Where they give both a server and a login, the others may be left over from another server.
 */
export async function connectionOf(reader: Reader, through: Conventions['through']): Promise<Fields> {
  const complete = reader.has('aap_hostname') && ['aap_password', 'aap_token'].some((name) => reader.has(name));
  const connection: Fields = {};
  for (const [option, names] of Object.entries(CONNECTION)) {
    const current = [...names.filter(isCurrent), ...names.filter((name) => !complete && !isCurrent(name))];
    connection[option] = await reader.setting(through === 'current' ? current : names, (value) => value);
  }
  return connection;
}
