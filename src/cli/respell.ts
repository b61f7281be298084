import { type Flag, findFlag, kebab, takesValue } from './spellings.ts';

/** A word of this shape is never the value of the flag before it, so a forgotten value cannot swallow `--check`. */
const LOOKS_LIKE_FLAG = /^(--[a-z][\w-]*(=|$)|-[a-z]$|-v+$)/i;

/** The only words that a switch takes as its value. Before any other, as in `--check site.yml`, it is simply on. */
const TRUTH = /^(true|false|yes|no)$/i;

/** Put before a mistake that yargs would find a meaning in, such as `-1`, so that it reports an unknown flag. */
export const REFUSE = '--!';

/** Whether yargs would miss that this flag is unknown. On its own completion flag, it skips all validation. */
function misleadsYargs(name: string): boolean {
  return !/^[a-z]/i.test(name) || name in Object.prototype || name === 'get-yargs-completions';
}

/** Splits `--name=x` into `--`, `name` and `=x`. Switches may lead a short flag: `-vojson` is `-v`, `o` and `json`. */
function split(word: string, flags: readonly Flag[]): [head: string, name: string, tail: string] {
  const switches = flags.filter((flag) => !takesValue(flag)).flatMap(({ spellings }) => spellings);
  const letters = switches.filter((spelling) => spelling.length === 1).join('');
  const pattern = word.startsWith('--') ? /^(--)([^=]*)(.*)/s : new RegExp(`^(-[${letters}]*)([^=])(.*)`, 's');
  const [, head = '-', name = '', tail = word.slice(1)] = pattern.exec(word) ?? [];
  return [head, name, tail];
}

/** One flag as yargs must see it, and its declaration if it has one. */
function respellFlag(word: string, next: string, flags: readonly Flag[]): [word: string, flag?: Flag | undefined] {
  const [head, name, tail] = split(word, flags);
  // `-check` is a slip for `--check`, and must not run as `-c heck`.
  const slip = word.length > 2 && (findFlag(flags, word.slice(1)) || (tail && findFlag(flags, name + tail)));
  if (slip) return [REFUSE + word];
  const flag = findFlag(flags, name);
  const negated = !flag && /^no[-_]/.test(name) ? findFlag(flags, name.slice(3)) : undefined;
  // `--no-check=false` is ambiguous, so the whole word becomes the value, which no switch accepts.
  if (negated?.param.kind === 'boolean') return [`--${negated.spellings[0]}=${tail ? word : 'false'}`];
  const value = tail ? tail.replace(/^=?/, '=') : '';
  if (!flag) return [(misleadsYargs(name) ? REFUSE : '') + head + name + value];
  return [head + kebab(name) + (value || (takesValue(flag) || TRUTH.test(next) ? '' : '=true')), flag];
}

/**
 * Rewrites, word for word, the spellings that yargs has no setting for: `--job_type` becomes `--job-type`, and `-ojson`
 * becomes `-o=json`. A switch gets an explicit value, because a yargs boolean would read `--check=yes` as false.
 */
export function respell(args: readonly string[], flags: readonly Flag[]): string[] {
  const line = [...args];
  for (let at = 0; at < line.length && line[at] !== '--'; at++) {
    const [typed = '', next = ''] = args.slice(at, at + 2);
    if (!/^-./s.test(typed)) continue;
    const [word, flag] = respellFlag(typed, next, flags);
    line[at] = word;
    // A command's own `--no-wait` is still unknown while it stands before the command's name, and takes no value.
    if (word.includes('=') || (!flag && word.startsWith('--no-'))) continue;
    if (LOOKS_LIKE_FLAG.test(next)) {
      // The line is cut where a value is missing, so that yargs reports that and does not take the next flag for it.
      if (flag) return line.slice(0, at + 1);
    } else {
      at++;
      // The value of a mistyped flag may be a secret. If it began with a dash, yargs would report it as a flag too.
      if (!flag && next) line[at] = '';
    }
  }
  return line;
}
