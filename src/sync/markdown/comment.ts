import type { Plan } from '../plan/index.ts';
import { type Report, wasCutShort } from '../report.ts';
import type { WorkflowGraph } from './graph.ts';
import { markdownOf } from './index.ts';
import { graphsOf } from './read-graphs.ts';

export const FORMATS = ['text', 'json', 'markdown'] as const;

/** Adds `markdown` to the report of a plan or, with `applied`, to that of its apply. */
export type Commenter = (report: Report, applied?: boolean) => Report;

/** Reads what a comment on this plan needs, if the format is `markdown`. Call it before the plan is applied. */
export async function commenterFor(plan: Plan, format: string | undefined): Promise<Commenter> {
  if (format !== 'markdown') return (report) => report;
  const { secrets } = plan.planner;
  const graphs = await graphsOf(plan);
  // Only the names are looked at, or a secret such as `success` or `added` would spoil the graph.
  const redacted = ({ title, nodes, edges }: WorkflowGraph): WorkflowGraph => ({
    title: secrets.redact(title),
    nodes: nodes.map((node) => ({ ...node, ...secrets.redact({ identifier: node.identifier, runs: node.runs }) })),
    edges,
  });
  return (report, applied) => {
    // After a failure, a workflow may be neither as it was nor as it was planned.
    const drawn = wasCutShort(report) ? [] : graphs;
    // Secrets are hidden first, since they would not be recognised once they are escaped or cut short.
    const { counts, objects } = report;
    const changes = report.changes.map((change) => ({ ...secrets.redact(change), action: change.action }));
    const shown = { ...secrets.redact(report), counts, objects, changes };
    return { ...report, markdown: markdownOf(shown, drawn.map(redacted), applied) };
  };
}
