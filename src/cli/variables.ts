import { InputError } from '../base/errors.ts';
import { type Fields, isMap } from '../base/values.ts';
import { parseYaml, type ReadOptions, readYaml } from '../base/yaml.ts';

/** A value runs to the next space that is outside quotes and Jinja's braces. */
const PAIR = /([^\s=:{}]+)=((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\{\{.*?\}\}|\{%.*?%\}|[^\s"'])*)\s*/gsy;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function unquote(text: string): string {
  const bare = /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
  return bare.replace(/\\([\\"'ntr])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** The variables of one `-e`. As in Ansible, those written as key=value are always text. */
export function readVariables(given: string, path: (file: string) => string, options: ReadOptions): Fields {
  const text = given.trim();
  const pairs = [...text.matchAll(PAIR)];
  if (!text.startsWith('@') && pairs.map(([whole]) => whole).join('') === text) {
    return Object.fromEntries(pairs.map(([, key, value = '']) => [key, unquote(value)]));
  }
  const file = text.startsWith('@') ? path(text.slice(1)) : undefined;
  const value = file ? (readYaml(file, options) ?? {}) : pairs.length || parseYaml(text, '--extra-vars', options);
  if (isMap(value)) return value;
  if (file) throw new InputError('must hold a map of variables.', { file });
  // The text is not quoted back, as it may hold a secret.
  throw new InputError(
    '--extra-vars: must be key=value pairs, a JSON or YAML map, or @FILE. Quote a value that holds spaces: key="a b".',
  );
}
