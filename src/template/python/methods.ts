import { didYouMean } from '../../base/suggest.ts';
import { type Fields, isMap, own, type Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { spend, spendItems } from '../limits.ts';
import { slice } from './access.ts';
import { equals, sortBy } from './compare.ts';
import { dateText, isDateOnly, momentOf, momentSince1970, offsetText, timestampOf, timeText, UNITS } from './dates.ts';
import { asFloat, fromNumeric } from './numbers.ts';
import { type Builtin, type Builtins, choice, define } from './signature.ts';
import { isoCalendar, strftime, strptime, unixTime } from './strftime.ts';
import { STRING_METHODS } from './string-methods.ts';
import {
  asInteger,
  asText,
  type Duration,
  dictOf,
  isTruthy,
  iterate,
  keyOf,
  keysOf,
  known,
  mapOf,
  pairsOf,
  put,
  tuple,
  typeName,
} from './values.ts';

function methodsOf<T>(): (signature: string, body: (self: T, ...args: unknown[]) => unknown) => Builtin {
  return (signature, body) => define(`self ${signature}`, (self, ...args) => body(self as T, ...args) ?? null);
}

const list = methodsOf<unknown[]>();
const dict = methodsOf<Fields>();
const time = methodsOf<Timestamp>();

function indexIn(items: readonly unknown[], value: unknown): number {
  const index = items.findIndex((item) => equals(item, value));
  return index < 0 ? fail('the value is not in the list.') : index;
}

function append(items: unknown[], more: readonly unknown[]): void {
  spendItems(items.length + more.length, 0);
  for (const item of [...more]) items.push(item);
}

function splice(items: unknown[], index: number, count: number, ...added: unknown[]): unknown {
  spend((items.length - index) / 64);
  return items.splice(index, count, ...added)[0];
}

function take(map: Fields, key: string): unknown {
  const value = own(map, key);
  delete map[key];
  return value;
}

const TUPLE_METHODS: Builtins = {
  count: list('value', (items, value) => items.filter((item) => equals(item, value)).length),
  index: list('value start? stop?', (items, value, start = 0, stop = null) => {
    return (slice(items, 0, start) as unknown[]).length + indexIn(slice(items, start, stop) as unknown[], value);
  }),
};

const LIST_CHANGES: Builtins = {
  append: list('object', (items, value) => append(items, [value])),
  clear: list('', (items) => void items.splice(0)),
  extend: list('iterable', (items, more) => append(items, iterate(more))),
  insert: list('index object', (items, index, value) =>
    splice(items, Math.max(Math.min(asInteger(index), items.length), -items.length), 0, value),
  ),
  pop: list('index?', (items, index = -1) =>
    items.at(asInteger(index)) === undefined ? fail('the list has no such item.') : splice(items, asInteger(index), 1),
  ),
  remove: list('value', (items, value) => void splice(items, indexIn(items, value), 1)),
  reverse: list('', (items) => void (iterate(items) as unknown[]).reverse()),
  sort: list('reverse?', (items, reverse) =>
    append(
      items,
      sortBy(items.splice(0), (item) => item, isTruthy(reverse)),
    ),
  ),
};

const DICT_CHANGES: Builtins = {
  clear: dict('', (map) => {
    for (const key of keysOf(map)) take(map, key);
  }),
  pop: dict('key default?', (map, key, fallback) => {
    if (Object.hasOwn(map, keyOf(key))) return take(map, keyOf(key));
    return fallback === undefined ? fail(`the dict has no key "${keyOf(key)}".`) : fallback;
  }),
  popitem: dict('', (map) => {
    const key = keysOf(map).at(-1) ?? fail('the dict is empty.');
    return tuple([key, take(map, key)]);
  }),
  setdefault: dict('key default?', (map, key, fallback = null) => {
    if (!Object.hasOwn(map, keyOf(key))) put(map, keyOf(key), fallback);
    return map[keyOf(key)];
  }),
  update: dict('other? **', (map, other = {}, named) => {
    for (const [key, value] of Object.entries({ ...dictOf(other), ...(named as Fields) })) put(map, key, value);
  }),
};

const TIMESPECS = { auto: undefined, hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 };

const TIME_METHODS: Builtins = {
  ctime: time('', (self) => strftime('%c', momentOf(self))),
  date: time('', (self) => timestampOf(momentOf(self), true)),
  fromtimestamp: time('timestamp', (_, seconds) =>
    timestampOf({ ...momentSince1970(asFloat(seconds), false), offset: undefined }),
  ),
  isocalendar: time('', (self) =>
    Object.assign(tuple(isoCalendar(momentOf(self))), { fields: ['year', 'week', 'weekday'] }),
  ),
  isoformat: time('sep? timespec?', (self, separator = 'T', timespec = 'auto') => {
    const moment = momentOf(self);
    if (isDateOnly(self)) return dateText(moment);
    const length = own(TIMESPECS, choice(timespec, 'timespec', Object.keys(TIMESPECS)));
    const clock = length ? strftime('%T.%f', moment).slice(0, length) : timeText(moment);
    return dateText(moment) + asText(separator) + clock + offsetText(moment.offset, ':');
  }),
  isoweekday: time('', (self) => isoCalendar(momentOf(self))[2]),
  replace: time(UNITS.map((unit) => `${unit}?`).join(' '), (self, ...values) => {
    const changes = UNITS.flatMap((unit, at) => (values[at] === undefined ? [] : [[unit, asInteger(values[at])]]));
    return timestampOf({ ...momentOf(self), ...Object.fromEntries(changes) }, isDateOnly(self));
  }),
  strftime: time('format', (self, format) => strftime(asText(format), momentOf(self))),
  strptime: time('text format', (_, text, format) => strptime(asText(text), asText(format))),
  time: time('', (self) => timeText(momentOf(self))),
  timestamp: time('', (self) => fromNumeric(unixTime(momentOf(self)) + momentOf(self).microsecond / 1e6)),
  weekday: time('', (self) => isoCalendar(momentOf(self))[2] - 1),
};

const METHODS: Record<string, Builtins> = {
  str: STRING_METHODS,
  tuple: TUPLE_METHODS,
  list: { ...TUPLE_METHODS, ...LIST_CHANGES, copy: list('', (items) => [...iterate(items)]) },
  dict: {
    ...DICT_CHANGES,
    copy: dict('', dictOf),
    fromkeys: dict('iterable value?', (_, keys, value = null) => mapOf(iterate(keys).map((key) => [key, value]))),
    get: dict('key default?', (map, key, fallback) => (Object.hasOwn(map, keyOf(key)) ? map[keyOf(key)] : fallback)),
    items: dict('', pairsOf),
    keys: dict('', keysOf),
    values: dict('', (map) => keysOf(map).map((key) => map[key])),
  },
  float: { is_integer: define('self', (self) => Number.isInteger(Number(self))) },
  date: TIME_METHODS,
  datetime: TIME_METHODS,
  timedelta: { total_seconds: define('self', (self) => fromNumeric(Number((self as Duration).microseconds) / 1e6)) },
};

/** The methods that change their subject. A template that calls one works on copies of its variables. */
export const MUTATORS: readonly string[] = Object.keys({ ...LIST_CHANGES, ...DICT_CHANGES });

export function findMethod(subject: unknown, name: string): Builtin {
  const type = typeName(known(subject));
  const methods = own(METHODS, type) ?? {};
  return own(methods, name) ?? fail(`${type} has no method "${name}".${didYouMean(name, Object.keys(methods))}`);
}

/** A deep copy that a template may change. */
export function copyOf(value: unknown): unknown {
  spend(1);
  if (Array.isArray(value)) return value.map(copyOf);
  return isMap(value) ? mapOf(Object.entries(value).map(([key, member]) => [key, copyOf(member)])) : value;
}
