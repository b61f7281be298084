import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatLocation, formatProblem, InputError, type Location, type Problem } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, own } from '../base/values.ts';
import { DECODERS, type Directories } from './decode.ts';
import { parseConfig } from './parse.ts';
import { connectionParams, KEYS, type Key, type Layer, NAMES, type Option } from './settings.ts';

const MAX_CONFIG_BYTES = 2 ** 20;
const TOWER_CLI_KEYS = ['color', 'format', 'verbose', 'description_on', 'use_token', 'insecure'];

/** One value, under the name that the user gave it. */
interface Given {
  key: Key;
  name: string;
  value: unknown;
  source: string;
  location?: Location;
}

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null && value !== '';
}

/** Later values win. All mistakes are reported together. */
function layerOf(given: Given[], directories: Directories): Layer {
  const layer: Layer = { values: {}, sources: {} };
  const problems: Problem[] = [];
  for (const { key, name, value, source, location } of given.filter((entry) => isGiven(entry.value))) {
    try {
      Object.assign(layer.values, { [key]: DECODERS[key](value, directories) });
      layer.sources[key] = source;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ location, path: [name], message: error.message });
    }
  }
  if (problems.length) throw new InputError(problems);
  return layer;
}

export function fileLayer(file: string, home: string, warn: (message: string) => void): Layer {
  const remark = (message: string, line?: number): void => warn(formatProblem({ location: { file, line }, message }));
  const text = readText(file);
  if (text.length > MAX_CONFIG_BYTES) throw new InputError('is over the limit of 1 MB for a config file.', { file });
  const given = parseConfig(text, file, remark).flatMap(({ key, value, line }): Given[] => {
    const location = { file, line };
    const known = KEYS.find((candidate) => candidate === key);
    if (known) return [{ key: known, name: key, value, location, source: formatLocation(location) }];
    if (TOWER_CLI_KEYS.includes(key)) return [];
    const meant = KEYS.find((candidate) => spellings(NAMES[candidate].option).includes(key));
    const hint = meant ? ` In a config file it is "${meant}".` : didYouMean(key, KEYS);
    // Named only when it resembles a key, since a stray line may be part of a secret.
    remark(`${hint ? `"${key}"` : 'this'} is not a setting, and is ignored.${hint}`, line);
    return [];
  });
  const layer = layerOf(given, { base: dirname(file), home });
  const holdsSecret = layer.values.password ?? layer.values.oauth_token;
  if (holdsSecret && process.platform !== 'win32' && statSync(file).mode & 0o044) {
    remark('holds a secret and is readable by other users. Restrict it with chmod 600.');
  }
  return layer;
}

export function environmentLayer(env: Record<string, string | undefined>, directories: Directories): Layer {
  const given = KEYS.flatMap((key): Given[] => {
    const name = NAMES[key].variables.findLast((variable) => env[variable]);
    return name ? [{ key, name, value: env[name], source: `environment ${name}` }] : [];
  });
  return layerOf(given, directories);
}

function spellings(option: Option): string[] {
  return [option, ...(connectionParams[option].aliases ?? [])];
}

/** An option's value under any of its names. */
export function argument(args: Fields, option: Option): { name: string; value: unknown } | undefined {
  const [first, ...rest] = spellings(option)
    .map((name) => ({ name, value: own(args, name) }))
    .filter(({ value }) => isGiven(value));
  const clash = rest.find(({ value }) => JSON.stringify(value) !== JSON.stringify(first?.value));
  if (!clash) return first;
  throw new InputError([{ path: [clash.name], message: `is the same option as ${first?.name}; give only one.` }]);
}

export function argumentLayer(args: Fields, directories: Directories): Layer {
  const given = KEYS.flatMap((key): Given[] => {
    const found = argument(args, NAMES[key].option);
    return found ? [{ key, ...found, source: `option ${found.name}` }] : [];
  });
  return layerOf(given, directories);
}
