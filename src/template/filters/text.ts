import { type Fields, isMap, mapValues } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join, repeat, spend } from '../limits.ts';
import { slice } from '../python/access.ts';
import { formatPercent } from '../python/format.ts';
import { Pattern } from '../python/pattern.ts';
import { type Builtin, type Builtins, choice, define } from '../python/signature.ts';
import { capitalize, replace, STRING_METHODS, splitLines, strip } from '../python/string-methods.ts';
import { pythonText, replaceEach, repr } from '../python/text.ts';
import { asInteger, asText, isTruthy, lengthOf, tuple } from '../python/values.ts';

/** A filter whose subject is first turned into text. */
export function onText(signature: string, body: (text: string, ...args: unknown[]) => unknown): Builtin {
  return define(`value ${signature}`, (value, ...args) => body(pythonText(value), ...args));
}

function indent(text: string, width: unknown = 4, first: unknown = false, blank: unknown = false): string {
  const margin = typeof width === 'string' ? width : repeat(' ', asInteger(width));
  const wanted = (line: string, index: number): boolean => (index ? Boolean(line) || isTruthy(blank) : isTruthy(first));
  return join(
    splitLines(`${text}\n`).map((line, index) => (wanted(line, index) ? margin + line : line)),
    '\n',
  );
}

function truncate(
  text: string,
  length: unknown = 255,
  cutWords: unknown = false,
  end: unknown = '...',
  leeway?: unknown,
): string {
  const room = asInteger(length) - lengthOf(asText(end));
  if (room < 0) fail('the length is less than that of the ending.');
  if (lengthOf(text) <= asInteger(length) + asInteger(leeway ?? 5)) return text;
  const kept = slice(text, 0, room) as string;
  return (isTruthy(cutWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + asText(end);
}

function wrapLine(line: string, width: number, breakLong: boolean, atHyphens: boolean): string[] {
  const words = atHyphens ? /\s+|\S+?(?:(?<=\p{L}{2}|\p{L}-\p{L})-(?=\p{L}-?\p{L})|(?=\s|$))/gu : /\s+|\S+/g;
  const lines: string[] = [];
  let current = '';
  const finish = (): void => {
    spend(4);
    if (current.trim()) lines.push(current.trimEnd());
    current = '';
  };
  for (let [word] of line.matchAll(words)) {
    while (breakLong && word.length > width && word.trim()) {
      const room = width - current.length;
      const hyphen = atHyphens ? word.slice(0, room).lastIndexOf('-') : -1;
      const cut = hyphen > 0 ? hyphen + 1 : room;
      current += word.slice(0, cut);
      word = word.slice(cut);
      finish();
    }
    if (current.length + word.length > width) finish();
    if (current || word.trim() || !lines.length) current += word;
  }
  finish();
  return lines;
}

function wordwrap(
  text: string,
  width: unknown = 79,
  breakLong: unknown = true,
  newline?: unknown,
  atHyphens: unknown = true,
): string {
  if (asInteger(width) < 1) fail('the width must be at least 1.');
  const separator = asText(newline ?? '\n');
  const wrap = (line: string): string[] => wrapLine(line, asInteger(width), isTruthy(breakLong), isTruthy(atHyphens));
  return join(
    splitLines(text).map((line) => join(wrap(line), separator)),
    separator,
  );
}

const COMMENT_STYLES: Record<string, Fields> = {
  plain: { decoration: '# ' },
  erlang: { decoration: '% ' },
  c: { decoration: '// ' },
  cblock: { beginning: '/*', decoration: ' * ', end: ' */' },
  xml: { beginning: '<!--', decoration: ' - ', end: '-->' },
};

function comment(text: string, style: unknown = 'plain', options: unknown = {}): string {
  const given = { ...COMMENT_STYLES[choice(style, 'the style', Object.keys(COMMENT_STYLES))], ...(options as Fields) };
  const { newline = '\n', decoration = '', beginning, end, prefix, postfix, ...counts } = mapValues(given, pythonText);
  const bare = decoration.trimEnd();
  const top = prefix ?? bare;
  const body = replace(
    decoration + replace(text, newline, newline + decoration, -1),
    decoration + newline,
    bare + newline,
    -1,
  );
  return join([
    beginning ? beginning + newline : '',
    repeat(top && top !== newline ? top + newline : top, Number(counts.prefix_count ?? 1)),
    body,
    repeat(newline + (postfix ?? bare), Number(counts.postfix_count ?? 1)),
    end ? newline + end : '',
  ]);
}

/** Like `repr`, with sorted keys, and one member a line where a list or dict would pass 80 columns. */
function prettyPrint(value: unknown, column: number, after: number): string {
  if (!Array.isArray(value) && !isMap(value)) return repr(value);
  const entries = Object.entries(value);
  const members: [string, unknown][] = isMap(value)
    ? entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, member]) => [`${repr(key)}: `, member])
    : entries.map(([, member]) => ['', member]);
  const write = (separator: string, from: number): string => {
    const parts = members.map(([label, member], index) => {
      return label + prettyPrint(member, from + 1 + label.length, index === members.length - 1 ? after + 1 : 1);
    });
    return isMap(value) ? `{${join(parts, separator)}}` : `[${join(parts, separator)}]`;
  };
  const line = write(', ', -Infinity);
  return column + line.length + after <= 80 ? line : write(`,\n${repeat(' ', column + 1)}`, column);
}

