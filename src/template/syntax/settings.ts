import { didYouMean } from '../../base/suggest.ts';
import { type Fields, withoutUndefined } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { decodeEscapes } from './escapes.ts';

/** The settings have the same names as the options of Ansible's `template` action. */
export const DEFAULT_SETTINGS = {
  trim_blocks: true,
  lstrip_blocks: false,
  keep_trailing_newline: false,
  newline_sequence: '\n',
  variable_start_string: '{{',
  variable_end_string: '}}',
  block_start_string: '{%',
  block_end_string: '%}',
  comment_start_string: '{#',
  comment_end_string: '#}',
};

export type Settings = typeof DEFAULT_SETTINGS;

export const HEADER = '#jinja2:';

function readHeader(header: string): Fields {
  const pairs = header.split(',').filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name = '', value = ''] = /^(\w+)\s*:\s*(True|False|'.*'|".*")$/i.exec(pair.trim()) ?? [];
      if (!name) fail(`the ${HEADER} line must hold pairs such as "trim_blocks: False".`);
      return [name, /^['"]/.test(value) ? decodeEscapes(value.slice(1, -1)) : value.toLowerCase() === 'true'];
    }),
  );
}

/** The defaults, overridden by `options` and then by the text after `#jinja2:`. */
export function settingsOf(options: Fields, header: string): Settings {
  const given = Object.entries({ ...withoutUndefined(options), ...readHeader(header) });
  const names = Object.keys(DEFAULT_SETTINGS);
  for (const [name, value] of given) {
    if (!names.includes(name)) fail(`the template setting "${name}" is not supported.${didYouMean(name, names)}`);
    const type = typeof DEFAULT_SETTINGS[name as keyof Settings];
    if (typeof value !== type || value === '') fail(`the template setting "${name}" must be a ${type}, and not empty.`);
  }
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(given) };
}
