import { InputError } from '../base/errors.ts';
import { type Fields, isMap } from '../base/values.ts';
import { parseYaml, type ReadOptions, readYaml } from '../base/yaml.ts';
import { hasOpenQuote, splitArguments, splitPair } from '../playbook/words.ts';

/** The variables of one `-e`. As in Ansible, those written as key=value are always text. */
export function readVariables(given: string, path: (file: string) => string, options: ReadOptions): Fields {
  const text = given.trim();
  const pairs = splitArguments(text).map((word) => splitPair(word.text));
  if (pairs.every((pair) => pair !== undefined) && !hasOpenQuote(text)) return Object.fromEntries(pairs);
  const file = text.startsWith('@') ? path(text.slice(1)) : undefined;
  const value = file ? (readYaml(file, options) ?? {}) : pairs[0] || parseYaml(text, '--extra-vars', options);
  if (isMap(value)) return value;
  if (file) throw new InputError('must hold a map of variables.', { file });
  // The text is not quoted back, as it may hold a secret.
  throw new InputError(
    '--extra-vars: must be key=value pairs, a JSON or YAML map, or @FILE. Quote a value that holds spaces: key="a b".',
  );
}
