import {
  asMap,
  type Fields,
  type Item,
  isMap,
  mapLeaves,
  own,
  type Problem,
  parseVariables,
  type Refuses,
  type Rows,
  same,
  UNIFIED,
  wordsOf,
} from '../../src/kit.ts';
import { switchOf } from './answers.ts';
import { promptFields } from './prompts.ts';
import { asSent, fault, kindOfCredential, linked } from './refusals.ts';
import { questionsOf, unmetBy } from './survey-faults.ts';

const PROMPTS = Object.keys(promptFields).filter((field) => field !== 'extra_data');

/** A workflow has only these prompts, and ignores an answer to any other. */
const WORKFLOW_PROMPTS = ['inventory', 'limit', 'scm_branch', 'job_tags', 'skip_tags'];

/** What a new job template has where that is not empty, zero or false. */
const INITIAL: Fields = { job_type: 'run', job_slice_count: 1 };

/** The server checks a row's answers only in a request that has one of these. */
const CHECKED_WITH = ['extra_data', 'inventory', 'execution_environment'];

const titleOf = ({ type, name }: Item): string => `the ${wordsOf(type)} "${name}"`;

/** Variables as Python compares them, for which true, 1 and 1.0 are equal. */
const comparable = (value: unknown): unknown =>
  mapLeaves(asSent(value), (leaf) => (typeof leaf === 'boolean' ? Number(leaf) : leaf));

async function refusedVariables(template: Item, given: Fields, whole: boolean, rows: Rows): Promise<Problem[]> {
  const questions = template.survey_enabled ? questionsOf(await rows.survey(`${template.type}s`, template)) : [];
  const answers = questions.flatMap((question) => {
    const path = ['extra_data', String(question.variable)];
    const answer = asSent(own(given, String(question.variable)));
    if (answer === undefined)
      return fault(whole && question.required, path, `is required by the survey of ${titleOf(template)}.`);
    const unmet = unmetBy(question, answer);
    return fault(unmet, path, `must be ${unmet}, for the survey of ${titleOf(template)}.`);
  });
  const asked = new Set(questions.map(({ variable }) => variable));
  const stored = parseVariables(template.extra_vars);
  if (template.ask_variables_on_launch || !isMap(stored)) return answers;
  const unasked = Object.keys(given).filter(
    (name) => !asked.has(name) && !same(comparable(given[name]), comparable(own(stored, name))),
  );
  const message = `needs ask_variables_on_launch, or a question in an enabled survey, on ${titleOf(template)}.`;
  return [...answers, ...unasked.map((name) => ({ path: ['extra_data', name], message }))];
}

/** An answer needs no prompt if it repeats what the template would use anyway. */
async function isOwn(template: Item, field: string, answer: unknown, rows: Rows): Promise<boolean> {
  const trimmed = (value: unknown): unknown => (typeof value === 'string' ? value.trim() : value) || '';
  const stored = trimmed(template[field] ?? INITIAL[field]);
  if (stored === trimmed(answer)) return true;
  if (field !== 'scm_branch' || stored || !template.project) return false;
  const project = await linked(rows, 'projects', template.project);
  return !project || trimmed(project.scm_branch) === trimmed(answer);
}

/** The answers of a schedule or workflow node that its template does not take, and those that it lacks. */
export const refusedPrompts: Refuses = async (row, sent, rows) => {
  const checked = row.id === undefined || CHECKED_WITH.some((field) => field in sent);
  const template = checked ? await linked(rows, UNIFIED, row.unified_job_template) : undefined;
  if (!template) return [];
  const given = PROMPTS.filter((field) => (field === 'job_type' ? row[field] : (row[field] ?? null) !== null));
  const variables = asMap(parseVariables(row.extra_data));
  if (template.type === 'project' || template.type === 'inventory_source') {
    const idle = Object.keys(variables).length ? [...given, 'extra_data'] : given;
    return idle.map((field) => ({
      path: [field],
      message: `cannot be given, since ${titleOf(template)} has no prompts. Leave this out.`,
    }));
  }
  const job = template.type === 'job_template';
  if (!job && template.type !== 'workflow_job_template') return [];
  const unasked = given.map(async (field) => {
    const prompt = switchOf(field);
    // A server that is too old for a prompt leaves its switch out of the row, and ignores the answer.
    const known = (job || WORKFLOW_PROMPTS.includes(field)) && (prompt in template || !template.url);
    const refused = known && !template[prompt] && !(await isOwn(template, field, row[field], rows));
    return fault(refused, field, `needs ${prompt} on ${titleOf(template)}.`);
  });
  return [
    ...(await Promise.all(unasked)).flat(),
    ...fault(
      job && !template.inventory && !row.inventory,
      'inventory',
      `is needed, since ${titleOf(template)} has none.`,
    ),
    // A node may leave a question to its workflow, but nobody can answer for a schedule.
    ...(await refusedVariables(template, variables, row.type === 'schedule', rows)),
  ];
};

/** Why a schedule or workflow node cannot have this credential. */
export const refusedCredential: Refuses = async (row, credential, rows) => {
  const because = (found: unknown, why: string): Problem[] =>
    fault(found, 'credentials', `"${credential.name}" ${why}.`);
  const template = await linked(rows, UNIFIED, row.unified_job_template);
  if (template?.type !== 'job_template')
    return because(template || !row.unified_job_template, 'can be given only for a job template');
  if (!template.ask_credential_on_launch)
    return because(true, `needs ask_credential_on_launch on ${titleOf(template)}`);
  const held = await rows.members('job_templates', template, 'credentials');
  const asks = ['password', 'become_password', 'vault_password'].some((key) => asMap(credential.inputs)[key] === 'ASK');
  const kind = asks && (await kindOfCredential(rows, credential));
  return [
    ...because(
      held.some(({ id }) => id === credential.id),
      `is on ${titleOf(template)} already`,
    ),
    ...because(
      kind === 'ssh' || kind === 'vault',
      'asks for a password at launch, which nobody would be there to give',
    ),
  ];
};
