import { lstatSync, type Stats } from 'node:fs';
import { readBytes } from '../../base/files.ts';
import { type Fields, isMap, mapValues, own } from '../../base/values.ts';
import { isVaultText } from '../../base/vault.ts';
import { fail } from '../errors.ts';
import { onItems, sift } from '../filters/lists.ts';
import { onPath, probe, statusOf } from '../filters/paths.ts';
import { onText } from '../filters/text.ts';
import { splitUrl } from '../filters/urls.ts';
import { COMPARISONS, contains, equals } from '../python/compare.ts';
import { asNumeric } from '../python/numbers.ts';
import { operate } from '../python/operators.ts';
import { Pattern } from '../python/pattern.ts';
import { aliased, type Builtin, type Builtins, choice, define, lenient } from '../python/signature.ts';
import { isOfClass } from '../python/string-methods.ts';
import {
  asText,
  Helper,
  isTruthy,
  isUndefined,
  iterate,
  known,
  typeName,
  Undefined,
  wrongType,
} from '../python/values.ts';
import { versionTest } from './versions.ts';

/** An undefined value is simply of no type. What a reference will be is not known yet. */
function typeTest(holds: (value: unknown) => boolean): Builtin {
  return lenient(define('value', (value) => !(value instanceof Undefined) && holds(known(value))));
}

function isOneOf(types: string): Builtin {
  return typeTest((value) => types.split(' ').includes(typeName(value)));
}

function onResult(holds: (result: Fields) => unknown): Builtin {
  return define('result', (result) =>
    isTruthy(holds(isMap(result) ? result : wrongType(result, 'the result of a task'))),
  );
}

function hasChanged(result: Fields): unknown {
  if (Object.hasOwn(result, 'changed') || !Array.isArray(result.results)) return result.changed;
  return iterate(result.results).some((one) => isMap(one) && isTruthy(one.changed));
}

function leaves(value: unknown, divisor: unknown, remainder: number): boolean {
  asNumeric(value);
  return equals(operate('%', value, divisor), remainder);
}

function matches(
  text: string,
  pattern: unknown = '',
  ignoreCase?: unknown,
  multiline?: unknown,
  type: unknown = 'search',
): boolean {
  const anchoring = choice(type, 'match_type', ['search', 'match', 'fullmatch']);
  return Pattern.of(pattern, ignoreCase, multiline, anchoring).matches(text, 1).length > 0;
}

function isTrue(value: unknown, convert: unknown): boolean {
  const saysNo = isTruthy(convert) && typeof value === 'string' && /^(n|no|off|0|false|f)$/i.test(value.trim());
  return !saysNo && isTruthy(value);
}

function isUri(value: unknown, schemes: unknown = null): boolean {
  return typeof value === 'string' && (!isTruthy(schemes) || contains(schemes, splitUrl(asText(value)).scheme));
}

function isUrl(value: unknown, schemes: unknown): boolean {
  if (!isUri(value, schemes)) return false;
  const { netloc, scheme } = splitUrl(asText(value));
  return Boolean(netloc) || scheme === 'file';
}

function linkStatus(path: string): Stats | undefined {
  return probe((file) => lstatSync(file), path);
}

function isSameFile(a: unknown, b: unknown): boolean {
  const [first, second] = [a, b].map((path) => statusOf(asText(path)) ?? fail(`there is no file "${path}".`));
  return first?.ino === second?.ino && first?.dev === second?.dev;
}

function isMount(path: string): boolean {
  const [self, parent] = [linkStatus(path), statusOf(`${path}/..`)];
  return Boolean(self?.isDirectory() && parent && (self.dev !== parent.dev || self.ino === parent.ino));
}

const COMPARISON_NAMES = {
  '==': 'eq equalto',
  '!=': 'ne',
  '<': 'lt lessthan',
  '<=': 'le',
  '>': 'gt greaterthan',
  '>=': 'ge',
  in: 'in',
};

