import { fail } from '../errors.ts';
import { COMPARISONS, compare } from '../python/compare.ts';
import { type Builtin, choice, define } from '../python/signature.ts';
import { pythonText } from '../python/text.ts';
import { isTruthy } from '../python/values.ts';

const MAX_LENGTH = 1000;
const OPERATORS: Record<string, string> = {
  ...{ '==': '==', '=': '==', eq: '==', '!=': '!=', '<>': '!=', ne: '!=' },
  ...{ '<': '<', lt: '<', '<=': '<=', le: '<=', '>': '>', gt: '>', '>=': '>=', ge: '>=' },
};
const PEP440 =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(a|b|c|rc|alpha|beta|pre|preview)[-_.]?(\d*))?(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$/;

const isDigits = (part: string): boolean => /^\d+$/.test(part);

/** Parts that may mix numbers and words. `numberRank` says on which side of the words the numbers sort. */
function ranked(parts: string[], numberRank: number): unknown[] {
  return parts.map((part) => (isDigits(part) ? [numberRank, Number(part)] : [0, part]));
}

/** Each scheme turns a version into a list that sorts as versions do, or into nothing if it is not one. */
const SCHEMES = {
  loose: (text: string): unknown[] =>
    text
      .split(/(\d+|[a-z]+)|\./)
      .filter(Boolean)
      .map((part) => (isDigits(part) ? Number(part) : part)),
  strict(text: string): unknown[] | undefined {
    const [all, major, minor, patch = 0, stage = 'final', serial = 0] =
      /^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(text) ?? [];
    return all ? [Number(major), Number(minor), Number(patch), stage, Number(serial)] : undefined;
  },
  semver(text: string): unknown[] | undefined {
    const [, core, early] =
      /^((?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*))(?:-([-.a-z\d]+))?(?:\+[-.a-z\d]+)?$/i.exec(text) ?? [];
    return core ? [core.split('.').map(Number), !early, ranked(early?.split('.') ?? [], -1)] : undefined;
  },
  pep440(text: string): unknown[] | undefined {
    const [, epoch = 0, release, stage, serial = 0, dashed, post = dashed, dev, local] =
      PEP440.exec(text.trim().toLowerCase()) ?? [];
    if (!release) return undefined;
    const onlyDev = post === undefined && dev !== undefined;
    const phase = stage ? stage.charAt(0).replace(/[pr]/, 'c') : onlyDev ? '' : 'final';
    const numbers = release
      .replace(/(\.0+)+$/, '')
      .split('.')
      .map(Number);
    return [
      Number(epoch),
      numbers,
      phase,
      Number(serial),
      Number(post ?? -1),
      Number(dev ?? Infinity),
      ranked(local?.split(/[-_.]/) ?? [], 1),
    ];
  },
};

export const versionTest: Builtin = define(
  'value version operator? strict? version_type?',
  (a, b, operator = 'eq', strict = null, type = null) => {
    if (strict !== null && type !== null) fail('give strict or version_type, not both.');
    const name = choice(type ?? (isTruthy(strict) ? 'strict' : 'loose'), 'version_type', [
      'loose',
      'strict',
      'semver',
      'semantic',
      'pep440',
    ]);
    const read = (value: unknown): unknown[] => {
      const text = isTruthy(value) ? pythonText(value) : fail('a version is empty.');
      if (text.length > MAX_LENGTH) fail('a version is too long.');
      return SCHEMES[name === 'semantic' ? 'semver' : name](text) ?? fail(`"${text}" is not a ${name} version.`);
    };
    const symbol = OPERATORS[choice(operator, 'the operator', Object.keys(OPERATORS))] ?? '';
    return COMPARISONS[symbol]?.(compare(read(a), read(b)), 0);
  },
);
