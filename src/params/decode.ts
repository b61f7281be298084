import { InputError, type Problem } from '../base/errors.ts';
import { perObject } from '../base/memo.ts';
import { Deferred, Reference } from '../base/references.ts';
import { didYouMean } from '../base/suggest.ts';
import { UNKNOWN } from '../base/unknown.ts';
import { type Fields, leavesOf, own, toJson } from '../base/values.ts';
import type { Args, Param, Params, Place, Rules } from './param.ts';

/** Stands for a value that is not known until the task runs, so that the rest can be checked earlier. */
export const LATER: unique symbol = Symbol('known later');

/** False if any part of a value is yet to be fetched, or could not be decoded. */
export function isKnown(value: unknown): boolean {
  return !leavesOf(value).some((leaf) => leaf === LATER || leaf instanceof Reference);
}

export function within(place: Place, key: string | number): Place {
  return { path: [...place.path, key], problems: place.problems, warnings: place.warnings };
}

export function decodeValue(param: Param, value: unknown, place: Place): unknown {
  if (value === UNKNOWN) return LATER;
  if (value === undefined || value === LATER || value instanceof Reference) return value;
  try {
    if (!(value instanceof Deferred)) return param.decode(value, place);
    if (param.secret || param.kind === 'string') return value;
    throw value.error;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    place.problems.push({ path: place.path, message: error.message });
    return LATER;
  }
}

/** Every name and alias, with the option that it means. */
export const spellingsOf = perObject(
  (params: Params): Map<string, string> =>
    new Map(Object.entries(params).flatMap(([name, { aliases = [] }]) => [name, ...aliases].map((key) => [key, name]))),
);

/** The options that matter when they are left out. */
const defaultedOrRequired = perObject((params: Params) =>
  Object.entries(params).filter(([, param]) => param.default !== undefined || param.required),
);

/** Decodes a map of options. Keys that are not options go to `unknown`, which makes them errors or warnings. */
export function decodeMembers(params: Params, given: Fields, place: Place, unknown: Problem[]): Fields {
  const names = spellingsOf(params);
  const args: Fields = {};
  for (const key of Object.keys(given)) {
    const name = names.get(key);
    const here = within(place, key);
    if (name === undefined) {
      unknown.push({ path: here.path, message: `unknown option.${didYouMean(key, names.keys())}` });
      continue;
    }
    const decoded = decodeValue(params[name] as Param, given[key], here);
    if (decoded === undefined) continue;
    const { obsolete } = params[name] as Param;
    if (obsolete && decoded !== '') place.warnings.push({ path: here.path, message: obsolete });
    const earlier = args[name];
    if (earlier !== undefined && ![earlier, decoded].includes(LATER) && toJson(earlier) !== toJson(decoded)) {
      const first = Object.keys(given).find((other) => names.get(other) === name && given[other] !== undefined);
      place.problems.push({ path: here.path, message: `is the same option as ${first}; give only one.` });
    }
    args[name] = decoded;
  }
  for (const [name, param] of defaultedOrRequired(params)) {
    if (param.default !== undefined) args[name] ??= param.default;
    if (param.required && !isGiven(args[name])) {
      place.problems.push({ path: within(place, name).path, message: 'is required.' });
    }
  }
  return args;
}

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null && value !== '';
}

function brokenRules(args: Fields, { exclusive = [], needs = [] }: Rules): Problem[] {
  const given = (name: string): boolean => isGiven(own(args, name));
  const clashes = exclusive
    .map((group) => group.filter((name) => given(name) && args[name] !== LATER && args[name] !== false))
    .filter((group) => group.length > 1)
    .map(([first, ...rest]) => ({ path: [first ?? ''], message: `cannot be combined with ${rest.join(' or ')}.` }));
  const gaps = needs
    .filter(
      ({ oneOf, state }) =>
        (state === undefined || state === String(args.state).replace('enforced', 'present')) && !oneOf.some(given),
    )
    .map(({ oneOf, state }) => ({
      message: `one of ${oneOf.join(', ')} is required${state ? ` with state ${state}` : ''}.`,
    }));
  return [...clashes, ...gaps];
}

export interface Checked {
  args: Fields;
  problems: Problem[];
  warnings: Problem[];
}

/** Finds every mistake that can be seen now. References and `LATER` values pass, and stay in `args`. */
export function checkOptions(params: Params, given: Fields, rules: Rules = {}): Checked {
  const place: Place = { path: [], problems: [], warnings: [] };
  const args = decodeMembers(params, given, place, place.problems);
  return { args, problems: [...place.problems, ...brokenRules(args, rules)], warnings: place.warnings };
}

export function decodeOptions<P extends Params>(params: P, given: Fields, rules?: Rules): Args<P> {
  const { args, problems } = checkOptions(params, given, rules);
  if (problems.length) throw new InputError(problems);
  return args as Args<P>;
}
