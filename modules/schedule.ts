import { defineResource, mapValues, organizationOf, p, type Refuses, UNIFIED } from '../src/kit.ts';
import { notifications, update_secrets } from './shared/options.ts';
import { promptFields, promptRelations } from './shared/prompts.ts';
import { qualified, unified_job_template_type } from './shared/qualified.ts';
import { fault, linked } from './shared/refusals.ts';
import { notifierFilters } from './shared/reverse-filters.ts';
import { rrule } from './shared/rrule.ts';
import { rruleFaults } from './shared/rrule-faults.ts';
import { refusedCredential, refusedPrompts } from './shared/saved-prompts.ts';
import { CLEARED_BY_ROLES } from './shared/templates.ts';
import { verifyWith } from './shared/verify.ts';

const refusedFields: Refuses = async (row, sent, rows) => {
  const target = sent.unified_job_template ? await linked(rows, UNIFIED, row.unified_job_template) : undefined;
  const manual = target?.type === 'project' && !target.scm_type;
  return [
    ...(typeof sent.rrule === 'string' ? rruleFaults(sent.rrule) : []).map((message) => ({ path: ['rrule'], message })),
    ...fault(manual, 'unified_job_template', 'is a manual project, which has nothing to sync.'),
    ...(await refusedPrompts(row, sent, rows)),
  ];
};

export const schedule = defineResource({
  endpoint: 'schedules',
  summary: 'Create, update or delete a schedule.',
  identity: ['name', 'unified_job_template'],
  neededToCreate: ['unified_job_template', 'rrule'],
  list: {
    name: 'schedules',
    rank: 220,
    ignores: ['dtstart', 'dtend', 'timezone'],
    zeros: ['forks', 'job_slice_count', 'timeout', 'verbosity'],
    clearsInRoles: CLEARED_BY_ROLES,
    unenforced: ['credentials', 'instance_groups', 'forks', 'timeout', 'job_type', 'limit', 'verbosity'],
  },
  traits: {
    forms: { rrule },
    refuses: { fields: refusedFields, credentials: refusedCredential },
    exportAs: 'schedules',
    reverseFilters: {
      inventory: 'schedules',
      credentials: 'schedules',
      execution_environment: 'schedule_as_prompt',
      labels: 'schedule_labels',
    },
  },
  kinds: [
    { endpoint: UNIFIED, parents: { organization: 'organizations' } },
    {
      endpoint: 'system_job_templates',
      launches: 'system_job',
      isBuiltIn: true,
      relations: mapValues(notifications, () => ({ endpoint: 'notification_templates', ordered: false })),
      reverseFilters: notifierFilters('unifiedjobtemplate'),
    },
  ],
  rules: { verify: verifyWith(refusedFields, 'rrule') },
  params: {
    name: p.name({ required: true, help: 'Name of the schedule.' }),
    unified_job_template: p.ref('unified_job_templates', {
      help: 'Template, workflow, project or inventory source to run.',
    }),
    unified_job_template_type,
    organization: p.ref('organizations', { field: false, help: 'Organization that unified_job_template is in.' }),
    rrule: p.string({ help: 'When to run, as an iCalendar rule with DTSTART and INTERVAL.' }),
    description: p.string({ help: 'A description of it.' }),
    enabled: p.boolean({ initial: true, help: 'Whether the schedule is active.' }),
    ...promptFields,
    ...promptRelations,
    update_secrets,
  },
  prepare: (args) => ({
    ...args,
    unified_job_template: qualified(args.unified_job_template ?? undefined, { type: args.unified_job_template_type }),
  }),
  async narrow(candidates, module, { unified_job_template, unified_job_template_type: type, organization }) {
    if (unified_job_template || !(type || organization)) return candidates;
    // Without a template's name, keep the schedules whose template has the given type and organization.
    const home = organization && (await module.resolve_name_to_id('organizations', organization));
    const targets = await Promise.all(
      candidates.map((one) => module.resolve('unified_job_templates', { id: one.unified_job_template })),
    );
    const fitting = targets.map((one) => (!type || one.type === type) && (!home || organizationOf(one) === home));
    return candidates.filter((_, index) => fitting[index]);
  },
  examples: [
    {
      title: 'Run a template every night',
      args: {
        name: 'Nightly',
        unified_job_template: 'Say hello',
        unified_job_template_type: 'job_template',
        rrule: 'DTSTART;TZID=Europe/Oslo:20400101T030000 RRULE:FREQ=DAILY;INTERVAL=1;UNTIL=20400601T030000',
        limit: 'web',
      },
    },
  ],
});
