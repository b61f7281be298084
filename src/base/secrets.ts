import { replaceInUrls } from './secret-texts.ts';
import { type Span, TextIndex } from './text-index.ts';
import { leavesOf, mapLeaves, Numeral, Timestamp } from './values.ts';

export const HIDDEN = '********';

/** Blanking a very short value, or a word of our own messages, would spell it out by its context. */
const TOO_COMMON = /^(.{0,3}|password|username|secret|token|admin|true|false|none|null|\$encrypted\$)$/is;

/** A value such as `postgres` or `job_template` is likely to occur in output for reasons of its own. */
const PLAIN_WORD = /^[a-z_]{1,16}$/;

/** A text, number or date as it is printed. Any other value cannot be a secret, and gives an empty text. */
export function textOf(leaf: unknown): string {
  const simple = typeof leaf === 'string' || typeof leaf === 'number';
  return simple || leaf instanceof Numeral || leaf instanceof Timestamp ? String(leaf) : '';
}

function textsIn(value: unknown): string[] {
  return leavesOf(value)
    .map((leaf) => textOf(leaf).trim())
    .filter((text) => !TOO_COMMON.test(text));
}

/** A text as it would also read once quoted, encoded or split into lines. */
function formsOf(text: string): string[] {
  const inUrl = new URLSearchParams({ '': text }).toString().slice(1);
  const encoded = [inUrl, inUrl.replaceAll('+', '%20'), Buffer.from(text).toString('base64')];
  // Long lines only, as in a key: short ones would blank ordinary words.
  const lines = text.includes('\n') ? (text.match(/\S{16,}/g) ?? []) : [];
  return [text, JSON.stringify(text).slice(1, -1), ...encoded, ...lines];
}

/** The spans that lie inside none of `covers`. Both lists are in order. */
function uncovered(spans: Span[], covers: Span[]): Span[] {
  let next = 0;
  return spans.filter(([start, end]) => {
    while ((covers[next]?.[1] ?? Infinity) < end) next++;
    return (covers[next]?.[0] ?? Infinity) > start;
  });
}

/** The secrets that a run has seen, so that they can be struck from anything it prints. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #anywhere = new TextIndex();
  readonly #outsideNames = new TextIndex();
  readonly #names = new TextIndex();
  readonly #spared = new TextIndex();

  /** Strikes every text and number inside `value` from all output. */
  add(value: unknown): void {
    this.#index(value, this.#anywhere);
  }

  /** Strikes them from all output but the names of objects, which a value such as `prod` is often part of. */
  addOutsideNames(value: unknown): void {
    this.#index(value, this.#outsideNames);
  }

  /** Strikes them from nothing, but makes `has` true, so that they are hidden where they stand as a whole value. */
  addWhole(value: unknown): void {
    for (const text of textsIn(value)) this.#values.add(text);
  }

  /** For values that may well be harmless. Names and plain words stay readable. */
  suspect(value: unknown): void {
    this.addWhole(value);
    this.addOutsideNames(textsIn(value).filter((text) => !PLAIN_WORD.test(text)));
  }

  /** Says that these texts name what the run works on. */
  addNames(value: unknown): void {
    if (typeof value !== 'string' || !this.#names.has(value)) for (const text of textsIn(value)) this.#names.add(text);
  }

  /** Strikes nothing from this message, whose words are fixed. A gap in it would tell the reader which word is a secret. */
  spare(message: string): void {
    if (!this.#spared.has(message)) this.#spared.add(message);
  }

  /** True if this very value was added, in any of the ways above. */
  has(leaf: unknown): boolean {
    return this.#values.has(textOf(leaf).trim());
  }

  /** A copy of a text, list or map with every known secret hidden, and the passwords and tokens of its URLs. */
  redact<T>(value: T): T {
    return mapLeaves(value, (leaf) => {
      if (typeof leaf === 'string') return replaceInUrls(this.#strike(leaf), () => HIDDEN);
      return this.#anywhere.has(textOf(leaf)) || this.#outsideNames.has(textOf(leaf)) ? HIDDEN : leaf;
    }) as T;
  }

  #index(value: unknown, index: TextIndex): void {
    for (const text of textsIn(value)) {
      this.#values.add(text);
      if (!index.has(text)) for (const form of formsOf(text)) index.add(form);
    }
  }

  /** Secrets that overlap are hidden as one. */
  #strike(text: string): string {
    const likely = this.#outsideNames.spansIn(text);
    const spans = this.#anywhere
      .spansIn(text)
      .concat(likely.length ? uncovered(likely, this.#names.spansIn(text)) : [])
      .sort(([a], [b]) => a - b);
    let [shown, reached] = ['', 0];
    for (const [start, end] of spans.length ? uncovered(spans, this.#spared.spansIn(text)) : []) {
      if (start >= reached) shown += text.slice(reached, start) + HIDDEN;
      reached = Math.max(reached, end);
    }
    return shown + text.slice(reached);
  }
}
