import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { readText, writeAtomically } from '../../base/files.ts';
import { printable } from '../../base/terminal.ts';
import { type Fields, mapLeaves } from '../../base/values.ts';
import { toYaml, Unsafe } from '../../base/yaml.ts';
import { type List, variableOf } from '../../catalog/index.ts';

const HEADER = '# Written by towerkit dump.';

/** The start of a Jinja construct, or the lists' own way to spell one. */
const TEMPLATE = /\{[{%#]|\{ {2}\{/;

function literal(leaf: unknown): unknown {
  return typeof leaf === 'string' && TEMPLATE.test(leaf) ? new Unsafe(leaf) : leaf;
}

function render(variable: string, items: unknown): string {
  const document = { [variable]: mapLeaves(items, literal) };
  const text = toYaml(document);
  // Within double quotes, a character that is spelt out for the terminal's sake still reads back as itself.
  return printable(text) === text ? text : printable(toYaml(document, { forceQuotes: true, quotingType: '"' }));
}

export function yamlOf(variables: Fields): string {
  const lists = Object.entries(variables).map(([variable, items]) => render(variable, items));
  return `${HEADER}\n${lists.join('\n') || '{}\n'}`;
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
