import { InputError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isEmpty, isMap } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { type Comparison, isLink } from '../plan/compare.ts';
import { formOf } from '../plan/forms.ts';
import { endpointOfType } from './endpoints.ts';
import { changeTo, type Task } from './task.ts';

const QUESTION_KEYS = ['variable', 'question_name', 'type', 'required'];

const questionsOf = (survey: unknown): Fields[] => (dig(survey, 'spec') ?? []) as Fields[];
const passwordsOf = (survey: unknown): Fields[] => questionsOf(survey).filter(({ type }) => type === 'password');

/** A template's survey, which has an address of its own. Its row says whether there is one. */
export async function readSurvey(task: Task, endpoint: string, item: Item): Promise<unknown> {
  if (item.survey_spec !== undefined) return item.survey_spec;
  const origin = task.connection.planned.origins.get(item.id);
  if (origin) return readSurvey(task, endpoint, origin.original);
  if (isPending(item.id) || !dig(item, 'summary_fields', 'survey')) return {};
  return (await task.connection.client.request('GET', `${endpoint}/${item.id}/survey_spec`)).body;
}

export async function compareSurvey(
  task: Task,
  endpoint: string,
  item: Item | null,
  wanted: unknown,
): Promise<Comparison> {
  if (wanted === undefined) return { body: {}, fields: [] };
  const path = ['survey_spec', 'spec'];
  const given = isEmpty(dig(wanted, 'spec')) ? [] : dig(wanted, 'spec');
  if (!Array.isArray(given) || !given.every(isMap))
    throw new InputError([{ path, message: 'must be a list of questions, each a map.' }]);
  const stored = item ? await readSurvey(task, endpoint, item) : {};
  const whole = formOf(endpoint, 'survey_spec').settle?.(wanted, stored);
  if (given.length) task.conceal(passwordsOf(whole).map((question) => question.default));
  const comparison = task.compare(endpoint, { survey_spec: stored }, { survey_spec: wanted });
  // The server would refuse these only after the template has been written.
  const problems = (given.length && comparison.fields.length ? questionsOf(whole) : []).flatMap((question, index) => {
    const missing = QUESTION_KEYS.filter((key) => (question[key] ?? null) === null);
    return missing.length ? [{ path: [...path, index], message: `needs ${missing.join(', ')}.` }] : [];
  });
  if (problems.length) throw new InputError(problems);
  return comparison;
}

/** As `task.compare`, but hides what a schedule or node answers to its template's password questions. */
export async function compareAnswering(
  task: Task,
  endpoint: string,
  stored: Fields,
  fields: Fields,
): Promise<Comparison> {
  const comparison = task.compare(endpoint, stored, fields);
  const target = fields.unified_job_template ?? stored.unified_job_template;
  if (isEmpty(comparison.body.extra_data) || !target) return comparison;
  const [template] = await task.find('unified_job_templates', { id: isLink(target) ? target.id : Number(target) });
  const survey = template && (await readSurvey(task, endpointOfType(template.type) ?? '', template));
  task.conceal(passwordsOf(survey).map(({ variable }) => dig(fields.extra_data, String(variable))));
  return task.compare(endpoint, stored, fields);
}

/** Gives the template's row as it is afterwards. */
export async function writeSurvey(
  task: Task,
  endpoint: string,
  item: Item,
  { body, fields }: Comparison,
): Promise<Item> {
  if (!fields.length) return item;
  const path = `${endpoint}/${item.id}/survey_spec`;
  const { client } = task.connection;
  const removed = isEmpty(body.survey_spec);
  await task.write(changeTo('update', endpoint, item, fields), () =>
    removed
      ? client.request('DELETE', path)
      : client.request('POST', path, { body: body.survey_spec, repeatable: true }),
  );
  const summary_fields = { ...(item.summary_fields as Fields), survey: !removed };
  const row = { ...item, summary_fields, ...(task.check && body) };
  task.overlay.put(endpoint, row, item);
  return row;
}
