import {
  append,
  dig,
  type Fields,
  filterValues,
  type Item,
  isEmpty,
  isKnown,
  isMap,
  type Place,
  QUESTION_KEYS,
  type Refuses,
  type Rows,
} from '../../src/kit.ts';
import { asSent } from './refusals.ts';
import { questionFaults } from './survey-faults.ts';

const NO_ROWS: Rows = { find: async () => [], members: async () => [], survey: async () => ({}) };

/**
 * Asks what a kind refuses, with no server to look at. The answer depends on the option `decisive`, so there is none
 * unless that is given. `stored` has the fields that an existing object may have although the options leave them out.
 */
export function verifyWith(
  refuses: Refuses,
  decisive: string,
  stored: Fields = {},
): (args: Fields, place: Place) => Promise<void> {
  return async (args, { problems }) => {
    const sent = filterValues(args, isKnown);
    if (sent[decisive] !== undefined) append(problems, await refuses({ ...stored, ...sent } as Item, sent, NO_ROWS));
  };
}

export function verifySurvey({ survey_spec }: Fields, { problems }: Place): void {
  const path = ['survey_spec', 'spec'];
  const spec = dig(survey_spec, 'spec');
  if (isEmpty(spec) || !(Array.isArray(spec) || isKnown(spec))) return;
  if (!Array.isArray(spec) || spec.some((one) => !isMap(one) && isKnown(one))) {
    problems.push({ path, message: 'must be a list of questions, each a map.' });
    return;
  }
  const seen = new Set<unknown>();
  for (const [index, question] of spec.entries()) {
    if (!isMap(question)) continue;
    const missing = QUESTION_KEYS.filter((key) => (question[key] ?? null) === null);
    if (missing.length) problems.push({ path: [...path, index], message: `needs ${missing.join(', ')}.` });
    const unknown = Object.keys(filterValues(question, (value) => !isKnown(value)));
    // Whether a default is right depends on the choices.
    const unjudged = [...missing, ...unknown, ...(unknown.includes('choices') ? ['default'] : [])];
    const known = asSent(filterValues(question, (value) => value !== null && isKnown(value))) as Fields;
    for (const { path: [key] = [], message } of questionFaults(known, seen.has(known.variable)))
      if (!unjudged.includes(String(key))) problems.push({ path: [...path, index, String(key)], message });
    seen.add(known.variable);
  }
}
