import type { Location, Problem } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, filterValues, isMap, mapLeaves, own } from '../../base/values.ts';
import { Vaulted } from '../../base/vault.ts';
import { locate, Unsafe } from '../../base/yaml.ts';
import { checkOptions, LATER, type Params } from '../../params/index.ts';
import { checkExpression, checkTemplate, type Findings, isTemplate } from '../../template/index.ts';
import { lookupProblem } from '../lookups/index.ts';
import type { Call } from '../model.ts';
import { CONDITIONS } from './keywords.ts';

/** These hold other entries, or are checked where they are used. */
const NESTED = /^(block|rescue|always|(pre_|post_)?tasks|handlers|roles|name)$/;

/** A value as far as it is known before the run. */
export function knownNow(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    const later = leaf instanceof Unsafe || leaf instanceof Vaulted || (typeof leaf === 'string' && isTemplate(leaf));
    return later ? LATER : leaf;
  });
}

function problemsOf({ problems, lookups }: Findings, location: Location | undefined): Problem[] {
  const unknown = lookups.flatMap(({ name, ...place }) => {
    const message = lookupProblem(name);
    return message ? [{ message, ...place }] : [];
  });
  return [...problems, ...unknown].map((problem) => ({
    message: problem.message,
    location: problem.location ?? location,
  }));
}

export function templateProblems(value: unknown, location?: Location): Problem[] {
  return problemsOf(checkTemplate(value), location);
}

function expressionProblems(holder: unknown, key: string, location: Location): Problem[] {
  const value = isMap(holder) ? own(holder, key) : undefined;
  return value === undefined ? [] : problemsOf(checkExpression(value), locate(holder, key) ?? location);
}

function advice(key: string, keywords: Params): string {
  // Text copied from a web page is often indented with these, which YAML takes for part of the key.
  if (key.includes('\u00a0')) return ' It holds a no-break space; use plain spaces.';
  return didYouMean(key, Object.keys(keywords));
}

/** Mistakes in the keywords of a play, block, role or task. `others` are its keys that are no keywords. */
export function keywordProblems(entry: Fields, keywords: Params, location: Location, others: string[] = []): Problem[] {
  return Object.entries(entry).flatMap(([key, value]): Problem[] => {
    if (others.includes(key) || (NESTED.test(key) && own(keywords, key))) return [];
    const here = locate(entry, key) ?? location;
    const param = own(keywords, key);
    if (!param) return [{ location: here, message: `unknown keyword "${key}".${advice(key, keywords)}` }];
    if (CONDITIONS.includes(key)) return expressionProblems(entry, key, here);
    const wrong = param.kind === 'raw' ? [] : checkOptions({ [key]: param }, { [key]: knownNow(value) }).problems;
    return [
      ...wrong.map((problem) => ({ ...problem, location: locate(entry, ...(problem.path ?? [])) ?? here })),
      ...(key === 'args' || key.endsWith('action') ? [] : templateProblems(value, here)),
    ];
  });
}

/** Lays options over others, so that an option replaces its alias too. */
export function overlay({ action }: Call, below: Fields, above: Fields, keys = Object.keys(above)): Fields {
  const meaning = (key: string): string => action.spellings.get(key) ?? key;
  const replaced = new Set(keys.map(meaning));
  return { ...filterValues(below, (_, key) => !replaced.has(meaning(key))), ...above };
}

/** Where the option that a problem is about was written. */
export function locateOption({ layers }: Call, { path = [] }: Problem): Location | undefined {
  const layer = layers.findLast((candidate) => isMap(candidate) && Object.hasOwn(candidate, path[0] ?? ''));
  return locate(layer, ...path);
}

/** Mistakes in an action's options, and the options as far as they are known. */
export function checkCall(call: Call, location: Location): { problems: Problem[]; args: Fields } {
  const { action, layers } = call;
  const { expressions = [] } = action;
  const given = layers.filter(isMap).reduce((below, layer) => overlay(call, below, knownNow(layer) as Fields), {});
  const { problems, args } = action.check(given);
  // What is missing may yet come from options that are one whole template.
  const complete = layers.every(isMap);
  const certain = problems.filter(({ message }) => complete || !/is required/.test(message));
  const inTemplates = layers.flatMap((layer) => [
    ...expressions.flatMap((key) => expressionProblems(layer, key, location)),
    ...(expressions.length && isMap(layer)
      ? Object.keys(layer).flatMap((key) =>
          expressions.includes(key) ? [] : templateProblems(layer[key], locate(layer, key) ?? location),
        )
      : templateProblems(layer, location)),
  ]);
  const placed = certain.map((problem) => ({ ...problem, location: locateOption(call, problem) ?? location }));
  return { problems: [...placed, ...inTemplates], args };
}
