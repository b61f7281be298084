// yargs's parser alone: the rest of it, which lays out the help, takes longer to load than all of the core.
import Parser from 'yargs-parser';
import { InputError, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, own } from '../base/values.ts';
import { checkOptions } from '../params/index.ts';
import type { Command, Invocation } from './command.ts';
import { dashed, type Flag, flagsOf, isCount, kebab, takesValue } from './spellings.ts';

/** Values stay the text that was typed; their declarations decode them. */
const LITERAL = {
  'camel-case-expansion': false,
  'dot-notation': false,
  'parse-numbers': false,
  'parse-positional-numbers': false,
};

const LONG = /^--(\w[\w.-]*)(?:=(.*))?$/s;
const SHORT = /^-([a-z])(.+)?$/is;
const FLAG = /^(--[a-z][\w-]*(=|$)|-[a-z]$|-v+$)/i;

function unknownFlag(word: string, known: Map<string, Flag>): Problem {
  const [typed = ''] = word.split('=');
  const name = kebab(typed.replace(/^-+/, ''));
  const near = known.has(name) ? ` Did you mean "${name}"?` : didYouMean(name, known.keys());
  return { path: [typed], message: `unknown flag.${name.length > 1 ? near.replace('"', '"--') : ''}` };
}

/**
 * Binds each flag to its value as `--flag=value`. Left to itself, yargs reads `--check=yes` as false, and takes
 * `--check` for a value that was forgotten before it.
 */
function bind(argv: readonly string[], flags: Flag[], problems: Problem[]): string[] {
  const switches = flags.filter(({ param }) => param.kind === 'boolean');
  const known = new Map([
    ...switches.flatMap((flag) => flag.spellings.map((spelling) => [`no-${spelling}`, flag] as const)),
    ...flags.flatMap((flag) => flag.spellings.map((spelling) => [spelling, flag] as const)),
  ]);
  const rest = [...argv];
  const bound: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return [...bound, word, ...rest];
    const [, letter, glued] = SHORT.exec(word) ?? [];
    const [, name = letter, inline = glued?.replace(/^=/, '')] = LONG.exec(word) ?? [];
    if (name === undefined) {
      if (/^-./s.test(word)) problems.push(unknownFlag(word, known));
      else bound.push(word);
      continue;
    }
    const next = (): string | undefined => (FLAG.test(rest[0] ?? '') ? undefined : rest.shift());
    // `-check` is a slip for `--check`, not a row of short flags.
    const flag = glued && known.has(kebab(name + glued)) ? undefined : known.get(kebab(name));
    if (!flag) {
      problems.push(unknownFlag(word, known));
      // What follows is most likely its value, and may be a secret.
      if (!word.includes('=')) next();
      continue;
    }
    let value = inline;
    if (takesValue(flag)) value ??= next();
    else if (glued && !glued.startsWith('=')) {
      rest.unshift(`-${glued}`);
      value = 'true';
    } else if (!flag.spellings.includes(kebab(name))) value = inline === undefined ? 'false' : word;
    else value ??= /^(true|false|yes|no)$/i.test(rest[0] ?? '') ? rest.shift() : 'true';
    if (value !== undefined) bound.push(`--${flag.spellings[0]}=${value}`);
    else problems.push({ path: [word], message: `needs a value. If that begins with a dash, write ${word}=VALUE.` });
  }
  return bound;
}

function checkWords(usage: string, words: string[], secret: boolean): Problem[] {
  const slots = usage.split(' ').filter(Boolean);
  const missing = slots.filter((slot) => !slot.startsWith('['))[words.length];
  if (missing) return [{ message: `${missing.replace('...', '')} is missing.` }];
  const stray = usage.includes('...') ? undefined : words[slots.length];
  // Beside a secret, it may be the half of one that was not quoted.
  const word = secret ? 'A word' : `"${stray}"`;
  return stray === undefined ? [] : [{ message: `${word} is unexpected. Quote a value that holds spaces.` }];
}

/** Reads what follows a command's name. All mistakes are reported together. */
export function parse(command: Command, argv: readonly string[]): Invocation {
  const flags = flagsOf(command);
  const problems: Problem[] = [];
  const keys = flags.map(({ spellings }) => spellings[0] as string);
  const narg = Object.fromEntries(keys.map((key) => [key, 1]));
  const parsed = Parser(bind(argv, flags, problems), { string: keys, narg, configuration: LITERAL });
  const shared: Fields = {};
  const typed: Fields = {};
  let secret = false;
  for (const flag of flags) {
    const values: string[] = [own(parsed, flag.spellings[0] as string) ?? []].flat();
    const target = flag.option ? typed : shared;
    if (!values.length) continue;
    secret ||= Boolean(flag.param.secret);
    if (isCount(flag)) target[flag.name] = values.length;
    // Given once, a module's list is text for the core to decode: JSON, YAML or `a,b`.
    else if (flag.param.kind === 'list' && (values.length > 1 || !flag.option)) target[flag.name] = values;
    else if (values.length === 1 || (!takesValue(flag) && new Set(values).size === 1)) target[flag.name] = values[0];
    else problems.push({ path: [dashed(flag.name)], message: 'is given more than once.' });
    // `--check="$UNSET"` must not turn into a real run.
    if (!flag.option && !takesValue(flag) && values.includes('')) {
      problems.push({ path: [dashed(flag.name)], message: 'must be true or false, not empty.' });
    }
  }
  const words = parsed._.map(String);
  const checked = checkOptions(command.flags, shared);
  problems.push(...checked.problems.map(({ path = [], message }) => ({ path: [dashed(String(path[0]))], message })));
  // An unknown flag may have taken one of the words with it.
  if (!problems.length) problems.push(...checkWords(command.words ?? '', words, secret));
  if (problems.length) throw new InputError(problems);
  return { flags: checked.args, words, typed };
}
