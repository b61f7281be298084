// Names and values reach a comment only through this file. Inside code, a forge links and expands nothing.
import { printable } from '../../base/terminal.ts';

/** A part of a comment that can be shortened by leaving out its last entries. */
export interface Section {
  /** Each is shown whole or not at all. */
  entries: string[];
  /** The section's text, with every fence and tag closed. */
  wrap(entries: readonly string[]): string;
}

/** Text that cannot begin a line of its own. */
export function oneLine(text: string): string {
  return printable(text)
    .replaceAll('\n', '\\n')
    .replace(/[\u2028\u2029]/g, ' ');
}

/** Lines in a fence that is longer than any run of backticks among them. */
export function fenced(language: string, lines: readonly string[]): string {
  const body = lines.join('\n');
  const fence = '`'.repeat((body.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3));
  return `${fence}${language}\n${body}\n${fence}`;
}

/** Text for a summary, where Markdown's own code spans do not work. */
export function code(text: string): string {
  return `<code>${oneLine(text).replace(/[^\p{L}\p{N} ]/gu, (sign) => `&#${sign.codePointAt(0)};`)}</code>`;
}

export function folded(summary: string, body: string): string {
  return `<details>\n<summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, '')}…` : text;
}

const textOf = ({ entries, wrap }: Section, count = entries.length): string =>
  count ? `${wrap(entries.slice(0, count))}\n\n` : '';

/** How many entries fit in this many characters. */
function fitting(section: Section, room: number): number {
  let [low, high] = [0, section.entries.length];
  while (low < high) {
    const count = Math.ceil((low + high) / 2);
    if (textOf(section, count).length <= room) low = count;
    else high = count - 1;
  }
  return low;
}

/**
 * The sections in their order, in at most `room` characters, and the number of entries that are left out.
 * The first section takes what it needs. The others share the rest, and what a short one leaves goes to the longer.
 */
export function fit([first, ...others]: [Section, ...Section[]], room: number): { text: string; missing: number } {
  const counts = new Map([[first, fitting(first, room)]]);
  let left = counts.get(first) === first.entries.length ? room - textOf(first).length : 0;
  for (const [index, section] of others.toSorted((a, b) => textOf(a).length - textOf(b).length).entries()) {
    counts.set(section, fitting(section, left / (others.length - index)));
    left -= textOf(section, counts.get(section)).length;
  }
  const sections = [first, ...others];
  return {
    text: sections.map((section) => textOf(section, counts.get(section))).join(''),
    missing: sections.reduce((sum, section) => sum + section.entries.length - (counts.get(section) ?? 0), 0),
  };
}