function regexSearch(text: string, regex: unknown, groups: unknown, ignoreCase: unknown, multiline: unknown): unknown {
  const pattern = Pattern.of(regex, ignoreCase, multiline);
  const [match] = pattern.matches(text, 1);
  const group = (reference: unknown): unknown => {
    const [, name, number] = /^\\(?:g<(\S+)>|(\d+))/.exec(asText(reference)) ?? [];
    return match?.[pattern.groupNumber(name ?? number ?? fail("name a group as '\\1' or '\\g<name>'."))] ?? null;
  };
  if (!match) return null;
  return lengthOf(groups) ? (groups as unknown[]).map(group) : match[0];
}

export const TEXT_FILTERS: Builtins = {
  capitalize: onText('', capitalize),
  center: onText('width?', (text, width = 80) => STRING_METHODS.center([text, width], {})),
  comment: onText('style? **', comment),
  format: onText('* **', (text, args, named) => {
    if (lengthOf(args) && lengthOf(named)) fail('give the values either in order or by name.');
    return formatPercent(text, lengthOf(named) ? named : tuple(args as unknown[]));
  }),
  indent: onText('width? first? blank?', indent),
  lower: onText('', (text) => text.toLowerCase()),
  pprint: define('value', (value) => prettyPrint(value, 0, 0)),
  quote: define('value', (value) => {
    const text = value === null ? '' : pythonText(value);
    return text && !/[^\w@%+=:,./-]/.test(text) ? text : `'${replace(text, "'", `'"'"'`, -1)}'`;
  }),
  regex_escape: onText('re_type?', (text, type = 'python') => {
    const python = choice(type, 're_type', ['python', 'posix_basic']) === 'python';
    return replaceEach(text, python ? /[()[\]{}?*+\-|^$\\.&~# \t-\r]/g : /[\].[^$*\\]/g, ([found]) => `\\${found}`);
  }),
  regex_findall: onText('regex multiline? ignorecase?', (text, regex, multiline, ignoreCase) =>
    Pattern.of(regex, ignoreCase, multiline)
      .matches(text)
      .map((match) => (match.length > 2 ? tuple(match.slice(1).map((group) => group ?? '')) : (match.at(-1) ?? ''))),
  ),
  regex_replace: onText(
    'pattern? replacement? ignorecase? multiline? count? mandatory_count?',
    (text, pattern = '', replacement = '', ignoreCase, multiline, most = 0, wanted = 0) => {
      const [result, count] = Pattern.of(pattern, ignoreCase, multiline).replace(
        text,
        asText(replacement),
        asInteger(most) || Infinity,
      );
      return asInteger(wanted) && wanted !== count
        ? fail(`the pattern matches ${count} times, not ${wanted}.`)
        : result;
    },
  ),
  regex_search: onText('regex * ignorecase? multiline?', regexSearch),
  replace: onText('old new count?', (text, old, fresh, most) =>
    replace(text, pythonText(old), pythonText(fresh), asInteger(most ?? -1)),
  ),
  split: STRING_METHODS.split,
  string: onText('', (text) => text),
  title: onText('', (text) => replaceEach(text, /[^-\s({[<]+/g, ([word]) => capitalize(word))),
  trim: onText('chars?', (text, characters) => strip(text, characters)),
  truncate: onText('length? killwords? end? leeway?', truncate),
  upper: onText('', (text) => text.toUpperCase()),
  wordcount: onText('', (text) => Pattern.of('\\w+', false, false).matches(text).length),
  wordwrap: onText('width? break_long_words? wrapstring? break_on_hyphens?', wordwrap),
};
