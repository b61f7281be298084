import { Reference } from '../../base/references.ts';
import { isMap, Numeral, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { checkDepth, spend, spendText } from '../limits.ts';
import { pythonText } from './text.ts';
import { Duration, NOTHING, OMIT, wrongType } from './values.ts';

/** A copy that may leave the evaluator: plain data, less the keys and members that are `omit`. */
export function toPlain(value: unknown, depth = 0): unknown {
  spend(1);
  if (typeof value === 'string') {
    spendText(value.length);
    const spoilt = value.length > OMIT.length && value.includes(OMIT);
    return spoilt ? fail('"omit" cannot be part of a text. It must be the whole value.') : value;
  }
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  checkDepth(depth, 'a value');
  spend(4);
  if (Array.isArray(value))
    return value.filter((member) => member !== OMIT).map((member) => toPlain(member, depth + 1));
  if (isMap(value)) {
    const kept = Object.entries(value).filter(([, member]) => member !== OMIT);
    return Object.fromEntries(kept.map(([key, member]) => [toPlain(key), toPlain(member, depth + 1)]));
  }
  if (value instanceof Numeral || value instanceof Timestamp || value instanceof Reference) return value;
  return value instanceof Duration || value === NOTHING ? pythonText(value) : wrongType(value, 'data');
}
