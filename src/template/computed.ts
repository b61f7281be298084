import { type Fields, own } from '../base/values.ts';
import { numericOf } from './python/numbers.ts';
import { pythonText } from './python/text.ts';
import { isTemplate } from './syntax/parse.ts';
import type { Variables } from './variables.ts';

// Before 2.19, ansible-core turned the number that a template computed into text. So a playbook may set
// `count: "{{ hosts | length }}"` and then test `count == "3"`. Here such a number stays a number, but is compared
// as text when the other side is text, so that playbooks for old and new versions take the same branch as they do there.

/** A template that only names a variable kept that variable's type in every version. */
const BARE_NAME = /^\{\{\s*\w+\s*\}\}$/;

/** For each map of facts, the values that templates computed. Facts are stored expanded, and so do not show that. */
const computedFacts = new WeakMap<Fields, Map<string, unknown>>();

function computes(written: unknown): boolean {
  return typeof written === 'string' && isTemplate(written) && !BARE_NAME.test(written);
}

/** Notes how a fact that was just stored in `facts` had been written. */
export function noteFact(facts: Fields, name: string, written: unknown): void {
  const values = computedFacts.get(facts) ?? new Map<string, unknown>();
  computedFacts.set(facts, values);
  if (computes(written)) values.set(name, facts[name]);
  else values.delete(name);
}

/** The value of a variable, as it is to be compared with `other`: one value, or the list that it is sought in. */
export function forComparison(name: string, value: unknown, other: unknown, variables: Variables): unknown {
  if (typeof value === 'boolean' || numericOf(value) === undefined) return value;
  const isText = (one: unknown): boolean => typeof one === 'string';
  if (!(Array.isArray(other) ? other.every(isText) : isText(other))) return value;
  const layer = variables.layerOf(name);
  if (!layer) return value;
  const { values, isSource } = layer;
  const computed = isSource ? computes(own(values, name)) : computedFacts.get(values)?.get(name) === value;
  return computed ? pythonText(value) : value;
}
