import type { Item } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { toJson } from '../../base/values.ts';
import { titleOfTarget } from '../../catalog/index.ts';
import type { View } from '../../read/index.ts';
import type { Plan } from '../plan/index.ts';
import type { WorkflowGraph } from './graph.ts';

const [WORKFLOWS, NODES] = ['workflow_job_templates', 'workflow_job_template_nodes'];
const KINDS = ['success', 'failure', 'always'];

interface State {
  nodes: Map<string, Item>;
  /** By the identifiers at their ends. Two nodes have one edge at most. */
  edges: Map<string, { from: string; to: string; kind: string }>;
}

async function stateOf(view: View, workflow: number): Promise<State> {
  const rows = await view.find(NODES, { workflow_job_template: workflow });
  const identifiers = new Map(rows.map(({ id, identifier }) => [id, String(identifier)]));
  const edges: State['edges'] = new Map();
  for (const row of rows) {
    for (const kind of KINDS) {
      for (const { id } of await view.members(NODES, row, `${kind}_nodes`)) {
        const [from, to] = [String(row.identifier), identifiers.get(id)];
        if (to !== undefined) edges.set(toJson([from, to]), { from, to, kind });
      }
    }
  }
  return { nodes: new Map(rows.map((row) => [String(row.identifier), row])), edges };
}

const runsOf = (node: Item | undefined, key: string): unknown =>
  dig(node, 'summary_fields', 'unified_job_template', key);

/** Lays the two states over each other. `edited` has the nodes that the plan writes to, by their endpoint and id. */
function compare(before: State, after: State, edited: ReadonlySet<string>): Omit<WorkflowGraph, 'title'> {
  const rows = new Map([...before.nodes, ...after.nodes]);
  const positions = new Map([...rows.keys()].map((identifier, index) => [identifier, index]));
  const nodes = [...rows].map(([identifier, row]): WorkflowGraph['nodes'][number] => {
    const [old, stays] = [before.nodes.get(identifier), after.nodes.has(identifier)];
    const changed =
      edited.has(`${NODES}/${row.id}`) ||
      edited.has(`workflow_approval_templates/${row.unified_job_template}`) ||
      old?.unified_job_template !== row.unified_job_template;
    return {
      identifier,
      runs: runsOf(row, 'name') as string | undefined,
      approval: runsOf(row, 'unified_job_type') === 'workflow_approval',
      mark: !old ? 'added' : !stays ? 'removed' : changed ? 'changed' : undefined,
    };
  });
  const edges = [...new Map([...before.edges, ...after.edges])].map(
    ([ends, { from, to, kind }]): WorkflowGraph['edges'][number] => {
      const old = before.edges.get(ends)?.kind;
      const was = old === kind ? undefined : old;
      const mark = !old ? 'added' : !after.edges.has(ends) ? 'removed' : was ? 'changed' : undefined;
      return { from: positions.get(from) ?? 0, to: positions.get(to) ?? 0, kind, was, mark };
    },
  );
  return { nodes, edges };
}

/** The workflows whose nodes or edges a plan changes. It has to be asked before the plan is applied. */
export async function graphsOf({ planner, operations, outcomes }: Plan): Promise<WorkflowGraph[]> {
  const writes = [...operations.values()].flat().filter((operation) => operation.action !== 'request');
  const edited = new Set(
    writes
      .filter((write) => !('member' in write && write.member.kind === NODES))
      .map(({ kind, id }) => `${kind}/${id}`),
  );
  const ids = new Set([
    ...outcomes.map(
      ({ entry, changes, id }) => changes.length > 0 && entry.module.resource?.endpoint === WORKFLOWS && id,
    ),
    ...writes.map(({ kind, key }) => kind === NODES && dig(key, 'workflow_job_template', 'id')),
  ]);
  // Only a task in check mode sees what is planned. The other sees the server as the plan read it.
  const [stored, planned] = [(await planner.open({})).view, (await planner.open({}, { check: true })).view];
  const graphs: WorkflowGraph[] = [];
  for (const id of [...ids].filter((one) => typeof one === 'number')) {
    const [workflow] = await planned.find(WORKFLOWS, { id });
    if (!workflow) continue;
    const before = planned.isPlanned(id) ? { nodes: new Map(), edges: new Map() } : await stateOf(stored, id);
    const { nodes, edges } = compare(before, await stateOf(planned, id), edited);
    const title = titleOfTarget(planner.catalog, planned.target(WORKFLOWS, workflow), 'workflow');
    if ([...nodes, ...edges].some(({ mark }) => mark)) graphs.push({ title, nodes, edges });
  }
  return graphs;
}
