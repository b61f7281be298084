import { randomUUID } from 'node:crypto';
import { Reference } from '../../base/references.ts';
import { printable } from '../../base/terminal.ts';
import { type Fields, isMap, mapLeaves, mapValues } from '../../base/values.ts';
import { toYaml, Unsafe } from '../../base/yaml.ts';
import { withNotes } from './nodes.ts';

export const HEADER = '# Written by towerkit dump.';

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

/** js-yaml writes no comments. This mark and a number stand at the end of a text until they are replaced by one. */
const COMMENT = `-${randomUUID()}-`;

/** A value with a mark wherever a node's generated identifier stands. The text of each is added to `comments`. */
function marked(value: unknown, comments: string[]): unknown {
  if (Array.isArray(value)) return value.map((member) => marked(member, comments));
  if (!isMap(value)) return value;
  return mapValues(value, (member, key) =>
    key === 'workflow_nodes' && Array.isArray(member)
      ? withNotes(member, (identifier, text) => `${identifier}${COMMENT}${comments.push(text) - 1}`)
      : marked(member, comments),
  );
}

/** A value or item as a dump writes it. With `flow` it is one line, which has no room for comments. */
export function renderValue(value: unknown, flow = false): string {
  const comments: string[] = [];
  const text = toYaml(literal(flow ? value : marked(value, comments)), { flowLevel: flow ? 0 : -1 });
  // A line break of any kind in a name would end the comment.
  const comment = (_: string, index: string): string =>
    ` # ${comments[Number(index)]?.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, ' ')}`;
  return printable(text.replaceAll(`\\0${QUOTE.slice(1)}`, '').replace(new RegExp(`${COMMENT}(\\d+)`, 'g'), comment));
}

export function yamlOf(variables: Fields, header = HEADER): string {
  const lists = Object.entries(variables).map(([variable, items]) => renderValue({ [variable]: items }));
  return `${header}\n${lists.join('\n') || '{}\n'}`;
}
