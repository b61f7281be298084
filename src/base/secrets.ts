import { leavesOf, mapLeaves } from './values.ts';

export const HIDDEN = '********';

/** Blanking a very short value, or a word of our own messages, would spell it out by its context. */
const TOO_COMMON = /^(.{0,3}|password|username|secret|token|admin|true|false|none|null|\$encrypted\$)$/is;

/** The secrets that a run has seen, so that they can be struck from anything it prints. */
export class Secrets {
  readonly #known = new Set<string>();
  #longestFirst: string[] | undefined;

  /** Remembers every text inside `value`, also as it would read once quoted or put in a URL. */
  add(value: unknown): void {
    for (const leaf of leavesOf(value)) {
      const text = typeof leaf === 'string' || typeof leaf === 'number' ? String(leaf).trim() : '';
      if (TOO_COMMON.test(text) || this.#known.has(text)) continue;
      const inUrl = new URLSearchParams({ '': text }).toString().slice(1);
      for (const form of [text, JSON.stringify(text).slice(1, -1), inUrl, inUrl.replaceAll('+', '%20')]) {
        this.#known.add(form);
      }
      this.#longestFirst = undefined;
    }
  }

  /** A copy of a text, list or map with every known secret hidden. */
  redact<T>(value: T): T {
    this.#longestFirst ??= [...this.#known].sort((a, b) => b.length - a.length);
    const secrets = this.#longestFirst;
    const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
    return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? hide(leaf) : leaf)) as T;
  }
}
