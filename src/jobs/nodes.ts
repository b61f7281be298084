import { type Item, wordsOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import type { Client } from '../http/index.ts';
import type { Position } from './events.ts';

const APPROVAL_STATES: Record<string, string> = {
  pending: 'waiting for approval',
  successful: 'approved',
  failed: 'denied or timed out',
};

/** The identifier that the server gives to a node that was made without one. */
const GENERATED = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** A workflow job's nodes, in the order in which they started. */
export async function nodesOf(client: Client, workflow: Item): Promise<Item[]> {
  const nodes = await client.all(`workflow_jobs/${workflow.id}/workflow_nodes`);
  const turn = (node: Item): number => Number(node.job ?? Number.MAX_SAFE_INTEGER);
  return nodes.sort((a, b) => turn(a) - turn(b));
}

/** A line such as `[deploy] job 12 ("Deploy"): running`, or undefined until the workflow reaches the node. */
export function describeNode(node: Item): string | undefined {
  const job = dig(node, 'summary_fields', 'job') as Item | undefined;
  const tag = node.identifier && !GENERATED.test(String(node.identifier)) ? `[${node.identifier}] ` : '';
  if (!job) {
    const name = dig(node, 'summary_fields', 'unified_job_template', 'name') ?? 'a deleted template';
    return node.do_not_run ? `${tag}"${name}": not run` : undefined;
  }
  const state = (job.type === 'workflow_approval' && APPROVAL_STATES[String(job.status)]) || job.status;
  return `${tag}${wordsOf(job.type)} ${job.id} ("${job.name}"): ${state}`;
}

/** A line for each node that has changed since `position`. */
export async function* changedNodes(client: Client, workflow: Item, position: Position): AsyncGenerator<string> {
  for (const node of await nodesOf(client, workflow)) {
    const line = describeNode(node);
    if (line === undefined || line === position.nodes.get(node.id)) continue;
    position.nodes.set(node.id, line);
    yield `${line}\n`;
  }
}
