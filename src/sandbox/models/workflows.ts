import { randomUUID } from 'node:crypto';
import { type Fields, mapValues } from '../../base/values.ts';
import { children, linked, reachable } from '../engine/relations.ts';
import { invalid, refuse } from '../engine/replies.ts';
import {
  type Call,
  computed,
  each,
  type Field,
  flag,
  integer,
  internal,
  type Models,
  parent,
  pick,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { VARIABLES } from '../engine/variables.ts';
import { briefOf, created } from '../engine/views.ts';
import { create, remove } from '../engine/writes.ts';
import { LAUNCH } from '../runs/launch.ts';
import { EDGES } from '../runs/workflow.ts';
import { LABELS, labelSummary, notifiers } from './attachments.ts';
import { copying } from './copies.ts';
import { checkWebhook, WEBHOOK } from './job-templates.ts';
import { askFlag, checkSavedPrompts, PROMPT_RELATIONS, SAVED_PROMPTS } from './prompts.ts';
import { SURVEY_SPEC, surveySummary } from './surveys.ts';
import { recentJobs, templateModel } from './unified.ts';

const PROMPTED = ['extra_vars', 'inventory', 'limit', 'scm_branch', 'labels', 'skip_tags', 'job_tags'];
const TEXT_PROMPTS = ['limit', 'scm_branch', 'skip_tags', 'job_tags'];
const BY_EDGE = each(EDGES.join(' '), null);

export const WORKFLOW_OPTIONS = {
  extra_vars: VARIABLES,
  allow_simultaneous: flag(),
  inventory: ref('inventories'),
  ...each(TEXT_PROMPTS.join(' '), text({ initial: null })),
  ...WEBHOOK,
};

export const NODE_FIELDS: Record<string, Field> = {
  ...SAVED_PROMPTS,
  unified_job_template: ref('unified_job_templates'),
  ...mapValues(BY_EDGE, (_, edge) => computed((store, node) => store.linked(node, edge).map(({ id }) => id))),
  all_parents_must_converge: flag(),
  identifier: text({ max: 512 }),
};

/** A request that sets one of a workflow's text prompts makes AWX forget those that the request leaves out. */
function checkWorkflow(call: Call, draft: Fields): void {
  const { body } = call;
  checkWebhook(call, draft);
  if (TEXT_PROMPTS.every((name) => (body[name] ?? null) === null)) return;
  for (const name of TEXT_PROMPTS) if (!(name in body)) draft[name] = null;
}

function checkEdge(store: Store, from: Row, edge: string, to: Row): void {
  if (from.workflow_job_template !== to.workflow_job_template)
    refuse({ Error: 'The nodes are in different workflows.' });
  if (EDGES.some((other) => other !== edge && store.linked(from, other).includes(to))) {
    refuse({ Error: 'These nodes are already joined by another kind of edge.' });
  }
  const below = reachable([to], (node) => EDGES.flatMap((name) => store.linked(node, name)));
  if (below.includes(from)) refuse({ Error: 'This edge would make a cycle.' });
}

function checkNode({ store, body }: Call, draft: Fields, old?: Row): void {
  if (old && old.workflow_job_template !== draft.workflow_job_template) {
    invalid('workflow_job_template', 'A node cannot move to another workflow.');
  }
  draft.identifier ||= randomUUID();
  const template = store.get('unified_job_templates', draft.unified_job_template);
  if (template) checkSavedPrompts(store, template, draft, body, false);
  // AWX drops the prompts sent for a node that runs nothing.
  else
    Object.assign(
      draft,
      mapValues(SAVED_PROMPTS, ({ initial }, name) => (old ? old[name] : initial)),
    );
}

function dropApproval(store: Store, node: Row): void {
  const approval = store.get('workflow_approval_templates', node.unified_job_template);
  if (approval) remove(store, approval);
}

export const WORKFLOWS: Models = {
  workflow_job_templates: templateModel('workflow_jobs', {
    type: 'workflow_job_template',
    fields: {
      ...WORKFLOW_OPTIONS,
      organization: ref('organizations'),
      execution_environment: internal(ref('execution_environments')),
      ...each(['survey_enabled', ...PROMPTED.map(askFlag)].join(' '), flag()),
    },
    roles: ['admin', 'execute', 'read', 'approval'],
    relations: {
      ...notifiers('approvals'),
      workflow_nodes: children('workflow_job_template_nodes', 'workflow_job_template'),
      workflow_job_template_nodes: children('workflow_job_template_nodes', 'workflow_job_template', { hidden: true }),
      workflow_jobs: children('workflow_jobs', 'workflow_job_template'),
      labels: LABELS,
    },
    actions: { launch: LAUNCH, survey_spec: SURVEY_SPEC, copy: copying('workflow_nodes') },
    check: checkWorkflow,
    summary: (store, row) => ({ ...labelSummary(store, row), ...surveySummary(row), ...recentJobs(store, row) }),
  }),
  workflow_job_template_nodes: {
    type: 'workflow_job_template_node',
    fields: { ...NODE_FIELDS, workflow_job_template: parent('workflow_job_templates') },
    unique: ['identifier', 'workflow_job_template'],
    naming: ['identifier', 'workflow_job_template'],
    owner: 'workflow_job_template',
    relations: {
      ...PROMPT_RELATIONS,
      ...mapValues(BY_EDGE, (_, edge) => {
        const preset = (node: Row): Fields => pick(node, ['workflow_job_template']);
        return linked('workflow_job_template_nodes', edge, { preset }, ({ store }, from, to) =>
          checkEdge(store, from, edge, to),
        );
      }),
    },
    actions: {
      create_approval_template: {
        POST(call, node) {
          const approval = create(call, 'workflow_approval_templates');
          dropApproval(call.store, node);
          call.store.update(node, { unified_job_template: approval.id });
          return created(call, approval);
        },
      },
    },
    check: checkNode,
    saved({ store }, node, old) {
      if (old && old.unified_job_template !== node.unified_job_template) dropApproval(store, old);
    },
    removed: dropApproval,
  },
  workflow_approval_templates: templateModel('workflow_approvals', {
    type: 'workflow_approval_template',
    fields: { timeout: integer() },
    only: 'details',
    unique: undefined,
    naming: undefined,
    summary(store, { id }) {
      const node = store.find('workflow_job_template_nodes', { unified_job_template: id });
      const workflow = store.follow(node, 'workflow_job_template');
      return { workflow_job_template: workflow && briefOf(store, workflow) };
    },
    relations: { approvals: children('workflow_approvals', 'unified_job_template') },
  }),
};
