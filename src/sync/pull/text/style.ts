import { parseDocument, visit } from 'yaml';
import { printable } from '../../../base/terminal.ts';
import { isEmpty, isMap, toJson } from '../../../base/values.ts';
import type { Node } from './outline.ts';

/** Gives a value as YAML, in brackets if `flow` is set. */
export type Render = (value: unknown, flow: boolean) => string;

export function columnOf(text: string, offset: number): number {
  return offset - text.lastIndexOf('\n', offset - 1) - 1;
}

export function indented(text: string, columns: number): string {
  return text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(columns)}`);
}

export const isCollection = (value: unknown): boolean => (Array.isArray(value) || isMap(value)) && !isEmpty(value);

/** How far the text indents the first map or list that stands under a key, or undefined if it has none. */
function firstIndent(text: string, { members = [] }: Node, type: Node['type']): number | undefined {
  for (const { key, start, node } of members) {
    if (key !== undefined && node.type === type) return columnOf(text, node.start) - columnOf(text, start);
    const deeper = firstIndent(text, node, type);
    if (deeper !== undefined) return deeper;
  }
  return undefined;
}

/** Writes new values as the text around them is written. */
export class Style {
  /** Spaces by which a map is indented under its key. */
  readonly mapIndent: number;
  readonly listIndent: number;

  constructor(
    text: string,
    root: Node,
    private readonly render: Render,
    readonly isJson: boolean,
  ) {
    const [map, list] = [firstIndent(text, root, 'block-map'), firstIndent(text, root, 'block-seq')];
    this.mapIndent = (isJson ? /\n( +)/.exec(text)?.[1]?.length : map) ?? (list || 2);
    this.listIndent = list ?? this.mapIndent;
  }

  /** A value as lines that begin at the margin. */
  block(value: unknown): string {
    const text = this.render(value, false);
    const isUsual = !isCollection(value) || (this.mapIndent === 2 && this.listIndent === 2);
    if (isUsual && !/[|>](\d|\+)/.test(text)) return text.replace(/\n$/, '');
    // Without a schema the package keeps every scalar as it is spelt, and changes only the indentation.
    const document = parseDocument(text, { schema: 'failsafe' });
    visit(document, {
      // As a block, such a text would depend on its indentation, or take in the empty lines that follow it.
      Scalar(_, scalar): void {
        if (scalar.type?.startsWith('BLOCK') && /^\s|\n\n$/.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
      },
    });
    const layout = { indent: this.mapIndent, indentSeq: this.listIndent > 0, lineWidth: 0 };
    return document.toString({ ...layout, doubleQuotedMinMultiLineLength: Infinity }).replace(/\n$/, '');
  }

  /** A value inside brackets. With `spread`, JSON has one member on each line. */
  flow(value: unknown, spread = false): string {
    if (!this.isJson) return this.render([value], true).trim().slice(1, -1);
    if (!spread || !isCollection(value)) return toJson(value);
    const members = Object.entries(value as object).map(
      ([key, member]) => `${isMap(value) ? `${toJson(key)}: ` : ''}${this.flow(member, true)}`,
    );
    const [open, close] = isMap(value) ? '{}' : '[]';
    return `${open}${indented(`\n${members.join(',\n')}`, this.mapIndent)}\n${close}`;
  }

  /** A text in the quotes of the value that it replaces, or undefined if that had none or they cannot hold it. */
  quoted(text: string, { type }: Node): string | undefined {
    if (printable(text) !== text) return undefined;
    if (type === 'single-quoted-scalar' && !text.includes('\n')) return `'${text.replaceAll("'", "''")}'`;
    return type === 'double-quoted-scalar' ? JSON.stringify(text) : undefined;
  }
}
