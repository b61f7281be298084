import { type Fields, mapValues } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, MAX_ITEMS, repeat, spendItems } from '../limits.ts';
import { slice } from './access.ts';
import { formatFields } from './format.ts';
import { type Builtin, type Builtins, define } from './signature.ts';
import { replaceEach } from './text.ts';
import { asInteger, asMap, asText, isTruthy, iterate, lengthOf, tuple } from './values.ts';

function method(signature: string, body: (text: string, ...args: unknown[]) => unknown): Builtin {
  return define(`self ${signature}`, (self, ...args) => body(asText(self), ...args));
}

function splitAll(text: string, separator: string | RegExp): string[] {
  const parts = text.split(separator, MAX_ITEMS + 1);
  spendItems(parts.length, 2);
  return parts;
}

export function splitLines(text: string, keepEnds = false): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends a line at these too.
  const parts = splitAll(text, /(\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])/);
  const lines = parts.flatMap((part, index) => (index % 2 ? [] : part + (keepEnds ? (parts[index + 1] ?? '') : '')));
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

function separatorOf(value: unknown): string {
  return asText(value) || fail('the separator is empty.');
}

function split(text: string, separator: unknown, most: number): string[] {
  if (separator !== null) {
    const parts = splitAll(text, separatorOf(separator));
    return most < 0 || parts.length <= most
      ? parts
      : [...parts.slice(0, most), parts.slice(most).join(asText(separator))];
  }
  const parts = splitAll(text.trimStart(), /(\s+)/);
  const cut = most < 0 ? parts.length : most * 2;
  return [...parts.slice(0, cut).filter((_, index) => index % 2 === 0), parts.slice(cut).join('')].filter(Boolean);
}

export function reverseText(text: string): string {
  return iterate(text).toReversed().join('');
}

export function strip(text: string, characters: unknown, start = true, end = true): string {
  if (characters === null || characters === undefined)
    return start && end ? text.trim() : start ? text.trimStart() : text.trimEnd();
  const unwanted = new Set(asText(characters));
  // Both halves of a character outside the basic plane count as that character.
  const at = (index: number): boolean =>
    [text[index] ?? '', text.slice(index, index + 2), text.slice(index - 1, index + 1)].some((one) =>
      unwanted.has(one),
    );
  let [from, to] = [0, text.length];
  while (start && from < to && at(from)) from++;
  while (end && from < to && at(to - 1)) to--;
  return text.slice(from, to);
}

export function replace(text: string, old: string, replacement: string, most: number): string {
  const parts = old ? splitAll(text, old) : ['', ...(iterate(text) as string[]), ''];
  if (most < 0 || most >= parts.length - 1) return join(parts, replacement);
  return join(parts.slice(0, most + 1), replacement) + old + parts.slice(most + 1).join(old);
}

function justify(before: (gap: number, width: number) => number): Builtin {
  return method('width fillchar?', (text, width, fill = ' ') => {
    if (lengthOf(asText(fill)) !== 1) fail('the fill must be one character.');
    const gap = Math.max(asInteger(width) - lengthOf(text), 0);
    const left = before(gap, asInteger(width));
    return repeat(asText(fill), left) + text + repeat(asText(fill), gap - left);
  });
}

function search(last: boolean, required: boolean): Builtin {
  return method('sub start? end?', (text, sub, start = null, end = null) => {
    const window = slice(text, start, end) as string;
    const index = last ? window.lastIndexOf(asText(sub)) : window.indexOf(asText(sub));
    if (index < 0) return required ? fail('the text is not found.') : -1;
    return lengthOf(slice(text, 0, start ?? 0)) + lengthOf(window.slice(0, index));
  });
}

function affix(test: 'startsWith' | 'endsWith'): Builtin {
  return method('affix start? end?', (text, wanted, start = null, end = null) =>
    (Array.isArray(wanted) ? wanted : [wanted]).some((one) => (slice(text, start, end) as string)[test](asText(one))),
  );
}

function partition(last: boolean): Builtin {
  return method('sep', (text, value) => {
    const separator = separatorOf(value);
    const index = last ? text.lastIndexOf(separator) : text.indexOf(separator);
    if (index < 0) return tuple(last ? ['', '', text] : [text, '', '']);
    return tuple([text.slice(0, index), separator, text.slice(index + separator.length)]);
  });
}

export function capitalize(text: string): string {
  return text.toLowerCase().replace(/^./su, (first) => first.toUpperCase());
}

function title(text: string): string {
  return replaceEach(text, /\p{Cased}+/gu, ([word]) => capitalize(word));
}

function expandTabs(text: string, size: number): string {
  let column = 0;
  return replaceEach(text, /[\t\n\r]|[^\t\n\r]+/g, ([piece]) => {
    const written = piece === '\t' ? repeat(' ', size > 0 ? size - (column % size) : 0) : piece;
    column = /[\n\r]/.test(piece) ? 0 : column + lengthOf(written);
    return written;
  });
}

