import { fail } from '../errors.ts';
import { join, spend, spendItems } from '../limits.ts';
import { compare, equals, fingerprint, sortBy } from '../python/compare.ts';
import { asNumeric, divide, fromNumeric, truncate } from '../python/numbers.ts';
import { operate } from '../python/operators.ts';
import { picker } from '../python/random.ts';
import { aliased, type Builtin, type Builtins, define } from '../python/signature.ts';
import { reverseText } from '../python/string-methods.ts';
import { pythonText } from '../python/text.ts';
import { asInteger, isTruthy, iterate, lengthOf, type Tuple, tuple, typeName, Undefined } from '../python/values.ts';
import { comparisonKey, type Getter, getter } from './attributes.ts';

type Items = readonly unknown[];

const EMPTY = new Undefined(() => 'an empty list has no first, last, least, greatest or random item.');

export function onItems(signature: string, body: (items: Items, ...args: unknown[]) => unknown): Builtin {
  return define(`value ${signature}`, (value, ...args) => body(iterate(value), ...args));
}

function itemAt(index: number): Builtin {
  return define('seq', (value) => {
    const items = Array.isArray(value) ? value : iterate(value);
    return items.length ? items.at(index) : EMPTY;
  });
}

function extreme(direction: number): Builtin {
  return onItems('case_sensitive? attribute?', (items, caseSensitive, attribute) => {
    const key = comparisonKey(caseSensitive, attribute);
    return items.length
      ? items.reduce((best, item) => (compare(key(item), key(best)) * direction > 0 ? item : best))
      : EMPTY;
  });
}

function unique(items: Items, key: Getter = getter()): unknown[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(fingerprint(key(item))).size);
}

/** The distinct items of `a` that are, or are not, in `b`. */
export function sift(a: Items, b: unknown, inBoth: boolean): unknown[] {
  const others = new Set(iterate(b).map(fingerprint));
  return unique(a).filter((item) => others.has(fingerprint(item)) === inBoth);
}

export function flatten(items: Items, levels: number, skipNulls: boolean): unknown[] {
  const flat: unknown[] = [];
  const add = (members: Items, depth: number): void => {
    for (const member of iterate(members)) {
      if (Array.isArray(member) && depth >= 1) add(member, depth - 1);
      else if (!skipNulls || !(member === null || member === 'None' || member === 'null')) flat.push(member);
    }
  };
  add(items, levels);
  return flat;
}

function positive(value: unknown): number {
  return asInteger(value) > 0 ? asInteger(value) : fail('the count must be at least 1.');
}

function filled(items: unknown[], length: number, fill: unknown): unknown[] {
  spendItems(fill === null ? 0 : length);
  spend(8);
  return fill === null ? items : items.concat(Array(length - items.length).fill(fill));
}

function build<T>(length: number, item: (index: number) => T): T[] {
  spendItems(length);
  return Array.from({ length }, (_, index) => item(index));
}

function zip(lists: Items, longest: boolean, fill: unknown = null): Tuple[] {
  const columns = lists.map(iterate);
  const length = columns.map((column) => column.length).reduce((a, b) => (longest ? Math.max(a, b) : Math.min(a, b)));
  return build(length, (row) => tuple(columns.map((column) => (row < column.length ? column[row] : fill))));
}

/** Every way to pick an index from each pool, among those that `allows` lets follow the ones picked so far. */
function picks(pools: readonly Items[], allows: (picked: number[], index: number) => boolean): Tuple[] {
  let rows: number[][] = [[]];
  for (const pool of pools) {
    rows = rows.flatMap((picked) => {
      spend(pool.length * (picked.length + 4));
      return [...pool.keys()].filter((index) => allows(picked, index)).map((index) => picked.concat(index));
    });
  }
  return rows.map((picked) => tuple(picked.map((index, place) => pools[place]?.[index])));
}

function groupBy(items: Items, attribute: unknown, fallback: unknown, caseSensitive: unknown): Tuple[] {
  const key = comparisonKey(caseSensitive, attribute, fallback);
  const groups: unknown[][] = [];
  for (const item of sortBy(items, key)) {
    const last = groups.at(-1);
    if (last && equals(key(last[0]), key(item))) last.push(item);
    else groups.push([item]);
  }
  const grouper = getter(attribute, fallback);
  return groups.map((group) => Object.assign(tuple([grouper(group[0]), group]), { fields: ['grouper', 'list'] }));
}

