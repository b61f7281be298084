import { asMaps, dig, type Fields, type Problem, type Refuses } from '../../src/kit.ts';
import { asSent, fault } from './refusals.ts';

const TYPES = ['text', 'textarea', 'password', 'integer', 'float', 'multiplechoice', 'multiselect'];

export const questionsOf = (survey: unknown): Fields[] => asMaps(asSent(dig(survey, 'spec')));

const linesOf = (value: unknown): unknown[] =>
  typeof value === 'string' ? value.split(/\r\n?|\n/).filter((line) => line.trim()) : [value].flat();

/** What a value of this type of question has to be, if it is not that. */
function unmet(type: unknown, value: unknown): string | false {
  if (type === 'integer') return !Number.isInteger(value) && 'a whole number';
  return type === 'float' ? typeof value !== 'number' && 'a number' : typeof value !== 'string' && 'text';
}

export function questionFaults(question: Fields, repeated: boolean): Problem[] {
  const { type, required, choices, default: given = '' } = question;
  // Python counts true and false as numbers, and the server lets them pass here.
  const wrong = (as: unknown, value: unknown): string | false =>
    !(typeof value === 'boolean' && (as === 'integer' || as === 'float')) && unmet(as, value);
  const choosing = type === 'multiplechoice' || type === 'multiselect';
  const defaults = choosing && typeof given === 'string' ? linesOf(given) : [];
  // Where the choices are one text, the server looks for a default anywhere in it.
  const offered = typeof choices === 'string' ? choices : linesOf(choices);
  const unfit = TYPES.includes(String(type)) && given !== '' && wrong(type, given);
  return [
    ...['variable', 'question_name'].flatMap((key) => fault(unmet('text', question[key]), key, 'must be text.')),
    ...fault(repeated, 'variable', 'is set by an earlier question too.'),
    ...fault(!TYPES.includes(String(type)), 'type', `must be one of ${TYPES.join(', ')}.`),
    ...fault(typeof required !== 'boolean', 'required', 'must be true or false.'),
    ...['min', 'max'].flatMap((key) => fault(wrong('integer', question[key] ?? 0), key, 'must be a whole number.')),
    ...fault(unfit, 'default', `must be ${unfit}${type === 'multiselect' ? ', with one choice on each line' : ''}.`),
    ...fault(choosing && choices === undefined, 'choices', `is needed for a ${type} question.`),
    ...fault(type === 'multiplechoice' && defaults.length > 1, 'default', 'must be a single choice.'),
    ...fault(
      choices && defaults.some((one) => !offered.includes(String(one))),
      'default',
      'must be among the choices.',
    ),
  ];
}

export const refusedSurvey: Refuses = (_, { survey_spec }) => {
  const seen = new Set<unknown>();
  return questionsOf(survey_spec).flatMap((question, index) => {
    const faults = questionFaults(question, seen.has(question.variable));
    seen.add(question.variable);
    return faults.map(({ path = [], message }) => ({ path: ['survey_spec', 'spec', index, ...path], message }));
  });
};

/** What an answer to this question has to be, if it is not that. A stored password cannot be seen, so none is judged. */
export function unmetBy({ type, choices, min, max }: Fields, answer: unknown): string | false {
  if (type === 'password') return false;
  if (type === 'multiplechoice' || type === 'multiselect') {
    const offered = linesOf(choices);
    const many = type === 'multiselect';
    const fits = Array.isArray(answer) === many && [answer].flat().every((one) => offered.includes(one));
    return !fits && `${many ? 'a list of some' : 'one'} of ${offered.join(', ')}`;
  }
  const [size, unit] = typeof answer === 'string' ? [[...answer].length, ' characters long'] : [Number(answer), ''];
  // A negative number may be the id of an object that is yet to be made.
  const short = typeof min === 'number' && size >= 0 && size < min;
  const long = typeof max === 'number' && size > max;
  return unmet(type, answer) || (short && `at least ${min}${unit}`) || (long && `at most ${max}${unit}`);
}
