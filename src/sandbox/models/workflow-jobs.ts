import { children } from '../engine/relations.ts';
import { ok, refuse } from '../engine/replies.ts';
import {
  type Action,
  computed,
  flag,
  integer,
  internal,
  type Models,
  parent,
  READ_ONLY,
  type Relation,
  ref,
  text,
} from '../engine/schema.ts';
import { RELAUNCH } from '../runs/launch.ts';
import { finish, isActive } from '../runs/lifecycle.ts';
import { advanceWorkflow, EDGES } from '../runs/workflow.ts';
import { LABELS, labelSummary } from './attachments.ts';
import { CANCEL, jobModel } from './unified.ts';
import { NODE_FIELDS, WORKFLOW_OPTIONS } from './workflows.ts';

function decision(status: string): Action {
  return {
    POST({ store, user }, approval) {
      if (!isActive(approval)) refuse({ error: 'This approval has already been decided.' });
      store.update(approval, { approved_or_denied_by: user.id });
      finish(store, approval, status);
      return ok(undefined, 204);
    },
  };
}

const edge = (name: string): [string, Relation] => [
  name,
  { table: 'workflow_job_nodes', rows: (store, node) => store.linked(node, name) },
];

export const WORKFLOW_JOBS: Models = {
  workflow_jobs: jobModel(
    {
      type: 'workflow_job',
      fields: {
        ...WORKFLOW_OPTIONS,
        workflow_job_template: ref('workflow_job_templates'),
        job_template: ref('job_templates'),
        is_sliced_job: flag(),
        webhook_guid: text(),
      },
      relations: {
        workflow_nodes: children('workflow_job_nodes', 'workflow_job'),
        labels: { table: 'labels', rows: LABELS.rows },
      },
      actions: { cancel: CANCEL, relaunch: RELAUNCH },
      summary: labelSummary,
      run: advanceWorkflow,
    },
    true,
  ),
  workflow_job_nodes: {
    type: 'workflow_job_node',
    fields: { ...NODE_FIELDS, job: ref('unified_jobs'), workflow_job: parent('workflow_jobs'), do_not_run: flag() },
    without: READ_ONLY,
    owner: 'workflow_job',
    relations: Object.fromEntries(EDGES.map(edge)),
  },
  workflow_approvals: jobModel(
    {
      type: 'workflow_approval',
      fields: {
        can_approve_or_deny: computed((_, approval) => isActive(approval)),
        timed_out: flag(),
        timeout: internal(integer()),
        approved_or_denied_by: internal(ref('users')),
        workflow_job: internal(ref('workflow_jobs')),
      },
      owner: 'workflow_job',
      actions: { approve: decision('successful'), deny: decision('failed') },
    },
    true,
  ),
};
