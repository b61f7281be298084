import type { Arguments } from 'yargs';
import { InputError, type Problem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { type Fields, own } from '../base/values.ts';
import { checkOptions } from '../params/index.ts';
import type { Command, Invocation } from './command.ts';
import { flagParser } from './parser.ts';
import { respell } from './respell.ts';
import { dashed, type Flag, flagsOf, isCount, takesValue } from './spellings.ts';

/** The text of each use of a flag. */
function valuesOf(argv: Arguments, { spellings: [name = ''] }: Flag): string[] {
  return [own(argv, name) ?? []].flat().map(String);
}

function wordProblems(usage: string, words: string[], besideSecret: boolean): Problem[] {
  const slots = usage.split(' ').filter(Boolean);
  const missing = slots.filter((slot) => !slot.startsWith('['))[words.length];
  if (missing)
    return [{ message: `The argument ${missing.replace('...', '')} is missing. Add --help to see the usage.` }];
  const stray = usage.includes('...') ? undefined : words[slots.length];
  // A stray word may be the second half of a secret that was not quoted.
  const word = besideSecret ? 'A word' : `"${stray}"`;
  return stray === undefined ? [] : [{ message: `${word} is unexpected. Quote a value that holds spaces.` }];
}

/**
 * Has yargs parse what follows a command's name, and decodes each value by its flag's declared type. All mistakes in
 * the values are reported together.
 */
export function parse(command: Command, args: readonly string[]): Invocation {
  const flags = flagsOf(command);
  const argv = flagParser(flags).parseSync(respell(args, flags));
  const problems: Problem[] = [];
  const shared: Fields = {};
  const typed: Fields = {};
  const given = flags.filter((flag) => valuesOf(argv, flag).length);
  for (const flag of given) {
    const values = valuesOf(argv, flag);
    const target = flag.option ? typed : shared;
    if (isCount(flag)) target[flag.name] = values.length;
    // A module's list that is given once stays text, which the core decodes as JSON, YAML or `a,b`.
    else if (flag.param.kind === 'list' && (values.length > 1 || !flag.option)) target[flag.name] = values;
    else if (values.length === 1 || (!takesValue(flag) && new Set(values).size === 1)) target[flag.name] = values[0];
    else problems.push({ path: [dashed(flag.name)], message: 'is given more than once.' });
    // `--check="$UNSET"` must not turn into a real run.
    if (!flag.option && !takesValue(flag) && values.includes('')) {
      problems.push({ path: [dashed(flag.name)], message: 'must be true or false, not empty.' });
    }
  }
  const checked = checkOptions(command.flags, shared);
  append(
    problems,
    checked.problems.map(({ path = [], message }) => ({ path: [dashed(String(path[0]))], message })),
  );
  // The words are not declared as yargs positionals, which would leave out whatever follows `--`.
  const words = [argv._, argv['--'] ?? []].flat().map(String);
  const besideSecret = given.some(({ param }) => param.secret);
  append(problems, wordProblems(command.words ?? '', words, besideSecret));
  if (problems.length) throw new InputError(problems);
  return { flags: checked.args, words, typed };
}
