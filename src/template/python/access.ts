import { isMap, own, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { spendItems } from '../limits.ts';
import { durationParts, timeAttribute } from './dates.ts';
import { asInteger, characters, Duration, Helper, keyOf, known, Tuple, wrongType } from './values.ts';

/** An attribute that is not a key or an index, or `undefined`. */
export function attributeOf(subject: unknown, name: string): unknown {
  if (subject instanceof Helper) return own(subject.attributes, name);
  if (subject instanceof Timestamp) return timeAttribute(subject, name);
  if (subject instanceof Duration) return own(durationParts(subject), name);
  return subject instanceof Tuple ? subject[subject.fields?.indexOf(name) ?? -1] : undefined;
}

/** `subject[key]` and `subject.key`, or `undefined`. Only own keys are read, so JavaScript is out of reach. */
export function memberOf(subject: unknown, key: unknown): unknown {
  known(key);
  if (isMap(subject)) return Array.isArray(key) || isMap(key) ? undefined : own(subject, keyOf(key));
  if (typeof key === 'string') return attributeOf(known(subject), key);
  if (!Number.isInteger(key) && typeof key !== 'boolean') return undefined;
  const items = typeof known(subject) === 'string' ? characters(subject as string) : subject;
  return typeof items === 'string' || Array.isArray(items) ? items.at(Number(key)) : undefined;
}

export function slice(subject: unknown, start: unknown, stop: unknown = null, stride: unknown = null): unknown {
  const isText = typeof subject === 'string';
  const items = isText ? characters(subject) : Array.isArray(subject) ? subject : wrongType(subject, 'a list or text');
  const step = stride === null ? 1 : asInteger(stride) || fail('the step of a slice cannot be zero.');
  const [low, high] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const place = (bound: unknown, fallback: number): number => {
    if (bound === null) return fallback;
    const index = asInteger(bound);
    return Math.min(Math.max(index < 0 ? index + items.length : index, low), high);
  };
  const [from, to] = step > 0 ? [place(start, low), place(stop, high)] : [place(start, high), place(stop, low)];
  if (typeof items === 'string' && step === 1) return items.slice(from, to);
  const length = Math.max(Math.ceil((to - from) / step), 0);
  spendItems(length);
  const picked = Array.from({ length }, (_, index) => items[from + (index && index * step)]);
  return isText ? picked.join('') : picked;
}
