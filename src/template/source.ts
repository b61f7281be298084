import type { Location } from '../base/errors.ts';
import { Reference } from '../base/references.ts';
import { orUnknown } from '../base/unknown.ts';
import { type Fields, isMap } from '../base/values.ts';
import { Vaulted } from '../base/vault.ts';
import { locate, Unsafe } from '../base/yaml.ts';
import { isUndefined, OMIT, partlyUndefined } from './python/values.ts';
import { isTemplate } from './syntax/parse.ts';
import { Variables } from './variables.ts';

/** What a walk through a value needs of the evaluator. */
export interface Expander {
  template(text: string, location: Location | undefined): Promise<unknown>;
  variables(variables: Variables): Promise<unknown>;
  /** Checks the arguments of a reference, which a template cannot look into later. */
  settle(args: unknown): unknown;
  /** Told of each member that is copied. */
  visit(): void;
}

/** Whether a value can be used as it is. This is all that text without braces costs. */
export function isInert(value: unknown, isSource: boolean): boolean {
  if (typeof value === 'string') return !(isSource && isTemplate(value));
  if (typeof value !== 'object' || value === null) return value !== undefined;
  if (Array.isArray(value)) return value.every((member) => isInert(member, isSource));
  if (isMap(value)) return Object.values(value).every((member) => isInert(member, isSource));
  if (value instanceof Reference) return isInert(value.args, isSource);
  return !(value instanceof Unsafe || value instanceof Vaulted || value instanceof Variables);
}

/** Expands a value at every depth. What a template gives is never walked again, so nothing is expanded twice. */
export async function walk(
  value: unknown,
  isSource: boolean,
  expander: Expander,
  location?: Location,
): Promise<unknown> {
  if (value === undefined || isInert(value, isSource)) return value;
  if (typeof value === 'string') return orUnknown(() => expander.template(value, location));
  if (value instanceof Vaulted) return orUnknown(() => value.reveal());
  if (value instanceof Unsafe) return walk(value.value, false, expander, location);
  if (value instanceof Variables) return expander.variables(value);
  if (value instanceof Reference) {
    return value.withArgs(expander.settle(await walk(value.args, isSource, expander, location)) as unknown[]);
  }
  const isList = Array.isArray(value);
  const entries: [string, unknown][] = [];
  for (const [key, member] of Object.entries(value as Fields)) {
    expander.visit();
    const place = isList ? Number(key) : key;
    const result = isInert(member, isSource)
      ? member
      : await walk(member, isSource, expander, locate(value, place) ?? location);
    if (result !== OMIT && (isList || result !== undefined)) entries.push([key, result ?? null]);
  }
  const result = isList ? entries.map(([, member]) => member) : Object.fromEntries(entries);
  if (entries.some(([, member]) => isUndefined(member))) partlyUndefined.add(result);
  return result;
}
