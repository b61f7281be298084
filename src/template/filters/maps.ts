import { type Fields, isMap, own } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { attributeOf, memberOf } from '../python/access.ts';
import { contains, sortBy } from '../python/compare.ts';
import { operate } from '../python/operators.ts';
import { type Builtins, choice, define, lenient } from '../python/signature.ts';
import {
  asList,
  asMap,
  asText,
  dictOf,
  isTruthy,
  iterate,
  keyOf,
  mapOf,
  pairsOf,
  put,
  tuple,
  Undefined,
} from '../python/values.ts';
import { comparisonKey, follow } from './attributes.ts';
import { flatten } from './lists.ts';

type ListMerge = (low: unknown[], high: unknown[]) => unknown;

const without = (items: unknown[], others: unknown[]): unknown[] => items.filter((item) => !contains(others, item));

const LIST_MERGES: Record<string, ListMerge> = {
  replace: (_, high) => high,
  keep: (low) => low,
  append: (low, high) => operate('+', low, high),
  prepend: (low, high) => operate('+', high, low),
  append_rp: (low, high) => operate('+', without(low, high), high),
  prepend_rp: (low, high) => operate('+', high, without(low, high)),
};

function merge(low: Fields, high: Fields, recursive: boolean, mergeLists: ListMerge): Fields {
  const result = dictOf(low);
  for (const [key, value] of Object.entries(high)) {
    const old = own(low, key);
    if (recursive && isMap(old) && isMap(value)) put(result, key, merge(old, value, recursive, mergeLists));
    else put(result, key, Array.isArray(old) && Array.isArray(value) ? mergeLists(old, value) : value);
  }
  return result;
}

function required(item: unknown, key: unknown): unknown {
  const value = memberOf(item, key);
  return value === undefined ? fail(`an item has no "${keyOf(key)}".`) : value;
}

function membersOf(value: unknown): readonly unknown[] {
  return iterate(isMap(value) ? Object.values(value) : asList(value));
}

export const MAP_FILTERS: Builtins = {
  attr: define('value name', (value, name) => {
    const found = attributeOf(value, asText(name));
    return found === undefined ? new Undefined(() => `there is no attribute "${name}".`) : found;
  }),
  combine: define('* recursive? list_merge?', (terms, recursive, listMerge = 'replace') => {
    const mergeLists = LIST_MERGES[choice(listMerge, 'list_merge', Object.keys(LIST_MERGES))] as ListMerge;
    const maps = flatten(asList(terms), 1, true).map(asMap);
    return maps.length ? maps.reduceRight((high, low) => merge(low, high, isTruthy(recursive), mergeLists)) : {};
  }),
  dict2items: define('value key_name? value_name?', (map, keyName = 'key', valueName = 'value') =>
    Object.entries(asMap(map)).map(([key, value]) =>
      mapOf([
        [keyName, key],
        [valueName, value],
      ]),
    ),
  ),
  dictsort: define('value case_sensitive? by? reverse?', (map, caseSensitive, by = 'key', reverse) =>
    sortBy(
      pairsOf(map),
      comparisonKey(caseSensitive, choice(by, 'by', ['key', 'value']) === 'key' ? 0 : 1),
      isTruthy(reverse),
    ),
  ),
  extract: define('item container morekeys?', (key, container, more = null) =>
    follow(container, more === null ? [key] : [key, more].flat()),
  ),
  items: lenient(define('value', (map) => (map instanceof Undefined ? [] : pairsOf(map)))),
  items2dict: define('value key_name? value_name?', (items, keyName = 'key', valueName = 'value') =>
    mapOf(asList(items).map((item) => [required(item, keyName), required(item, valueName)])),
  ),
  rekey_on_member: define('data key duplicates?', (data, member, duplicates = 'error') => {
    const strict = choice(duplicates, 'duplicates', ['error', 'overwrite']) === 'error';
    const result: Fields = {};
    for (const item of membersOf(data)) {
      const key = keyOf(required(asMap(item), member));
      if (strict && Object.hasOwn(result, key)) fail(`several items have the key "${key}".`);
      put(result, key, item);
    }
    return result;
  }),
  subelements: define('obj subelements skip_missing?', (data, path, skipMissing) => {
    const keys = typeof path === 'string' ? path.split('.', 1000) : asList(path);
    return membersOf(data).flatMap((item) => {
      const members = follow(item, keys);
      if (!(members instanceof Undefined)) return asList(members).map((member) => tuple([item, member]));
      return isTruthy(skipMissing) ? [] : fail(members.reason());
    });
  }),
};
