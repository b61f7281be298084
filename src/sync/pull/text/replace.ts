// Gives a member another value, in the quotes or brackets that it had.
import { Unsafe } from '../../../base/yaml.ts';
import type { Member, Node } from './outline.ts';
import { isFlow, type Page, pad } from './page.ts';
import { indented, isCollection } from './style.ts';

/** A text that was tagged `!unsafe` stays so, and one that looks like a template has to be. */
function tagFor({ style }: Page, { tag }: Node, value: unknown): string {
  return tag?.source === '!unsafe' || style.flow(value).startsWith('!unsafe') ? '!unsafe ' : '';
}

const BOOLEANS = ['yes no', 'Yes No', 'YES NO', 'on off', 'On Off', 'ON OFF', 'True False', 'TRUE FALSE'];

/** A boolean in the words of the one that it replaces, such as `no` for `yes`. */
function booleanLike(old: string, value: boolean): string | undefined {
  return BOOLEANS.map((pair) => pair.split(' ')).find((words) => words.includes(old))?.[value ? 0 : 1];
}

/** The new value for the line of the old one, or undefined if it needs lines of its own. */
function inlineOf(page: Page, parent: Node, { node, start }: Member, value: unknown): string | undefined {
  const { style } = page;
  const plain = value instanceof Unsafe ? value.value : value;
  const quoted = typeof plain === 'string' ? style.quoted(plain, node) : undefined;
  if (quoted !== undefined) return tagFor(page, node, value) + quoted;
  const word = typeof value === 'boolean' ? booleanLike(page.text.slice(node.start, node.end), value) : undefined;
  if (word) return word;
  if (isFlow(parent)) return indented(style.flow(value, page.isSpread(parent)), page.column(start));
  if (!isCollection(value))
    return node.type === 'block-scalar' || /\n/.test(style.block(value)) ? undefined : style.block(value);
  // A list of names stays in its brackets. `[]` and `{}` only said that there was nothing.
  const simple = Array.isArray(value) && !value.some(isCollection);
  return isFlow(node) && (node.members?.length || simple) ? style.flow(value) : undefined;
}

/** All that follows the colon or dash of a member, for a member that begins at the margin. */
function afterLead(page: Page, { key, node }: Member, value: unknown): string {
  const { text, style } = page;
  if (node.type === 'block-scalar' && typeof value === 'string' && /^[!-~]([ -~]*[!-~])?$/.test(value))
    return ` ${tagFor(page, node, value)}${text[node.start]}-\n${pad(style.mapIndent)}${value}`;
  return style.block(key === undefined ? [value] : { k: value }).slice(key === undefined ? 1 : 2);
}

export function replace(page: Page, parent: Node, member: Member, value: unknown): void {
  const { text } = page;
  const { node, start, lead } = member;
  const column = page.column(start);
  const inline = inlineOf(page, parent, member, value);
  const from = node.tag?.offset ?? node.start;
  if (inline !== undefined && (isFlow(parent) || !/^(empty|block-)/.test(node.type))) {
    const anchor = node.anchor && node.anchor.offset > from ? `${node.anchor.source} ` : '';
    const space = node.type === 'empty' ? (text[lead - 1] === ':' ? ' ' : ': ') : '';
    const rest = page.comments(from, node.end).map((comment) => ` ${comment}\n${pad(column + 1)}`);
    page.splice(from, node.end, `${space}${rest.join('').trimStart()}${anchor}${inline}`);
    return;
  }
  const [head, ...body] = (inline === undefined ? afterLead(page, member, value) : ` ${inline}`).split('\n');
  const [leadEnd, end] = [page.lineEnd(lead), page.lineEnd(node.end)];
  // The comment on the key's own line stays there, with the spaces before it.
  const [first] = page.comments(lead, leadEnd);
  const remark = first ? (/[ \t]*$/.exec(text.slice(lead, leadEnd - first.length))?.[0] ?? '') + first : '';
  const below = page.comments(leadEnd, end).map((comment) => `\n${pad(column)}${comment}`);
  const lines = [`${node.anchor ? ` ${node.anchor.source}` : ''}${head}${remark}`, ...body];
  page.splice(lead, end, indented(lines.join('\n'), column) + below.join(''));
}
