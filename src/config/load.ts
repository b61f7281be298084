import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Fields } from '../base/values.ts';
import { toPath } from './decode.ts';
import { DEFAULTS, type Key, type Layer, type Settings } from './settings.ts';
import { argument, argumentLayer, environmentLayer, fileLayer } from './sources.ts';

export interface LoadInput {
  /** Task options, undecoded. Only those in `connectionParams` are read. */
  args?: Fields | undefined;
  env: Record<string, string | undefined>;
  cwd: string;
  home?: string | undefined;
  systemFile?: string | undefined;
  warn?: ((message: string) => void) | undefined;
}

interface Source extends Layer {
  /** A file that merely lies in or above the working directory, and so may be someone else's. */
  nearby?: boolean;
}

const CREDENTIALS: readonly Key[] = ['username', 'password', 'oauth_token', 'client_cert', 'client_key'];

function ancestry(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [...ancestry(parent), directory];
}

/** The config files that exist, lowest first. */
function findFiles(cwd: string, home: string, systemFile: string): { file: string; nearby: boolean }[] {
  const isFile = (file: string): boolean => existsSync(file) && statSync(file).isFile();
  const own = [systemFile, join(home, '.tower_cli.cfg')].filter(isFile);
  const nearby = [...ancestry(cwd).map((directory) => join(directory, '.tower_cli.cfg')), join(cwd, 'tower_cli.cfg')];
  // The home directory is often an ancestor too. Its file is read once, and is the user's own.
  const real = own.map((file) => realpathSync(file));
  const others = nearby.filter((file) => isFile(file) && !real.includes(realpathSync(file)));
  return [...own, ...others].map((file) => ({ file, nearby: !own.includes(file) }));
}

function drop(layer: Layer, keys: readonly Key[]): void {
  for (const key of keys) {
    delete layer.values[key];
    delete layer.sources[key];
  }
}

/** A cloned repository's config file must not be able to draw the user's stored login to a server of its choosing. */
function withholdCredentials(layers: Source[], warn: (message: string) => void): void {
  const last = layers.findLastIndex(({ values }) => values.host);
  const { nearby, values: chosen, sources } = layers[last] ?? {};
  if (!nearby) return;
  let host: string | undefined;
  for (const [index, layer] of layers.slice(0, last).entries()) {
    host = layer.values.host ?? host;
    if (host === undefined || host === chosen?.host) continue;
    const replaced = layers.slice(index + 1).some(({ values }) => values.password ?? values.oauth_token);
    const secret = layer.sources.password ?? layer.sources.oauth_token;
    if (secret && !replaced) {
      warn(
        `The login in ${secret} is for ${host}, so it is not sent to ${chosen?.host}, which ${sources?.host} names. Give a login for that server too.`,
      );
    }
    drop(layer, CREDENTIALS);
  }
}

/** Whoever names a config file means its server, and may have forgotten a variable that was set for another. */
function warnOfOtherHost([file, environment, options]: Layer[], warn: (message: string) => void): void {
  const [named, used] = [file?.values.host, environment?.values.host];
  if (!named || !used || named === used || options?.values.host) return;
  const variable = environment?.sources.host?.replace('environment ', '');
  warn(
    `This run connects to ${used}, because ${variable} overrides the host ${named} in ${file?.sources.host}. To use the file's host, unset the variable.`,
  );
}

/** A token is used in preference to a password, so one from a lower source has to give way. */
function preferHigherLogin(layers: Layer[]): void {
  if (!layers.some(({ values }) => values.username)) return;
  const password = layers.findLastIndex(({ values }) => values.password);
  for (const layer of layers.slice(0, Math.max(0, password))) drop(layer, ['oauth_token']);
}

/** The settings in force, and where each came from: `default`, `FILE:LINE`, `environment NAME` or `option NAME`. */
export function loadSettings(input: LoadInput): { settings: Settings; sources: Layer['sources'] } {
  const { args = {}, env, systemFile = '/etc/tower/tower_cli.cfg', warn = (): void => {} } = input;
  const home = input.home ?? (env.HOME || homedir());
  const directories = { base: resolve(input.cwd), home };
  const named = argument(args, 'controller_config_file');
  const files = named
    ? [{ file: toPath(named.value, directories), nearby: false }]
    : findFiles(directories.base, home, systemFile);
  const layers: Source[] = [
    ...files.map(({ file, nearby }) => ({ ...fileLayer(file, home, warn), nearby })),
    environmentLayer(env, directories),
    argumentLayer(args, directories),
  ];
  if (named) warnOfOtherHost(layers, warn);
  withholdCredentials(layers, warn);
  preferHigherLogin(layers);
  const defaultSources = Object.fromEntries(Object.keys(DEFAULTS).map((key) => [key, 'default']));
  return {
    settings: Object.assign({ ...DEFAULTS }, ...layers.map(({ values }) => values)),
    sources: Object.assign(defaultSources, ...layers.map(({ sources }) => sources)),
  };
}
