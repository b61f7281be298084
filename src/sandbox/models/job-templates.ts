import type { Fields } from '../../base/values.ts';
import { children, linked } from '../engine/relations.ts';
import { invalid } from '../engine/replies.ts';
import {
  type Call,
  choice,
  count,
  each,
  fixed,
  flag,
  integer,
  json,
  type Models,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { VARIABLES } from '../engine/variables.ts';
import { briefOf } from '../engine/views.ts';
import { LAUNCH, RELAUNCH } from '../runs/launch.ts';
import { runPlaybook } from '../runs/playbooks.ts';
import { checkJobCredential, credentialOf, INSTANCE_GROUPS, LABELS, labelSummary, notifiers } from './attachments.ts';
import { copying } from './copies.ts';
import { hasPlaybook } from './projects.ts';
import { ALL_PROMPTS, askFlag, VERBOSITY } from './prompts.ts';
import { SURVEY_SPEC, surveySummary } from './surveys.ts';
import { jobModel, recentJobs, templateModel } from './unified.ts';

export const WEBHOOK = {
  webhook_service: choice(['', 'github', 'gitlab', 'bitbucket_dc']),
  webhook_credential: ref('credentials', { check: credentialOf('token') }),
};

export function checkWebhook(_: Call, draft: Fields): void {
  if (draft.webhook_credential && !draft.webhook_service) invalid('webhook_credential', 'It needs a webhook service.');
}

const OPTIONS = {
  job_type: choice(['run', 'check']),
  inventory: ref('inventories'),
  project: ref('projects'),
  ...each('playbook scm_branch skip_tags start_at_task', text({ max: 1024 })),
  ...each('limit job_tags', text()),
  forks: count(),
  verbosity: VERBOSITY,
  extra_vars: VARIABLES,
  ...each('force_handlers use_fact_cache diff_mode allow_simultaneous', flag()),
  timeout: integer(),
  organization: fixed(ref('organizations')),
  job_slice_count: count(1),
  ...WEBHOOK,
};

function checkTemplate(call: Call, draft: Fields): void {
  const { store } = call;
  const project = store.get('projects', draft.project) ?? invalid('project', 'A job template needs a project.');
  if (!draft.playbook) invalid('playbook', 'A job template needs a playbook.');
  if (!project.allow_override && !hasPlaybook(project, String(draft.playbook))) {
    invalid('playbook', `The project ${project.name} has no playbook ${draft.playbook}.`);
  }
  const branch = ['scm_branch', 'ask_scm_branch_on_launch'].find((name) => draft[name]);
  if (branch && !project.allow_override) invalid(branch, `The project ${project.name} does not allow another branch.`);
  if (!draft.inventory && !draft.ask_inventory_on_launch) invalid('inventory', 'Give an inventory, or prompt for one.');
  if (draft.host_config_key && !draft.inventory) invalid('host_config_key', 'A callback needs an inventory.');
  checkWebhook(call, draft);
  draft.organization = project.organization;
}

function attachments(store: Store, row: Row): Fields {
  const credentials = store.linked(row, 'credentials').map((credential) => {
    const { id, name, description, kind = null, cloud } = briefOf(store, credential);
    return { id, name, description, kind, cloud };
  });
  return { ...labelSummary(store, row), credentials };
}

export const JOB_TEMPLATES: Models = {
  job_templates: templateModel('jobs', {
    type: 'job_template',
    fields: {
      ...OPTIONS,
      playbook: text({ max: 1024, show: (_, row) => (row.project ? row.playbook : '') }),
      host_config_key: text({ max: 1024 }),
      ...each(ALL_PROMPTS.map(askFlag).join(' '), flag()),
      ...each('survey_enabled become_enabled prevent_instance_group_fallback', flag()),
    },
    roles: ['admin', 'execute', 'read'],
    relations: {
      ...notifiers(),
      jobs: children('jobs', 'job_template'),
      credentials: linked('credentials', 'credentials', {}, checkJobCredential),
      labels: LABELS,
      instance_groups: INSTANCE_GROUPS,
    },
    actions: { launch: LAUNCH, survey_spec: SURVEY_SPEC, copy: copying() },
    summary: (store, row) => ({ ...attachments(store, row), ...surveySummary(row), ...recentJobs(store, row) }),
    check: checkTemplate,
  }),
  jobs: jobModel({
    type: 'job',
    fields: {
      ...OPTIONS,
      job_template: ref('job_templates'),
      passwords_needed_to_start: json([]),
      ...each('artifacts host_status_counts playbook_counts', fixed(json())),
      ...each('scm_revision webhook_guid', text()),
      job_slice_number: integer(),
    },
    relations: {
      job_host_summaries: children('job_host_summaries', 'job'),
      credentials: { table: 'credentials', rows: (store, job) => store.linked(job, 'credentials') },
      labels: { table: 'labels', rows: LABELS.rows },
    },
    actions: { relaunch: RELAUNCH },
    summary: attachments,
    run: runPlaybook,
  }),
};
