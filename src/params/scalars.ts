import { InputError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { isMap, Numeral, Timestamp } from '../base/values.ts';

/** Text is quoted only when short: a long one in the wrong place may be a key or a whole file. */
export function wrongKind(expected: string, value: unknown): InputError {
  const text = typeof value === 'string' && (value.length > 40 ? 'text' : JSON.stringify(value));
  const found = Array.isArray(value) ? 'a list' : isMap(value) ? 'a map' : text || String(value);
  return new InputError(`must be ${expected}, not ${found}.`);
}

export function toText(value: unknown): string {
  // As Python spells them, which is what the server has stored for these playbooks so far.
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  const simple = typeof value === 'string' || typeof value === 'number';
  if (simple || value instanceof Numeral || value instanceof Timestamp) return String(value);
  throw wrongKind('text', value);
}

export function toNumber(value: unknown): number {
  const numeric =
    typeof value === 'string'
      ? /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(value)
      : typeof value === 'number' || value instanceof Numeral;
  if (numeric && Number.isFinite(Number(value))) return Number(value);
  throw wrongKind('a number', value);
}

export function toInteger(value: unknown): number {
  const text = typeof value === 'object' && !(value instanceof Numeral) ? '' : String(value);
  if (/^\s*[-+]?\d+(\.0*)?\s*$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw wrongKind('a whole number', value);
}

export function toBoolean(value: unknown): boolean {
  const word = typeof value === 'object' ? '' : String(value).trim();
  if (/^(true|yes|on|y|t|1)$/i.test(word)) return true;
  if (/^(false|no|off|n|f|0)$/i.test(word)) return false;
  throw wrongKind('true or false', value);
}

export function toChoice<C extends string | number>(value: unknown, choices: readonly C[]): C {
  const text = toText(value);
  const choice = choices.find((candidate) => String(candidate) === text);
  if (choice !== undefined) return choice;
  const { message } = wrongKind(
    `one of ${choices.map((candidate) => (candidate === '' ? '""' : candidate)).join(', ')}`,
    value,
  );
  throw new InputError(message + didYouMean(text, choices.map(String)));
}
