import type { Member, Node, Outline } from './outline.ts';
import { columnOf, type Style } from './style.ts';

/** A member that is new at its place: a value with its key, or one that moves there. */
export interface Arrival {
  key?: string;
  value?: unknown;
  moved?: Member | undefined;
}

/** What edits do to the members of one map or list. */
export interface Rearrangement {
  /** The members that leave their place. Those that are also `moved` take their comments along. */
  removed: Set<Member>;
  moved: Set<Member>;
  /** By the index of the member before which they go. */
  arrivals: Map<number, Arrival[]>;
}

/** No YAML text can hold this character. */
const JOIN = '\0';

export const pad = (columns: number): string => ' '.repeat(columns);
export const isFlow = ({ type }: Node): boolean => type === 'flow-collection';

/** A text that ends with a line break, and the pieces that are to replace ranges of it. */
export class Page {
  readonly #splices: [start: number, end: number, piece: string][] = [];

  constructor(
    readonly text: string,
    readonly outline: Outline,
    readonly style: Style,
  ) {}

  /** Offsets are always those of the original text. A piece gets that text's line breaks. */
  splice(start: number, end: number, piece = ''): void {
    this.#splices.push([start, end, piece]);
  }

  /** Whatever comes to follow this offset moves up to it, as the next key does to the dash when the first one goes. */
  joinAt(offset: number): void {
    this.#splices.unshift([offset, offset, JOIN]);
  }

  spliced(): string {
    const { text } = this;
    const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
    let [done, reached] = ['', 0];
    // Of two insertions at one place, that into the inner map was made first, and the sort keeps it first.
    for (const [start, end, piece] of this.#splices.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
      done += text.slice(reached, Math.max(reached, start)) + piece.replace(/\r?\n/g, lineBreak);
      reached = Math.max(reached, end);
    }
    return (done + text.slice(reached)).replace(new RegExp(`${JOIN}\\s*`, 'g'), '');
  }

  column(offset: number): number {
    return columnOf(this.text, offset);
  }

  /** What stands before an offset on its line. */
  before(offset: number): string {
    return this.text.slice(offset - this.column(offset), offset);
  }

  /** Where the line that holds an offset ends, before its line break. */
  lineEnd(offset: number): number {
    const end = this.text.indexOf('\n', offset);
    return this.text[end - 1] === '\r' ? end - 1 : end;
  }

  /** The comments in a range, less those inside the members in `except`. */
  comments(start: number, end: number, except: Iterable<Member> = []): string[] {
    const within = (offset: number): boolean =>
      offset >= start && offset < end && ![...except].some((one) => offset >= one.start && offset < one.node.end);
    return this.outline.marks.flatMap(({ offset, source }) => (source[0] === '#' && within(offset) ? [source] : []));
  }

  /** True if the members of a map or list in brackets begin on lines of their own. */
  isSpread({ members = [] }: Node): boolean {
    const start = members.at(-1)?.start;
    return start !== undefined && !this.before(start).trim();
  }
}
