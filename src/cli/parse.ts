import { Parser } from 'yargs/helpers';
import { InputError, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import type { Fields } from '../base/values.ts';
import { checkOptions } from '../params/index.ts';
import type { Command, Invocation } from './command.ts';
import { dashed, type Flag, flagsOf, kebab } from './spellings.ts';

/** Values stay the text that was typed; their declarations decode them. */
const LITERAL = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'strip-aliased': true,
};

const LONG = /^--(\w[\w-]*)(?:=(.*))?$/s;

const isCount = ({ name, option }: Flag): boolean => name === 'verbose' && !option;
export const takesValue = (flag: Flag): boolean => flag.param.kind !== 'boolean' && !isCount(flag);

/**
 * Rewrites each flag as `--key=value`, keyed by its place in `flags`. Left to itself, yargs reads `--check=yes` as
 * false, takes `--check` for a forgotten value, and trips over names such as `constructor`.
 */
function canonical(argv: readonly string[], flags: Flag[], problems: Problem[]): string[] {
  const byName = new Map(flags.flatMap((flag) => flag.spellings.map((spelling) => [spelling, flag])));
  const rest = [...argv];
  const rewritten: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return [...rewritten, word, ...rest];
    const short = /^-([a-z])=?(.+)?$/is.exec(word);
    const [, name, inline] = LONG.exec(word) ?? short ?? [];
    if (name === undefined) {
      rewritten.push(word);
      continue;
    }
    const negated = /^no[-_]/.test(name) && inline === undefined ? byName.get(kebab(name.slice(3))) : undefined;
    const flag = byName.get(kebab(name)) ?? (negated?.param.kind === 'boolean' ? negated : undefined);
    const meant = short && inline && (byName.has(kebab(name + inline)) || !flag) ? name + inline : undefined;
    const isValue = rest[0] !== undefined && !/^(--[a-z][\w-]*(=|$)|-[a-z]$)/i.test(rest[0]);
    let value = inline;
    if (!flag || meant) {
      const typed = word.split('=')[0] as string;
      problems.push({ path: [typed], message: `unknown flag.${nearMiss(meant ?? name, byName)}` });
      // What follows is most likely its value, and may be a secret.
      if (!word.includes('=') && isValue) rest.shift();
      continue;
    }
    if (takesValue(flag)) value ??= isValue ? rest.shift() : undefined;
    else if (short && inline && !word.includes('=')) [value] = [String(Boolean(rest.unshift(`-${inline}`)))];
    else if (flag === negated) value = 'false';
    else value ??= /^(true|false|yes|no)$/i.test(rest[0] ?? '') ? rest.shift() : 'true';
    if (value !== undefined) rewritten.push(`--f${flags.indexOf(flag)}=${value}`);
    else problems.push({ path: [word], message: `needs a value. If that begins with a dash, write ${word}=VALUE.` });
  }
  return rewritten;
}

function nearMiss(name: string, known: Map<string, Flag>): string {
  const negations = [...known].filter(([, flag]) => flag.param.kind === 'boolean').map(([key]) => `no-${key}`);
  const long = [...known.keys(), ...negations].filter((spelling) => spelling.length > 1);
  if (long.includes(kebab(name))) return ` Did you mean "${dashed(name)}"?`;
  return didYouMean(kebab(name), long).replace('"', '"--');
}

function countWords(usage: string, words: string[]): Problem[] {
  const slots = usage.split(' ').filter(Boolean);
  const missing = slots.filter((slot) => !slot.startsWith('['))[words.length];
  if (missing) return [{ message: `${missing.replace('...', '')} is missing.` }];
  const stray = usage.includes('...') ? undefined : words[slots.length];
  return stray === undefined ? [] : [{ message: `unexpected word "${stray}". Quote a value that holds spaces.` }];
}

/** Reads what follows a command's name. All mistakes are reported together. */
export function parse(command: Command, argv: readonly string[]): Invocation {
  const flags = flagsOf(command);
  const problems: Problem[] = [];
  const keys = flags.map((_, index) => `f${index}`);
  const parsed = Parser(canonical(argv, flags, problems), {
    string: keys,
    narg: Object.fromEntries(keys.map((key) => [key, 1])),
    configuration: LITERAL,
  });
  const own: Fields = {};
  const typed: Fields = {};
  for (const [index, flag] of flags.entries()) {
    const values: string[] = [parsed[`f${index}`] ?? []].flat();
    const target = flag.option ? typed : own;
    if (!values.length) continue;
    if (isCount(flag)) target[flag.name] = values.length;
    // Given once, a module's list is text for the core to decode: JSON, YAML or `a,b`.
    else if (flag.param.kind === 'list' && (values.length > 1 || !flag.option)) target[flag.name] = values;
    else if (values.length === 1 || (!takesValue(flag) && new Set(values).size === 1)) target[flag.name] = values[0];
    else problems.push({ path: [dashed(flag.name)], message: 'is given more than once.' });
  }
  const words = parsed._.map(String);
  const checked = checkOptions(command.flags, own);
  const named = checked.problems.map(({ path = [], message }) => ({ path: [dashed(String(path[0]))], message }));
  problems.push(...named, ...countWords(command.words ?? '', words));
  if (problems.length) throw new InputError(problems);
  return { flags: checked.args, words, typed };
}
