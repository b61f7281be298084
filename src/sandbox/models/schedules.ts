import { decode } from '../engine/decode.ts';
import { invalid, ok } from '../engine/replies.ts';
import {
  type Call,
  each,
  fixed,
  flag,
  type Models,
  NAMED,
  parent,
  type Reply,
  type Row,
  text,
} from '../engine/schema.ts';
import { checkSavedPrompts, PROMPT_RELATIONS, SAVED_PROMPTS } from './prompts.ts';
import { Recurrence, utc } from './recurrence.ts';

const PREVIEWED = 10;
const rrule = text({ required: true });

export function previewSchedule({ store, body }: Call): Reply {
  const times = new Recurrence(String(decode(store, { rrule }, body).rrule)).after(Date.now(), PREVIEWED);
  const local = times.map((time) => time.toString({ timeZoneName: 'never' }).replace('+00:00', 'Z'));
  return ok({ local, utc: times.map(utc) });
}

export const SCHEDULES: Models = {
  schedules: {
    type: 'schedule',
    fields: {
      rrule,
      ...NAMED,
      ...SAVED_PROMPTS,
      unified_job_template: parent('unified_job_templates'),
      enabled: flag(true),
      ...each('dtstart dtend next_run timezone until', fixed(text())),
    },
    unique: ['name', 'unified_job_template'],
    brief: ['next_run'],
    owner: 'unified_job_template',
    relations: { ...PROMPT_RELATIONS, jobs: { table: 'unified_jobs', rows: () => [] } },
    check({ store, body }, draft) {
      const recurrence = new Recurrence(String(draft.rrule));
      const template = store.get('unified_job_templates', draft.unified_job_template) as Row;
      if (template.scm_type === '') invalid('unified_job_template', 'A manual project has nothing to schedule.');
      checkSavedPrompts(store, template, draft, body, true);
      Object.assign(draft, recurrence.fields(), {
        next_run: draft.enabled ? utc(recurrence.after(Date.now())[0]) : null,
      });
    },
  },
};
