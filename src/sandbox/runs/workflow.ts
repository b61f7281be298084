import { type Fields, filterValues, isEmpty } from '../../base/values.ts';
import { pick, type Row, type Store } from '../engine/schema.ts';
import { variablesOf } from '../engine/variables.ts';
import { checkPrompts, PROMPT_LISTS } from '../models/prompts.ts';
import { obstacles } from './launch.ts';
import { finish, isActive } from './lifecycle.ts';
import { spawn } from './spawn.ts';

export const EDGES = ['success_nodes', 'failure_nodes', 'always_nodes'];

type Outcome = 'open' | 'skipped' | 'success' | 'failure';

function outcomeOf(store: Store, node: Row): Outcome {
  const job = store.follow(node, 'job');
  if (node.do_not_run) return 'skipped';
  if (!job) return node.unrunnable ? 'failure' : 'open';
  if (isActive(job)) return 'open';
  return job.failed ? 'failure' : 'success';
}

/** The workflow's own prompts win over a node's, and its variables reach the job whether it asks or not. */
function promptsFor(store: Store, workflow: Row, node: Row, template: Row): Fields {
  const lists = Object.keys(PROMPT_LISTS).map((name) => [name, store.linked(node, name).map(({ id }) => id)]);
  const overrides = pick(workflow, ['inventory', 'limit', 'scm_branch', 'job_tags', 'skip_tags']);
  const given = {
    ...node,
    ...filterValues({ ...Object.fromEntries(lists), ...overrides }, (value) => !isEmpty(value)),
  };
  const { accepted } = checkPrompts(store, template, { ...given, extra_vars: node.extra_data });
  return { ...accepted, extra_vars: { ...variablesOf(accepted.extra_vars), ...variablesOf(workflow.extra_vars) } };
}

function isInside(store: Store, workflow: Row | undefined, template: Row): boolean {
  if (!workflow) return false;
  return (
    workflow.unified_job_template === template.id ||
    isInside(store, store.get('workflow_jobs', workflow.source_workflow_job), template)
  );
}

function startNode(store: Store, workflow: Row, node: Row): void {
  const template = store.follow(node, 'unified_job_template');
  if (!template || template.table === 'system_job_templates' || isInside(store, workflow, template)) {
    store.update(node, { unrunnable: true });
    return;
  }
  const prompts = promptsFor(store, workflow, node, template);
  const origin = {
    launch_type: 'workflow',
    created_by: workflow.created_by,
    source_workflow_job: workflow.id,
    workflow_job: workflow.id,
  };
  const job = spawn(store, template, origin, prompts);
  store.update(node, { job: job.id });
  const problems = Object.values(obstacles(store, template, prompts)).flat();
  if (problems.length) store.clock.after(0, () => finish(store, job, 'failed', problems.join(' ')));
}

/** Starts or skips a node once all its parents are settled. True if it did. */
function decide(store: Store, workflow: Row, node: Row): boolean {
  if (node.job || outcomeOf(store, node) !== 'open') return false;
  const arrivals = EDGES.flatMap((edge) =>
    store.linking(node, edge).map((parent) => ({ edge, outcome: outcomeOf(store, parent) })),
  );
  if (arrivals.some(({ outcome }) => outcome === 'open')) return false;
  const taken = arrivals.filter(
    ({ edge, outcome }) => outcome !== 'skipped' && ['always_nodes', `${outcome}_nodes`].includes(edge),
  );
  if (taken.length >= (node.all_parents_must_converge ? arrivals.length : Math.min(1, arrivals.length))) {
    startNode(store, workflow, node);
  } else store.update(node, { do_not_run: true });
  return true;
}

/** Called when a workflow starts, and whenever one of its jobs ends. */
export function advanceWorkflow(store: Store, workflow: Row): void {
  const nodes = store.where('workflow_job_nodes', { workflow_job: workflow.id });
  while (nodes.filter((node) => decide(store, workflow, node)).length);
  if (nodes.some((node) => outcomeOf(store, node) === 'open')) return;
  const handled = (node: Row): boolean =>
    ['failure_nodes', 'always_nodes'].some((edge) => store.linked(node, edge).length);
  const unhandled = nodes.filter((node) => outcomeOf(store, node) === 'failure' && !handled(node));
  const names = unhandled.map(({ identifier }) => identifier).join(', ');
  finish(store, workflow, names ? 'failed' : 'successful', names && `No error handling path leads from: ${names}.`);
}
