import type { Fields } from '../base/values.ts';
import { fail } from './errors.ts';
import { spendItems } from './limits.ts';
import { momentSince1970, timestampOf } from './python/dates.ts';
import { type Builtins, define } from './python/signature.ts';
import { strftime } from './python/strftime.ts';
import { pythonText } from './python/text.ts';
import { asInteger, asList, asText, dictOf, Helper, isTruthy, Undefined } from './python/values.ts';

function range(first: unknown, second: unknown, third: unknown = 1): number[] {
  const [start, stop] = second === undefined ? [0, asInteger(first)] : [asInteger(first), asInteger(second)];
  const step = asInteger(third) || fail('the step cannot be zero.');
  const length = Math.max(Math.ceil((stop - start) / step), 0);
  spendItems(length);
  return Array.from({ length }, (_, index) => start + index * step);
}

function dict(args: unknown, named: unknown): Fields {
  const [source = {}, ...rest] = asList(args);
  return rest.length ? fail('too many arguments.') : { ...dictOf(source), ...dictOf(named) };
}

function cycler(values: unknown): Helper {
  const items = asList(values).length ? asList(values) : fail('it needs values.');
  const attributes: Fields = { current: items[0] };
  let index = 0;
  const moveTo = (next: number): unknown => {
    const { current } = attributes;
    index = next % items.length;
    attributes.current = items[index];
    return current;
  };
  attributes.next = new Helper('function', {}, () => moveTo(index + 1));
  attributes.reset = new Helper('function', {}, () => {
    moveTo(0);
    return null;
  });
  return new Helper('Cycler', attributes);
}

/** The global functions, besides the lookups. */
export const FUNCTIONS: Builtins = {
  cycler: define('*', cycler),
  dict: define('* **', dict),
  joiner: define('sep?', (separator = ', ') => {
    let calls = 0;
    return new Helper('Joiner', {}, () => (calls++ ? separator : ''));
  }),
  namespace: define('* **', (args, named) => new Helper('Namespace', dict(args, named))),
  now: define('utc? fmt?', (utc, format) => {
    const moment = momentSince1970(Date.now() / 1000, isTruthy(utc));
    return isTruthy(format) ? strftime(asText(format), moment) : timestampOf({ ...moment, offset: undefined });
  }),
  range: define('start stop? step?', range),
  undef: define(
    'hint?',
    (hint = null) =>
      new Undefined(() => (hint === null ? 'a variable set to undef() must be given a value.' : pythonText(hint))),
  ),
};