const comparisons = mapValues(COMPARISON_NAMES, (names, symbol) =>
  aliased(
    `${symbol} ${names}`,
    define('value other', (a, b) => own(COMPARISONS, symbol)?.(a, b)),
  ),
);

export const CORE_TESTS: Builtins = {
  defined: lenient(define('value', (value) => !isUndefined(value))),
  undefined: lenient(define('value', isUndefined)),
  none: lenient(define('value', (value) => value === null)),
  boolean: isOneOf('bool'),
  integer: isOneOf('int'),
  float: isOneOf('float'),
  number: isOneOf('int float bool'),
  string: isOneOf('str'),
  mapping: isOneOf('dict'),
  ...aliased('sequence iterable', isOneOf('str list tuple dict')),
  callable: typeTest((value) => value instanceof Helper && Boolean(value.call)),
  true: typeTest((value) => value === true),
  false: typeTest((value) => value === false),
  ...aliased('nan isnan', typeTest(Number.isNaN)),
  sameas: lenient(define('value other', (a, b) => !(a instanceof Undefined) && known(a) === b)),

  ...Object.assign({}, ...Object.values(comparisons)),
  ...aliased('version version_compare', versionTest),
  odd: define('value', (value) => leaves(value, 2, 1)),
  even: define('value', (value) => leaves(value, 2, 0)),
  divisibleby: define('value num', (value, divisor) => leaves(value, divisor, 0)),
  truthy: define('value convert_bool?', isTrue),
  falsy: define('value convert_bool?', (value, convert) => !isTrue(value, convert)),

  all: onItems('', (items) => items.every(isTruthy)),
  any: onItems('', (items) => items.some(isTruthy)),
  contains: define('seq value', contains),
  ...aliased(
    'subset issubset',
    onItems('b', (a, b) => !sift(a, b, false).length),
  ),
  ...aliased(
    'superset issuperset',
    onItems('b', (a, b) => !sift(iterate(b), a, false).length),
  ),

  lower: onText('', (text) => isOfClass('islower', text)),
  upper: onText('', (text) => isOfClass('isupper', text)),
  match: onText('pattern? ignorecase? multiline?', (text, pattern, ignoreCase, multiline) =>
    matches(text, pattern, ignoreCase, multiline, 'match'),
  ),
  search: onText('pattern? ignorecase? multiline?', matches),
  regex: onText('pattern? ignorecase? multiline? match_type?', matches),
  uri: define('value schemes?', isUri),
  url: define('value schemes?', isUrl),
  urn: define('value', (value) => isUri(value, ['urn'])),

  ...aliased(
    'failed failure',
    onResult((result) => result.failed),
  ),
  ...aliased(
    'succeeded success successful',
    onResult((result) => !isTruthy(result.failed)),
  ),
  ...aliased('changed change', onResult(hasChanged)),
  ...aliased(
    'skipped skip',
    onResult((result) => result.skipped),
  ),
  started: onResult((result) => result.started ?? true),
  finished: onResult((result) => result.finished ?? true),
  timedout: onResult((result) => isMap(result.timedout) && result.timedout.period),

  ...aliased(
    'abs is_abs',
    onPath((path) => path.startsWith('/')),
  ),
  ...aliased(
    'directory is_dir',
    onPath((path) => statusOf(path)?.isDirectory() ?? false),
  ),
  ...aliased(
    'file is_file',
    onPath((path) => statusOf(path)?.isFile() ?? false),
  ),
  ...aliased(
    'link is_link',
    onPath((path) => linkStatus(path)?.isSymbolicLink() ?? false),
  ),
  ...aliased('mount is_mount', onPath(isMount)),
  ...aliased('same_file is_same_file', define('a b', isSameFile)),
  exists: onPath((path) => Boolean(statusOf(path))),
  link_exists: onPath((path) => Boolean(linkStatus(path))),
  vaulted_file: onPath((path) => isVaultText(readBytes(path).toString('latin1', 0, 100))),
  // A `!vault` variable is recognised before it is opened, so what gets here is not one.
  vault_encrypted: define('value', () => false),
};