function random(end: unknown, start: unknown = null, step: unknown = null, seed: unknown = null): unknown {
  if (typeName(end) !== 'int') {
    if (isTruthy(start) || isTruthy(step)) fail('start and step go only with an integer.');
    const items = iterate(end);
    return items.length ? items[Number(picker(seed)(BigInt(items.length)))] : EMPTY;
  }
  const [from, stride] = [truncate(asNumeric(start ?? 0)), truncate(asNumeric(step || 1))];
  const count = -divide(from - truncate(asNumeric(end)), stride)[0];
  return count > 0n ? fromNumeric(from + stride * picker(seed)(count)) : fail('there is no number in that range.');
}

function shuffle(items: Items, seed: unknown): unknown[] {
  const [pick, result] = [picker(isTruthy(seed) ? seed : null), [...items]];
  for (let index = result.length - 1; index > 0; index--) {
    const other = Number(pick(BigInt(index + 1)));
    [result[index], result[other]] = [result[other], result[index]];
  }
  return result;
}

export const LIST_FILTERS: Builtins = {
  ...aliased('length count', define('value', lengthOf)),
  batch: onItems('linecount fill_with?', (items, count, fill = null) => {
    const size = positive(count);
    return build(Math.ceil(items.length / size), (row) =>
      filled(items.slice(row * size, (row + 1) * size), size, fill),
    );
  }),
  combinations: onItems('r', (items, size) =>
    picks(
      build(asInteger(size), () => items),
      (picked, index) => index > (picked.at(-1) ?? -1),
    ),
  ),
  difference: onItems('b', (a, b) => sift(a, b, false)),
  first: itemAt(0),
  flatten: onItems('levels? skip_nulls?', (items, levels = null, skipNulls = true) =>
    flatten(items, levels === null ? Infinity : asInteger(levels), isTruthy(skipNulls)),
  ),
  groupby: onItems('attribute default? case_sensitive?', groupBy),
  intersect: onItems('b', (a, b) => sift(a, b, true)),
  join: onItems('d? attribute?', (items, separator = '', attribute) =>
    join(items.map(getter(attribute)).map(pythonText), pythonText(separator)),
  ),
  last: itemAt(-1),
  list: onItems('', (items) => [...items]),
  max: extreme(1),
  min: extreme(-1),
  permutations: onItems('r?', (items, size) =>
    picks(
      build(asInteger(size ?? items.length), () => items),
      (picked, index) => !picked.includes(index),
    ),
  ),
  product: define('* repeat?', (lists, repeat = 1) => {
    const pools = iterate(lists).map(iterate);
    return picks(
      build(pools.length * asInteger(repeat), (index) => pools[index % pools.length] ?? []),
      () => true,
    );
  }),
  random: define('end start? step? seed?', random),
  reverse: define('value', (value) => (typeof value === 'string' ? reverseText(value) : iterate(value).toReversed())),
  shuffle: onItems('seed?', shuffle),
  slice: onItems('slices fill_with?', (items, count, fill = null) => {
    const [size, longer] = [Math.floor(items.length / positive(count)), items.length % positive(count)];
    const start = (column: number): number => column * size + Math.min(column, longer);
    return build(positive(count), (column) => filled(items.slice(start(column), start(column + 1)), size + 1, fill));
  }),
  sort: onItems('reverse? case_sensitive? attribute?', (items, reverse, caseSensitive, attribute) => {
    const names = typeof attribute === 'string' ? attribute.split(',', 1000) : [attribute];
    const keys = names.map((name) => comparisonKey(caseSensitive, name));
    // As lists, so that equal items need no order of their own.
    return sortBy(items, (item) => keys.map((key) => key(item)), isTruthy(reverse));
  }),
  sum: onItems('attribute? start?', (items, attribute, start = 0) => {
    const terms = [start, ...items.map(getter(attribute))];
    return terms.every(Array.isArray) ? flatten(terms, 1, false) : terms.reduce((sum, term) => operate('+', sum, term));
  }),
  symmetric_difference: onItems('b', (a, b) => [...sift(a, b, false), ...sift(iterate(b), a, false)]),
  union: onItems('b', (a, b) => unique([...a, ...iterate(b)])),
  unique: onItems('case_sensitive? attribute?', (items, caseSensitive, attribute) =>
    unique(items, comparisonKey(caseSensitive, attribute)),
  ),
  zip: define('value * strict?', (first, rest, strict) => {
    if (isTruthy(strict) && iterate(rest).some((list) => lengthOf(list) !== lengthOf(first)))
      fail('the lists differ in length.');
    return zip([first, ...iterate(rest)], false);
  }),
  zip_longest: define('value * fillvalue?', (first, rest, fill) => zip([first, ...iterate(rest)], true, fill)),
};
