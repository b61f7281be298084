import ini from 'ini';
import yaml from 'js-yaml';
import { InputError } from '../base/errors.ts';
import { isMap } from '../base/values.ts';
import { locate, trackLines } from '../base/yaml-lines.ts';

export interface Entry {
  key: string;
  value: unknown;
  line: number | undefined;
}

/** Tells of a line that could be read in two ways. It never quotes a value. */
export type Remark = (message: string, line: number | undefined) => void;

const KEY = /^[\w.-]+$/;
const SETTING = /^([\w.-]+)\s*[=:]\s*(.*)$/s;
const SECTION = /^\[([^\]]*)\]\s*([#;].*)?$/s;
const QUOTED = /^(["'])(.*)\1$/s;

/** The value on a line, exactly as written. */
function written(line: string | undefined): string {
  return SETTING.exec(line?.trim() ?? '')?.[2] ?? '';
}

/** YAML gives `#`, `&`, `!`, `[` and `{` a meaning, which an unquoted password does not intend. */
function yamlPassword(value: unknown, text: string, remark: (message: string) => void): unknown {
  if (/^(#\S|[&![{])/.test(text)) return text;
  if (typeof value === 'string' && text.startsWith(value) && /^\s+#/.test(text.slice(value.length))) {
    remark('" #" starts a YAML comment, so the password ends before it. Quote the password to be sure.');
  }
  return value;
}

/** Undefined if this is not a YAML map. Every scalar stays text, so that `0123` and `true` are passwords. */
function yamlEntries(lines: string[], remark: Remark): Entry[] | undefined {
  let data: unknown;
  try {
    const listener = trackLines('', () => {});
    data = yaml.load(lines.join('\n'), { schema: yaml.FAILSAFE_SCHEMA, json: true, listener });
  } catch {
    return undefined;
  }
  // To YAML, the line `password=a: b` is a map with the key `password=a`.
  if (!isMap(data) || !Object.keys(data).every((key) => KEY.test(key))) return undefined;
  const map = isMap(data.general) ? data.general : data;
  return Object.entries(map).map(([name, value]) => {
    const key = name.toLowerCase();
    const line = locate(map, name)?.line;
    if (key !== 'password') return { key, line, value: value === 'null' || value === '~' ? null : value };
    const text = lines[(line ?? 0) - 1]?.trim() ?? '';
    const own = text.startsWith(name) ? written(text) : '';
    return { key, line, value: yamlPassword(value, own, (message) => remark(message, line)) };
  });
}

/** ini cuts values at `#` and `;`, retypes them and knows no lines, so each reaches it quoted, after its line number. */
function forIni(text: string, line: number, file: string, remark: Remark): string {
  if (/^([#;]|---$|$)/.test(text)) return '';
  const section = SECTION.exec(text)?.[1]?.trim().toLowerCase();
  if (section === 'general' || section === 'default') return `[${section}]`;
  if (section !== undefined) {
    remark('this section is ignored. Settings belong under [general].', line);
    return '[ignored]';
  }
  const [, key, value] = SETTING.exec(text) ?? [];
  if (key !== undefined) return `${key.toLowerCase()}="${line}:${encodeURIComponent(value ?? '')}"`;
  throw new InputError('expected key=value or key: value, and the file is not a YAML map either.', { file, line });
}

function iniEntries(lines: string[], file: string, remark: Remark): Entry[] {
  const quoted = lines.map((text, index) => forIni(text.trim(), index + 1, file, remark));
  const sections = ini.parse(['[general]', ...quoted].join('\n'));
  return Object.entries<string>({ ...sections.default, ...sections.general }).map(([key, packed]) => {
    const [number, encoded = ''] = packed.split(':');
    const [line, value] = [Number(number), decodeURIComponent(encoded)];
    if (key !== 'password') return { key, line, value: QUOTED.exec(value)?.[2] ?? value };
    if (QUOTED.test(value)) remark('the quotes count as part of the password, as this file is not YAML.', line);
    if (value.includes('%%')) remark('"%%" counts as two characters of the password, not as one as in Python.', line);
    return { key, line, value };
  });
}

/** The entries of a config file: YAML, or `key=value` and `key: value` lines with or without `[general]`. */
export function parseConfig(text: string, file: string, remark: Remark): Entry[] {
  if (text.startsWith('$ANSIBLE_VAULT'))
    throw new InputError('is a vault; a config file must be plain text.', { file });
  const lines = text.split(/\r\n?|\n/);
  return yamlEntries(lines, remark) ?? iniEntries(lines, file, remark);
}
