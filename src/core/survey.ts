import { dig } from '../base/paths.ts';
import { type Fields, isEmpty } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import type { Comparison } from '../plan/compare.ts';
import { changeTo, type Task } from './task.ts';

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
  const questions = [dig(wanted, 'spec') ?? []].flat() as Fields[];
  task.conceal(
    questions.filter((question) => dig(question, 'type') === 'password').map((question) => question.default),
  );
  const stored = item ? await readSurvey(task, endpoint, item) : {};
  return task.compare(endpoint, { survey_spec: stored }, { survey_spec: wanted });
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
  task.overlay.put(endpoint, row);
  return row;
}
