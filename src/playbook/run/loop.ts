import { InputError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { type Fields, isMap, mapValues, own } from '../../base/values.ts';
import { decodeOptions, toList } from '../../params/index.ts';
import { expand, UndefinedError, type Variables } from '../../template/index.ts';
import { LOOP_CONTROL } from '../load/keywords.ts';
import { listOf, type TaskStep } from '../model.ts';
import { hasNoLog } from './no-log.ts';
import type { Outcome } from './outcome.ts';
import type { Pass } from './pass.ts';
import { orElse } from './settings.ts';

interface Loop {
  /** The variables of each pass. */
  passes: Fields[];
  /** The `break_when` condition, as written. */
  breakWhen: unknown;
  pause: number | undefined;
}

/** `with_first_found` passes over a name that needs an undefined variable. */
async function definedOf(terms: unknown, variables: Variables): Promise<unknown> {
  try {
    return await expand(terms, variables);
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    if (!isMap(terms) && !Array.isArray(terms)) return [];
    const parts = new Map<unknown, unknown>();
    for (const part of Object.values(terms)) parts.set(part, await definedOf(part, variables));
    return isMap(terms) ? mapValues(terms, (part) => parts.get(part)) : terms.flatMap((part) => parts.get(part));
  }
}

async function itemsOf({ lookup, terms }: NonNullable<TaskStep['loop']>, { run, variables }: Pass): Promise<unknown[]> {
  const expanded = await (lookup?.endsWith('first_found') ? definedOf : expand)(terms, variables);
  const given = expanded instanceof Reference ? await run.runner.resolve(expanded) : expanded;
  if (lookup) return listOf(await variables.host.lookup?.(lookup, listOf(given), {}, variables));
  // ansible-core 2.16 takes text that spells a list for that list, and playbooks build theirs so.
  if (Array.isArray(given) || (typeof given === 'string' && /^\s*\[/.test(given))) return toList(given);
  const hint = isMap(given) ? 'For a map, add "| dict2items".' : 'For a lookup, use query().';
  throw new InputError(`loop needs a list. ${hint}`);
}

function extendedOf(items: unknown[], index: number, withAll: boolean): Fields {
  const { length } = items;
  return {
    ...(withAll && { allitems: items }),
    ...{ index: index + 1, index0: index, revindex: length - index, revindex0: length - index - 1, length },
    ...{ first: index === 0, last: index === length - 1 },
    ...(index > 0 && { previtem: items[index - 1] }),
    ...(index < length - 1 && { nextitem: items[index + 1] }),
  };
}

export async function loopOf(loop: NonNullable<TaskStep['loop']>, pass: Pass): Promise<Loop> {
  const items = await itemsOf(loop, pass);
  const { label, break_when, ...written } = (pass.step.entry.loop_control ?? {}) as Fields;
  const control = decodeOptions(LOOP_CONTROL, (await expand(written, pass.variables)) as Fields);
  const { loop_var: variable = 'item', index_var, extended, extended_allitems = true, pause } = control;
  const passes = items.map((item, index) => ({
    [variable]: item,
    ansible_loop_var: variable,
    ...(index_var && { [index_var]: index, ansible_index_var: index_var }),
    ...(extended && { ansible_loop: extendedOf(items, index, extended_allitems) }),
  }));
  return { passes, breakWhen: break_when, pause };
}

/** How a pass of a loop is named in the output. Undefined outside a loop. */
export async function labelOf({ step, loopVars, variables }: Pass): Promise<unknown> {
  const item = own(loopVars, String(loopVars.ansible_loop_var));
  if (item === undefined) return undefined;
  if (await hasNoLog({ step, variables })) return null;
  const label = dig(step.entry, 'loop_control', 'label');
  return label === undefined ? item : orElse(expand(label, variables), label);
}

/** The result of a whole loop. */
export function sumOf(outcomes: readonly Outcome[]): Outcome {
  const results = outcomes.map(({ result }) => result);
  if (!results.length)
    return { result: { changed: false, skipped: true, skipped_reason: 'No items in the list', results } };
  const failed = outcomes.findLast(({ result }) => result.failed);
  const skipped = results.every((result) => result.skipped);
  const msg = failed ? 'One or more items failed' : skipped ? 'All items skipped' : 'All items completed';
  const result = {
    results,
    changed: results.some(({ changed }) => changed),
    skipped,
    ...(failed && { failed: true }),
    msg,
  };
  return { result, error: failed?.error, location: failed?.location };
}
