import yaml from 'js-yaml';
import { InputError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import { Reference } from '../../../base/references.ts';
import { mapLeaves } from '../../../base/values.ts';
import { Unsafe } from '../../../base/yaml.ts';
import { ANSIBLE_SCHEMA, schemaFor, tagged } from '../../../base/yaml-schema.ts';
import { same } from '../../../diff/index.ts';
import { type Edit, edited } from './edit.ts';
import { type Mark, marksIn, memberAt, type Outline, outlineOf } from './outline.ts';
import { Page } from './page.ts';
import { editMembers } from './splices.ts';
import { type Render, Style } from './style.ts';

export { type Edit, edited } from './edit.ts';

/** Reads a tagged value as data, `!env X` as `{'!env': 'X'}`, so that two readings can be compared. */
const COMPARABLE = ANSIBLE_SCHEMA.extend([
  ...tagged('!', (data, tag) => ({ [tag]: data }), true),
  ...tagged('!unsafe', (data) => data),
]);

function meaningOf(text: string): unknown {
  return yaml.loadAll(text, null, { json: true, schema: schemaFor(text, COMPARABLE) }).find((one) => one !== null);
}

function comparable(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (leaf instanceof Unsafe) return leaf.value;
    return leaf instanceof Reference
      ? { [`!${leaf.resolver}`]: leaf.args.length > 1 ? leaf.args : leaf.args[0] }
      : leaf;
  });
}

const commentsAmong = (marks: readonly Mark[]): string[] =>
  marks.flatMap(({ source }) => (source[0] === '#' ? [source] : []));

/** A YAML or JSON text whose values can be edited without touching any other byte. It throws an `InputError` if not. */
export class EditableText {
  readonly isJson: boolean;
  /** The text with a line break at its end. */
  readonly #ended: string;
  readonly #outline: Outline;
  /** The aliases, and the anchors that some alias uses. */
  readonly #shared: Mark[];

  constructor(
    private readonly text: string,
    private readonly render: Render,
  ) {
    if (/\r(?!\n)/.test(text)) throw new InputError('some of its lines end in a carriage return alone');
    this.isJson = readJson(text) !== undefined;
    this.#ended = text.endsWith('\n') ? text : text + (/\r?\n/.exec(text)?.[0] ?? '\n');
    this.#outline = outlineOf(this.#ended);
    const { marks } = this.#outline;
    const aliases = new Set(marks.flatMap(({ source }) => (source[0] === '*' ? source.slice(1) : [])));
    this.#shared = marks.filter(({ source }) => source[0] !== '#' && aliases.has(source.slice(1)));
  }

  /**
   * The anchor through which the edited value is shared with others, such as `&defaults`. `exists` says that the text
   * has a value there, which may come from a `<<` key. With `dropsAliases`, a removed value may take aliases along.
   */
  anchorOf({ action, path, from }: Edit, { exists = false, dropsAliases = false } = {}): string | undefined {
    const within = (start: number, end: number, kinds: string): string | undefined =>
      this.#shared
        .find(({ offset, source }) => offset >= start && offset < end && kinds.includes(source[0] ?? ''))
        ?.source.replace('*', '&');
    let node = this.#outline.root;
    for (const [index, step] of (this.#shared.length ? path : []).entries()) {
      const isLast = index === path.length - 1;
      const own = within(node.anchor?.offset ?? node.start, node.type === 'alias' ? node.end : node.start, '&*');
      const [member, merge] = [memberAt(node, isLast ? (from ?? step) : step), node.isMap && memberAt(node, '<<')];
      if (own || (isLast && action === 'insert')) return own;
      if (!member) return merge && (exists || !isLast) ? within(merge.start, merge.node.end, '*') : undefined;
      if (isLast) return within(member.start, member.node.end, dropsAliases ? '&' : '&*');
      node = member.node;
    }
    return undefined;
  }

  /** The text with the edits made. It is read again, to be sure that it says what it should and has all its comments. */
  with(edits: readonly Edit[]): string {
    const style = new Style(this.#ended, this.#outline.root, this.render, this.isJson);
    const page = new Page(this.#ended, this.#outline, style);
    editMembers(page, this.#outline.root, edits);
    const ended = page.spliced();
    const text = this.#ended === this.text ? ended : ended.replace(/\r?\n$/, '');
    const wanted = edits.map((edit) => ({ ...edit, value: comparable(edit.value) }));
    const left = new Map<string, number>();
    for (const comment of commentsAmong(marksIn(text))) left.set(comment, (left.get(comment) ?? 0) + 1);
    const isKept = (comment: string): boolean =>
      (left.set(comment, (left.get(comment) ?? 0) - 1).get(comment) ?? 0) >= 0;
    if (!this.#means(text, wanted) || !commentsAmong(this.#outline.marks).every(isKept))
      throw new InputError('its layout is so unusual that an edit would change more than its own value');
    return text;
  }

  #means(text: string, edits: readonly Edit[]): boolean {
    try {
      return same(meaningOf(text), edited(meaningOf(this.text), edits));
    } catch (error) {
      if (error instanceof yaml.YAMLException) return false;
      throw error;
    }
  }
}
