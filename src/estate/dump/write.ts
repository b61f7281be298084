import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { readText, writeAtomically } from '../../base/files.ts';
import { Reference } from '../../base/references.ts';
import { printable } from '../../base/terminal.ts';
import { type Fields, isMap, mapLeaves } from '../../base/values.ts';
import { toYaml, Unsafe } from '../../base/yaml.ts';
import { type List, variableOf } from '../../catalog/index.ts';

const HEADER = '# Written by towerkit dump.';

/** The start of a Jinja construct, or the lists' own way to spell one. */
const TEMPLATE = /\{[{%#]|\{ {2}\{/;

/** A mark that makes js-yaml put a text or a key in double quotes. It is taken out again afterwards. */
const QUOTE = `\0${randomUUID()}`;

/** Only within double quotes does a character that is spelt out for the terminal's sake read back as itself. */
function quoted(text: string): string {
  return printable(text) === text ? text : QUOTE + text;
}

/** A value whose texts and keys will read back as they are. */
function literal(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(literal);
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, one]) => [quoted(key), literal(one)]));
  if (value instanceof Reference) {
    const args = value.args.map((one) => mapLeaves(one, (leaf) => (typeof leaf === 'string' ? quoted(leaf) : leaf)));
    return new Reference(value.resolver, args);
  }
  if (typeof value !== 'string') return value;
  return TEMPLATE.test(value) ? new Unsafe(quoted(value)) : quoted(value);
}

function render(variable: string, items: unknown): string {
  return printable(toYaml({ [variable]: literal(items) }).replaceAll(`\\0${QUOTE.slice(1)}`, ''));
}

export function yamlOf(variables: Fields, header = HEADER): string {
  const lists = Object.entries(variables).map(([variable, items]) => render(variable, items));
  return `${header}\n${lists.join('\n') || '{}\n'}`;
}

/** Writes one file for each list. It replaces and removes only files that an earlier dump wrote. */
export function writeDump(directory: string, lists: readonly List[], variables: Fields): string[] {
  const files = lists.map((list) => {
    const file = join(directory, `${variableOf(list).replace(/^controller_/, '')}.yml`);
    const variable = variableOf(list);
    const ours = existsSync(file) ? readText(file).startsWith(HEADER) : undefined;
    const text = variable in variables ? yamlOf({ [variable]: variables[variable] }) : undefined;
    if (text && ours === false)
      throw new InputError('was not written by a dump. Move it away, or choose another folder.', { file });
    return { file, text, ours };
  });
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    throw new InputError(`cannot be made a folder: ${messageOf(error)}`, { file: directory });
  }
  for (const { file, text, ours } of files) {
    if (text) writeAtomically(file, text);
    else if (ours) rmSync(file);
  }
  return files.flatMap(({ file, text }) => (text ? [file] : []));
}
