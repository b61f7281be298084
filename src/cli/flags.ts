import { InputError } from '../base/errors.ts';
import { mapValues } from '../base/values.ts';
import { connectionParams } from '../config/settings.ts';
import { type Args, type Param, p } from '../params/index.ts';

type Connection = typeof connectionParams;

const FRIENDLY: Partial<Record<keyof Connection, string[]>> = {
  controller_host: ['host'],
  controller_username: ['username'],
  controller_password: ['password'],
  controller_oauthtoken: ['token'],
  validate_certs: ['verify_ssl'],
  controller_config_file: ['config_file'],
  controller_certificate: ['certificate'],
  controller_client_cert: ['client_cert'],
  controller_client_key: ['client_key'],
  controller_api_prefix: ['api_prefix'],
};

/** A whole number from `min` to `max`. */
export function bounded<P extends Param<number, number>>(param: P, min: number, max: number): P {
  const decode: P['decode'] = (value, place) => {
    const number = param.decode(value, place);
    if (number === undefined || (number >= min && number <= max)) return number;
    throw new InputError(`must be from ${min} to ${max}, not ${number}.`);
  };
  return { ...param, decode };
}

/** Where to connect and as whom. */
export const settingFlags = mapValues<Param, Param>(connectionParams, (param, name) => ({
  ...param,
  aliases: [...(FRIENDLY[name as keyof Connection] ?? []), ...(param.aliases ?? [])],
})) as Connection;

/** For every command that talks to a server. */
export const serverFlags = {
  json: p.boolean({ help: 'Print the result as JSON, also on failure.' }),
  sandbox: p.boolean({
    help: 'Run against a simulated AWX, which is thrown away afterwards, instead of a real server.',
  }),
  sandbox_platform: p.boolean({
    help: 'Like --sandbox, but simulate AAP: its gateway, controller and Event-Driven Ansible.',
  }),
  verbose: p.integer({
    aliases: ['v'],
    help: 'Print more detail, and each request to the server. Repeat it for more, as in -vv.',
  }),
  concurrency: bounded(p.integer({ help: 'How many requests to send at the same time. Default: 8.' }), 1, 256),
  ...settingFlags,
};

export const taskFlags = {
  check: p.boolean({ aliases: ['C'], help: 'Dry run: change nothing, and report what would change.' }),
  diff: p.boolean({ aliases: ['D'], help: 'Show each field that changes.' }),
  follow: p.boolean({ help: 'Stream the output of jobs that are launched or waited for.' }),
};

/** For commands that read the user's YAML. */
export const inputFlags = {
  vault_password_file: p.strings({
    aliases: ['vault_pass_file'],
    help: 'File that holds a vault password, or a program that prints it.',
  }),
  vault_id: p.strings({ help: 'A vault password as LABEL@FILE or LABEL@prompt. May be repeated.' }),
  ask_vault_pass: p.boolean({ aliases: ['J', 'ask_vault_password'], help: 'Ask for the vault password.' }),
  plugin: p.strings({ help: 'JavaScript file that adds your own modules, or your own YAML tags (resolvers).' }),
};

/** For the help of the commands that take variable files. */
export const ABOUT_PATH =
  'PATH is a variable file or a folder of them: YAML with lists of objects, such as controller_projects. ' +
  'towerkit dump writes such files from a server.';

export const overlayFlags = {
  overlay: p.strings({
    help: 'File or folder of values that override those of the same objects in PATH, such as the differences of the live server. May be repeated.',
  }),
};

export const variableFlags = {
  extra_vars: p.strings({ aliases: ['e'], help: 'Variables as key=value, as JSON or YAML, or from @FILE.' }),
};

/** The flags that `Context` acts on, whichever of them a command takes. */
export type SharedFlags = Args<typeof serverFlags & typeof taskFlags & typeof inputFlags & typeof variableFlags>;