/** Each holds if the first pattern is found and the second is not. */
const CLASSES: Record<string, [RegExp, RegExp]> = {
  isalnum: [/./s, /[^\p{L}\p{N}]/u],
  isalpha: [/./s, /\P{L}/u],
  isascii: [/^/, /\P{ASCII}/u],
  isdecimal: [/./s, /\P{Nd}/u],
  isdigit: [/./s, /[^\p{Nd}²³¹⁰⁴-⁹₀-₉]/u],
  isidentifier: [/^[\p{ID_Start}_]/u, /\P{ID_Continue}/u],
  islower: [/\p{Lowercase}/u, /\p{Uppercase}/u],
  isnumeric: [/./s, /\P{N}/u],
  isprintable: [/^/, /(?! )[\p{C}\p{Z}]/u],
  isspace: [/./s, /\S/],
  istitle: [/\p{Uppercase}/u, /\p{Cased}\p{Uppercase}|(?<!\p{Cased})\p{Lowercase}/u],
  isupper: [/\p{Uppercase}/u, /\p{Lowercase}/u],
};

/** There is no type for bytes: text stands for its own UTF-8. */
const utf8 = method('encoding? errors?', (text, encoding = 'utf-8') =>
  /^(utf-?8|ascii)$/i.test(asText(encoding)) ? text : fail('only utf-8 is supported.'),
);

export function isOfClass(name: string, text: string): boolean {
  const [needed, barred] = CLASSES[name] as [RegExp, RegExp];
  return needed.test(text) && !barred.test(text);
}

export const STRING_METHODS = {
  ...mapValues(CLASSES, (_, name) => method('', (text) => isOfClass(name, text))),
  capitalize: method('', capitalize),
  casefold: method('', (text) => text.toUpperCase().toLowerCase()),
  center: justify((gap, width) => Math.floor(gap / 2) + (gap & width & 1)),
  count: method('sub start? end?', (text, sub, start = null, end = null) => {
    const window = slice(text, start, end) as string;
    return sub === '' ? lengthOf(window) + 1 : splitAll(window, asText(sub)).length - 1;
  }),
  decode: utf8,
  encode: utf8,
  endswith: affix('endsWith'),
  expandtabs: method('tabsize?', (text, size = 8) => expandTabs(text, asInteger(size))),
  find: search(false, false),
  format: method('* **', (text, args, named) => formatFields(text, args as unknown[], named as Fields)),
  format_map: method('mapping', (text, mapping) => formatFields(text, [], asMap(mapping))),
  index: search(false, true),
  join: method('iterable', (text, items) => join(iterate(items).map(asText), text)),
  ljust: justify(() => 0),
  lower: method('', (text) => text.toLowerCase()),
  lstrip: method('chars?', (text, characters) => strip(text, characters, true, false)),
  partition: partition(false),
  removeprefix: method('prefix', (text, prefix) =>
    text.slice(text.startsWith(asText(prefix)) ? asText(prefix).length : 0),
  ),
  removesuffix: method('suffix', (text, suffix) =>
    text.endsWith(asText(suffix)) ? text.slice(0, text.length - asText(suffix).length) : text,
  ),
  replace: method('old new count?', (text, old, fresh, most = -1) =>
    replace(text, asText(old), asText(fresh), asInteger(most)),
  ),
  rfind: search(true, false),
  rindex: search(true, true),
  rjust: justify((gap) => gap),
  rpartition: partition(true),
  rsplit: method('sep? maxsplit?', (text, separator = null, most = -1) =>
    split(reverseText(text), separator === null ? null : reverseText(asText(separator)), asInteger(most))
      .map(reverseText)
      .reverse(),
  ),
  rstrip: method('chars?', (text, characters) => strip(text, characters, false, true)),
  split: method('sep? maxsplit?', (text, separator = null, most = -1) => split(text, separator, asInteger(most))),
  splitlines: method('keepends?', (text, keepEnds) => splitLines(text, isTruthy(keepEnds))),
  startswith: affix('startsWith'),
  strip: method('chars?', (text, characters) => strip(text, characters)),
  swapcase: method('', (text) =>
    replaceEach(text, /(\p{Lowercase}+)|\p{Uppercase}+/gu, ([run, lower]) =>
      lower ? run.toUpperCase() : run.toLowerCase(),
    ),
  ),
  title: method('', title),
  upper: method('', (text) => text.toUpperCase()),
  zfill: method('width', (text, width) =>
    text.replace(/^[-+]?/, (sign) => sign + repeat('0', asInteger(width) - lengthOf(text))),
  ),
} satisfies Builtins;
