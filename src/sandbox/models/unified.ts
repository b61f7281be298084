import { type Fields, mapValues } from '../../base/values.ts';
import { children } from '../engine/relations.ts';
import { notSimulated, ok, refuse } from '../engine/replies.ts';
import {
  type Action,
  computed,
  each,
  fixed,
  flag,
  internal,
  json,
  type Model,
  type Models,
  NAMED,
  pick,
  READ_ONLY,
  type Relation,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { briefOf } from '../engine/views.ts';
import { cancel, isActive } from '../runs/lifecycle.ts';
import { stdout } from '../runs/output.ts';
import { dropLabels, notifiers } from './attachments.ts';

const moment = fixed(text({ initial: null }));

const TEMPLATE_FIELDS = {
  ...NAMED,
  organization: internal(ref('organizations')),
  execution_environment: ref('execution_environments'),
  ...each('last_job_run next_job_run', moment),
  last_job_failed: fixed(flag()),
  status: fixed(text({ initial: 'never updated' })),
  ...each('current_job last_job', internal(ref('unified_jobs'))),
};

/** Older names for the state of a project or an inventory source. */
export const UPDATE_STATE = {
  last_update_failed: computed((_, row) => row.last_job_failed),
  last_updated: computed((_, row) => row.last_job_run),
};

const JOB_FIELDS = {
  ...NAMED,
  unified_job_template: fixed(ref('unified_job_templates')),
  organization: internal(ref('organizations')),
  launch_type: fixed(text({ initial: 'manual' })),
  status: fixed(text({ initial: 'pending' })),
  execution_environment: ref('execution_environments'),
  failed: fixed(flag()),
  ...each('started finished canceled_on', moment),
  elapsed: fixed(json(0)),
  job_explanation: fixed(text()),
  event_processing_finished: computed((_, job) => !isActive(job)),
};

export function recentJobs(store: Store, { id }: Row): Fields {
  const jobs = store.where('unified_jobs', { unified_job_template: id }).slice(-10).reverse();
  const entry = (job: Row): Fields => ({
    ...pick(job, ['id', 'status', 'finished', 'canceled_on']),
    type: store.model(job.table).type,
  });
  return { recent_jobs: jobs.map(entry) };
}

/** A model that starts jobs in the table `jobs`. */
export function templateModel(jobs: string, model: Model): Model {
  return {
    family: 'unified_job_templates',
    jobs,
    unique: ['name', 'organization'],
    order: ['name'],
    naming: ['name', 'organization'],
    removing: dropLabels,
    ...model,
    fields: { ...TEMPLATE_FIELDS, ...model.fields },
    heldBy: ['unified_job_template', ...(model.heldBy ?? [])],
    relations: { schedules: children('schedules', 'unified_job_template'), ...model.relations },
    summary(store, row) {
      const updates = mapValues({ current_update: 'current_job', last_update: 'last_job' }, (field) => {
        const job = store.follow(row, field);
        return job && briefOf(store, job, 'unified_jobs');
      });
      return { ...updates, ...model.summary?.(store, row) };
    },
  };
}

export const CANCEL: Action = {
  GET: (_, job) => ok({ can_cancel: isActive(job) }),
  POST({ store }, job) {
    if (!isActive(job)) refuse({ detail: 'This job has already ended.' }, 405);
    cancel(store, job);
    return ok(undefined, 202);
  },
};

function workflowSummary(store: Store, job: Row): Fields {
  const workflow = store.get('workflow_jobs', job.source_workflow_job);
  return workflow ? { source_workflow_job: briefOf(store, workflow, 'unified_jobs') } : {};
}

/** A kind of job. Unless it is `silent` it has events and output. */
export function jobModel(model: Model, silent = false): Model {
  const events = children(`${model.type}_events`, model.type);
  return {
    family: 'unified_jobs',
    without: ['POST', 'PUT', 'PATCH'],
    owner: 'unified_job_template',
    ...model,
    fields: { ...JOB_FIELDS, ...model.fields },
    relations: { ...(!silent && { [model.type === 'job' ? 'job_events' : 'events']: events }), ...model.relations },
    actions: { ...(!silent && { stdout: { GET: stdout }, cancel: CANCEL }), ...model.actions },
    summary: (store, job) => ({ ...workflowSummary(store, job), ...model.summary?.(store, job) }),
    undeletable: (_, job) => (isActive(job) ? 'A job cannot be deleted before it has ended.' : undefined),
  };
}

/** Lets a filter reach the fields of one kind of template, as in `inventorysource__inventory`. */
function asKind(table: string): Relation {
  return { table, hidden: true, rows: (_, row) => (row.table === table ? [row] : []) };
}

export const UNIFIED: Models = {
  unified_job_templates: {
    type: 'unified_job_template',
    fields: {
      ...TEMPLATE_FIELDS,
      unified_job_type: computed((store, row) => store.models[store.model(row.table).jobs ?? '']?.type ?? 'system_job'),
      timeout: computed((_, row) => (row.table === 'workflow_approval_templates' ? row.timeout : undefined)),
    },
    listed: ({ table }) => table !== 'workflow_approval_templates',
    only: 'list',
    without: READ_ONLY,
    order: ['name'],
    brief: ['unified_job_type', 'timeout'],
    relations: {
      jobtemplate: asKind('job_templates'),
      workflowjobtemplate: asKind('workflow_job_templates'),
      project: asKind('projects'),
      inventorysource: asKind('inventory_sources'),
      systemjobtemplate: asKind('system_job_templates'),
      schedules: children('schedules', 'unified_job_template', { hidden: true }),
    },
  },
  unified_jobs: {
    type: 'unified_job',
    fields: { ...JOB_FIELDS, type: computed((store, job) => store.model(job.table).type) },
    listed: ({ table }) => table !== 'workflow_approvals',
    only: 'list',
    without: READ_ONLY,
    brief: ['status', 'failed', 'elapsed', 'type', 'finished', 'canceled_on'],
  },
  system_job_templates: templateModel('system_jobs', {
    type: 'system_job_template',
    fields: { job_type: text() },
    without: READ_ONLY,
    relations: notifiers(),
    summary(store) {
      const chosen = store.get('execution_environments', store.settings.DEFAULT_EXECUTION_ENVIRONMENT);
      const environment = chosen ?? store.find('execution_environments', { organization: null, managed: false });
      return { resolved_environment: environment && briefOf(store, environment) };
    },
    actions: { launch: { POST: () => notSimulated('management jobs') } },
  }),
};
