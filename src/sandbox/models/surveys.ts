import { type Fields, filledLines, isMap, mapValues, Numeral, own } from '../../base/values.ts';
import { ok, refuse } from '../engine/replies.ts';
import { type Action, MASK, type Row } from '../engine/schema.ts';

const isText = (value: unknown): value is string => typeof value === 'string';
const isInteger = (value: unknown): boolean => (value instanceof Numeral ? !value.isFloat : Number.isInteger(value));

const ANSWERS: Record<string, (value: unknown) => boolean> = {
  text: isText,
  textarea: isText,
  password: isText,
  multiplechoice: isText,
  multiselect: Array.isArray,
  integer: isInteger,
  float: (value) => typeof value === 'number' || value instanceof Numeral,
};

const linesOf = (value: unknown): unknown[] => (isText(value) ? filledLines(value) : [value].flat());

const storedQuestions = (template: Fields): Fields[] =>
  ((template.survey_spec as Fields | undefined)?.spec ?? []) as Fields[];

/** The questions that a launch must answer. */
export function questionsOf(template: Fields | undefined): Fields[] {
  return template?.survey_enabled ? storedQuestions(template) : [];
}

function readQuestion(sent: unknown, index: number, template: Row): Fields {
  function wrong(problem: string): never {
    refuse({ error: `Survey question ${index} ${problem}.` });
  }
  if (!isMap(sent)) wrong('must be an object');
  const question = { ...sent };
  const { type, variable } = question;
  for (const name of ['type', 'question_name', 'variable'])
    if (!isText(question[name])) wrong(`needs ${name}, as text`);
  if (typeof question.required !== 'boolean') wrong('needs required, as true or false');
  const fits = own(ANSWERS, String(type)) ?? wrong(`must have one of the types ${Object.keys(ANSWERS).join(', ')}`);
  // Several defaults are the lines of one text, and Python counts true and false as numbers.
  const given = typeof question.default === 'boolean' ? Number(question.default) : question.default;
  if ('default' in question && given !== '' && !(type === 'multiselect' ? isText : fits)(given))
    wrong(`has a default unfit for ${type}`);
  for (const name of ['min', 'max']) if (!isInteger(question[name] ?? 0)) wrong(`needs a whole number as ${name}`);
  if (String(type).startsWith('multi')) {
    if (!('choices' in question)) wrong('needs choices');
    for (const name of ['choices', 'default'])
      if (isText(question[name])) question[name] = linesOf(question[name]).join('\n');
    const defaults = linesOf(question.default ?? []);
    if (type === 'multiplechoice' && defaults.length > 1) wrong('can have only one default');
    // AWX looks for the default anywhere in the text of the choices.
    const choices = isText(question.choices) ? question.choices : linesOf(question.choices);
    if (!defaults.every((value) => choices.includes(String(value))))
      wrong('has a default that is not one of its choices');
  }
  if (question.default !== MASK) return question;
  const stored = storedQuestions(template).find((old) => old.variable === variable && old.type === 'password');
  if (type !== 'password' || stored?.default === undefined) wrong(`has no stored password for ${MASK} to stand for`);
  return { ...question, default: stored.default };
}

export const SURVEY_SPEC: Action = {
  GET(_, template) {
    const spec = storedQuestions(template).map((question) =>
      question.type === 'password' && question.default ? { ...question, default: MASK } : question,
    );
    return ok(spec.length ? { ...(template.survey_spec as Fields), spec } : {});
  },
  POST({ store, body }, template) {
    if (!isText(body.name) || !isText(body.description)) refuse({ error: 'A survey needs a name and a description.' });
    if (!Array.isArray(body.spec) || !body.spec.length)
      refuse({ error: 'A survey needs a list of questions as spec.' });
    const spec = body.spec.map((question, index) => readQuestion(question, index, template));
    const twice = spec.find(({ variable }, at) => spec.findIndex((other) => other.variable === variable) < at);
    if (twice) refuse({ error: `Two survey questions set ${twice.variable}.` });
    store.update(template, { survey_spec: { ...body, spec }, modified: store.clock.stamp() });
    return ok();
  },
  DELETE({ store }, template) {
    store.update(template, { survey_spec: undefined, modified: store.clock.stamp() });
    return ok();
  },
};

export function surveySummary({ survey_spec }: Row): Fields {
  return isMap(survey_spec) ? { survey: { title: survey_spec.name, description: survey_spec.description } } : {};
}

export function answerProblem({ variable, type, min, max, choices }: Fields, value: unknown): string | undefined {
  if (type === 'password' && value === MASK) return undefined;
  if (!ANSWERS[String(type)]?.(value)) return `${variable} must be a valid ${type} answer.`;
  if (String(type).startsWith('multi')) {
    const allowed = linesOf(choices);
    return [value].flat().every((one) => allowed.includes(one))
      ? undefined
      : `${variable} must be among ${allowed.join(', ')}.`;
  }
  const [size, what] = isText(value) ? [[...value].length, `The length of ${variable}`] : [Number(value), variable];
  if (typeof min === 'number' && size < min) return `${what} must be at least ${min}.`;
  return typeof max === 'number' && size > max ? `${what} must be at most ${max}.` : undefined;
}

export function surveyDefaults(template: Row): Fields {
  const usable = questionsOf(template).filter(
    (question) => 'default' in question && !answerProblem(question, question.default),
  );
  return Object.fromEntries(usable.map((question) => [question.variable, question.default]));
}

export function maskAnswers(template: Row | undefined, variables: Fields): Fields {
  const secret = questionsOf(template).flatMap(({ type, variable }) => (type === 'password' ? [variable] : []));
  return mapValues(variables, (value, name) => (value && secret.includes(name) ? MASK : value));
}
