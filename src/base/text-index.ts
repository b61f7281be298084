/** Shorter texts are not found. */
const SHORTEST = 4;

/** From the first character of a match to just past its last. */
export type Span = [start: number, end: number];

/** A set of texts that can be sought in another text, at the same cost however many there are. */
export class TextIndex {
  readonly #texts = new Set<string>();
  /** The lengths of the texts that begin alike. */
  readonly #lengths = new Map<string, Set<number>>();

  add(text: string): void {
    const start = text.slice(0, SHORTEST);
    this.#texts.add(text);
    this.#lengths.set(start, (this.#lengths.get(start) ?? new Set<number>()).add(text.length));
  }

  has(text: string): boolean {
    return this.#texts.has(text);
  }

  /** Where the texts occur in `text`, in order. A match that lies inside another is left out. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    let reached = 0;
    for (let start = 0; this.#texts.size && start + SHORTEST <= text.length; start++) {
      let end = reached;
      for (const length of this.#lengths.get(text.slice(start, start + SHORTEST)) ?? []) {
        const fits = start + length > end && start + length <= text.length;
        if (fits && this.#texts.has(text.slice(start, start + length))) end = start + length;
      }
      if (end > reached) spans.push([start, end]);
      reached = end;
    }
    return spans;
  }
}
