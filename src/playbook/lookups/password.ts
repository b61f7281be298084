import { createHash, randomInt } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readText, writeAtomically } from '../../base/files.ts';
import { own } from '../../base/values.ts';
import { decodeOptions, toText } from '../../params/index.ts';
import { ANY, INTEGER, TEXT } from '../kinds.ts';
import { expandHome, isFile, placesOf } from '../search.ts';
import { splitArguments, splitPair } from '../words.ts';
import { type LookupPlugin, refuse } from './lookup.ts';

const MAX_LENGTH = 10_000;
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const SETS: Record<string, string> = {
  ascii_letters: LOWER + LOWER.toUpperCase(),
  ascii_lowercase: LOWER,
  ascii_uppercase: LOWER.toUpperCase(),
  digits: DIGITS,
  hexdigits: `${DIGITS}abcdefABCDEF`,
  octdigits: '01234567',
  punctuation: '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
};

function generate(length: number, chars: unknown, seed: string | undefined): string {
  // In text, two commas stand for a comma.
  const names = Array.isArray(chars)
    ? chars.map(toText)
    : [...toText(chars).split(','), toText(chars).includes(',,') ? ',' : ''];
  const letters = [...names.map((name) => own(SETS, name) ?? name).join('')];
  if (!letters.length || length < 0 || length > MAX_LENGTH)
    refuse(`it needs some chars, and a length up to ${MAX_LENGTH}.`);
  const pick = (index: number): number =>
    seed
      ? createHash('sha256').update(`${index} ${seed}`).digest().readUInt32BE() % letters.length
      : randomInt(letters.length);
  return Array.from({ length }, (_, index) => letters[pick(index)]).join('');
}

/** A random password, kept in the named file for later runs unless that is /dev/null. */
export const password: LookupPlugin = (terms, options, { scope, options: { runner } }) =>
  terms.map((term) => {
    const words = splitArguments(toText(term)).map(({ text }) => text);
    const name = words.filter((word, index) => !index || !splitPair(word)).join(' ');
    const given = {
      ...options,
      ...Object.fromEntries(words.slice(1).flatMap((word) => [splitPair(word) ?? []].filter(({ length }) => length))),
    };
    if (given.encrypt) refuse('encrypt is not supported. Use the password_hash filter.');
    const {
      length = 20,
      chars = ['ascii_letters', 'digits', '.,:-_'],
      seed,
    } = decodeOptions({ length: INTEGER, chars: ANY, seed: TEXT }, given);
    if (name === '/dev/null') return generate(length, chars, seed);
    const { env } = runner.options;
    const file = placesOf(name, '', scope, env).find(isFile) ?? resolve(scope.play.directory, expandHome(name, env));
    if (!isFile(file)) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeAtomically(file, `${generate(length, chars, seed)}\n`, 0o600);
    }
    return readText(file)
      .trimEnd()
      .replace(/ salt=.*$/, '');
  });
