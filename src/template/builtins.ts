import { didYouMean } from '../base/suggest.ts';
import { type Fields, own } from '../base/values.ts';
import { fail, TemplateError } from './errors.ts';
import { getter } from './filters/attributes.ts';
import { CHOICE_FILTERS } from './filters/choices.ts';
import { CRYPTO_FILTERS } from './filters/crypto.ts';
import { FORMAT_FILTERS } from './filters/formats.ts';
import { LIST_FILTERS } from './filters/lists.ts';
import { MAP_FILTERS } from './filters/maps.ts';
import { NUMBER_FILTERS } from './filters/numbers.ts';
import { PATH_FILTERS } from './filters/paths.ts';
import { TEXT_FILTERS } from './filters/text.ts';
import { URL_FILTERS } from './filters/urls.ts';
import { spend } from './limits.ts';
import { type Builtin, type Builtins, define } from './python/signature.ts';
import { asList, asText, type Call, isTruthy, iterate, known, NOTHING, Undefined } from './python/values.ts';
import { CORE_TESTS } from './tests/core.ts';

export type Kind = 'filter' | 'test';

/** Jinja lets `map` and `select` take any false value as an empty list. */
function itemsOf(value: unknown): readonly unknown[] {
  return isTruthy(value) ? iterate(value) : [];
}

function selector(keep: boolean, byAttribute: boolean): Builtin {
  return define(`value ${byAttribute ? 'attribute' : ''} * **`, (value, ...rest) => {
    const get = getter(byAttribute ? rest.shift() : null);
    const [[name = 'truthy', ...args], named] = rest as [unknown[], Fields];
    const test = builtin('test', asText(name));
    return itemsOf(value).filter((item) => test([get(item), ...args], named) === keep);
  });
}

const mapAttribute = define('value attribute default?', (value, attribute, fallback) =>
  itemsOf(value).map(getter(attribute, fallback)),
);

const mapFilter = define('value filter * **', (value, name, args, named) => {
  const filter = builtin('filter', asText(name));
  return itemsOf(value).map((item) => filter([item, ...asList(args)], named as Fields));
});

const BUILTINS: Record<Kind, Builtins> = {
  filter: {
    ...{ ...CHOICE_FILTERS, ...TEXT_FILTERS, ...NUMBER_FILTERS, ...LIST_FILTERS, ...MAP_FILTERS },
    ...{ ...FORMAT_FILTERS, ...CRYPTO_FILTERS, ...PATH_FILTERS, ...URL_FILTERS },
    map: (args, named) => (args.length > 1 ? mapFilter : mapAttribute)(args, named),
    select: selector(true, false),
    reject: selector(false, false),
    selectattr: selector(true, true),
    rejectattr: selector(false, true),
  },
  test: {
    ...CORE_TESTS,
    filter: define('value', (name) => typeof name === 'string' && !problemWith('filter', name)),
    test: define('value', (name) => typeof name === 'string' && !problemWith('test', name)),
  },
};

const REFUSED: Record<Kind, Record<string, string[]>> = {
  filter: {
    HTML: ['e', 'escape', 'forceescape', 'safe', 'striptags', 'urlize', 'xmlattr'],
    'Windows paths': ['win_basename', 'win_dirname', 'win_splitdrive'],
  },
  test: { HTML: ['escaped'], 'remote hosts': ['reachable', 'unreachable'] },
};

export function shortName(name: string): string {
  return name.includes('.')
    ? name.replace(/^ansible\.(builtin|legacy)\.|^community\.general\.(?=json_query$)/, '')
    : name;
}

export function namesOf(kind: Kind): string[] {
  return Object.keys(BUILTINS[kind]);
}

/** Why a filter or test of this name cannot be used, if it cannot. */
export function problemWith(kind: Kind, name: string): string | undefined {
  const short = shortName(name);
  if (own(BUILTINS[kind], short)) return undefined;
  const [purpose] = Object.entries(REFUSED[kind]).find(([, names]) => names.includes(short)) ?? [];
  if (purpose) return `the ${kind} "${name}" is for ${purpose}, and is not supported.`;
  if (short.includes('.')) return `the ${kind} "${name}" is from a collection, and is not supported.`;
  const [other, mark] = kind === 'filter' ? (['test', 'is'] as const) : (['filter', '|'] as const);
  const hint = own(BUILTINS[other], short)
    ? ` It is a ${other}: write "${mark} ${name}".`
    : didYouMean(short, namesOf(kind));
  return `unknown ${kind} "${name}".${hint}`;
}

/** Calls a filter, test, method or function, and says which one failed. */
export function callNamed(what: string, call: Call, args: unknown[], named: Fields): unknown {
  spend(1);
  try {
    return call(args, named);
  } catch (error) {
    const isPlain = error instanceof TemplateError && error.constructor === TemplateError;
    throw isPlain ? error.retold(`${what}: ${error.reason}`) : error;
  }
}

/** A filter hands an undefined subject on, so that a later `default` can replace it. A test fails on one. */
export function builtin(kind: Kind, name: string): Call {
  const call = own(BUILTINS[kind], shortName(name)) ?? fail(problemWith(kind, name) ?? '');
  return (args, named) => {
    const [subject] = args;
    if (!call.lenient && subject !== NOTHING) {
      if (kind === 'filter' && subject instanceof Undefined) return subject;
      known(subject);
    }
    return callNamed(`${kind} "${name}"`, call, args, named);
  };
}
