import { didYouMean } from '../../base/suggest.ts';
import type { Fields } from '../../base/values.ts';
import { fail } from '../errors.ts';
import type { Call } from './values.ts';

/** A filter, test, method or function. Its subject is its first argument. */
export interface Builtin extends Call {
  /** It takes undefined values and references as they are. */
  lenient?: boolean;
}

export type Builtins = Record<string, Builtin>;

/**
 * Gives `body` a Python signature, such as `value width? * **`. It is passed one argument for each word:
 * `undefined` for an optional one that is left out, a list for `*` (the other positional ones; what follows
 * can only be named) and a map for `**` (the other named ones).
 */
export function define(signature: string, body: (...args: unknown[]) => unknown): Builtin {
  const words = signature.split(' ').filter(Boolean);
  const names = words.map((word) => word.replace('?', ''));
  const starred = words.findIndex((word) => word.startsWith('*'));
  const places = starred < 0 ? words.length : starred;
  const [rest, others] = [words.indexOf('*'), words.indexOf('**')];
  const required = [...words.keys()].filter((index) => /\w$/.test(words[index] ?? ''));
  return (args, named) => {
    if (args.length > places && rest < 0) fail('too many arguments.');
    const bound = args.slice(0, places);
    const extra: [string, unknown][] = [];
    for (const [name, value] of Object.entries(named)) {
      const index = name.startsWith('*') ? -1 : names.indexOf(name);
      if (index < 0 && others < 0) fail(`unknown argument "${name}".${didYouMean(name, names)}`);
      if (index < 0) extra.push([name, value]);
      else if (bound[index] !== undefined) fail(`the argument "${name}" is given twice.`);
      else bound[index] = value;
    }
    for (const index of required) if (bound[index] === undefined) fail(`the argument "${names[index]}" is missing.`);
    if (rest >= 0) bound[rest] = args.slice(places);
    if (others >= 0) bound[others] = Object.fromEntries(extra) as Fields;
    return body(...bound);
  };
}

export function lenient(builtin: Builtin): Builtin {
  return Object.assign(builtin, { lenient: true });
}

export function choice<T extends string>(value: unknown, name: string, choices: readonly T[]): T {
  return choices.find((one) => one === value) ?? fail(`${name} must be one of ${choices.join(', ')}.`);
}

/** One builtin under several names, given with spaces between them. */
export function aliased(names: string, builtin: Builtin): Builtins {
  return Object.fromEntries(names.split(' ').map((name) => [name, builtin]));
}
