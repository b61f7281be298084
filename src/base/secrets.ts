import { leavesOf, mapLeaves } from './values.ts';

export const HIDDEN = '********';

/** Blanking a very short value, or a word of our own messages, would spell it out by its context. */
const TOO_COMMON = /^(.{0,3}|password|username|secret|token|admin|true|false|none|null|\$encrypted\$)$/is;

/** What `TOO_COMMON` lets through is at least this long. */
const SHORTEST = 4;

/** The secrets that a run has seen, so that they can be struck from anything it prints. */
export class Secrets {
  readonly #known = new Set<string>();
  /** The lengths of the secrets that begin alike, so that a text costs the same however many there are. */
  readonly #lengths = new Map<string, Set<number>>();

  /** Remembers every text inside `value`, also as it would read once quoted, encoded or split into lines. */
  add(value: unknown): void {
    for (const leaf of leavesOf(value)) {
      const text = typeof leaf === 'string' || typeof leaf === 'number' ? String(leaf).trim() : '';
      if (TOO_COMMON.test(text) || this.#known.has(text)) continue;
      const inUrl = new URLSearchParams({ '': text }).toString().slice(1);
      const encoded = [inUrl, inUrl.replaceAll('+', '%20'), Buffer.from(text).toString('base64')];
      // Long lines only, as in a key: short ones would blank ordinary words.
      const lines = text.includes('\n') ? (text.match(/\S{16,}/g) ?? []) : [];
      for (const form of [text, JSON.stringify(text).slice(1, -1), ...encoded, ...lines]) {
        const start = form.slice(0, SHORTEST);
        this.#known.add(form);
        this.#lengths.set(start, (this.#lengths.get(start) ?? new Set<number>()).add(form.length));
      }
    }
  }

  /** A copy of a text, list or map with every known secret hidden. */
  redact<T>(value: T): T {
    return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? this.#hide(leaf) : leaf)) as T;
  }

  /** Secrets that overlap are hidden as one. */
  #hide(text: string): string {
    let [shown, end] = ['', 0];
    for (let index = 0; this.#known.size && index + SHORTEST <= text.length; index++) {
      for (const length of this.#lengths.get(text.slice(index, index + SHORTEST)) ?? []) {
        if (index + length <= end || !this.#known.has(text.slice(index, index + length))) continue;
        if (index >= end) shown += text.slice(end, index) + HIDDEN;
        end = index + length;
      }
    }
    return shown + text.slice(end);
  }
}
