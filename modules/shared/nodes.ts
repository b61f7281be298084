import { dig, type Fields, type Item, isEmpty, p, type SideEffect, type TowerModule } from '../../src/kit.ts';
import { promptFields } from './prompts.ts';

export const NODES = 'workflow_job_template_nodes';

/** Ascender can run a failed node again. */
export const NODE_EXTENSIONS = { max_retries: { type: 'integer' } };

export const edges = {
  success_nodes: p.refs(NODES, { field: false, help: 'Identifiers of the nodes to run when this one succeeds.' }),
  failure_nodes: p.refs(NODES, { field: false, help: 'Identifiers of the nodes to run when this one fails.' }),
  always_nodes: p.refs(NODES, { field: false, help: 'Identifiers of the nodes to run after this one in any case.' }),
};

export type Edge = keyof typeof edges;

export const EDGES = Object.keys(edges) as Edge[];

export const nodeFields = {
  identifier: p.string({ required: true, help: 'Name of the node within its workflow.' }),
  unified_job_template: p.ref('unified_job_templates', {
    help: 'Template, workflow, project or inventory source that it runs.',
  }),
  all_parents_must_converge: p.boolean({
    help: 'Run only when all its parent nodes have ended as their links require. Otherwise one is enough.',
  }),
  ...promptFields,
};

/** The server drops the prompts of a new node that runs nothing, so they would be a change again in the next run. */
export function dropIdlePrompts(module: TowerModule, identifier: string, fields: Fields, target: unknown): void {
  const idle = target ? [] : Object.keys(promptFields).filter((field) => !isEmpty(fields[field]));
  for (const field of idle) fields[field] = undefined;
  if (idle.length) module.warn(`The node "${identifier}" runs no template, so this has no effect: ${idle.join(', ')}.`);
}

/** Makes the node an approval with this name, description and timeout, and gives the approval. */
export async function convergeApproval(module: TowerModule, node: Item, fields: Fields): Promise<Item> {
  const approvalOf = (row: Item | null): Item | null => {
    const target = dig(row, 'summary_fields', 'unified_job_template') as Item | undefined;
    return target?.unified_job_type === 'workflow_approval' ? target : null;
  };
  const existing = approvalOf(node);
  const find = async (): Promise<Item | null> => approvalOf(await module.get_one(NODES, { id: node.id }));
  const via = `${NODES}/${node.id}/create_approval_template`;
  // The node's row holds the approval's fields, and is out of date once they are written.
  const reread = (): void => module.invalidate();
  const effects = (approval: Item): SideEffect[] => {
    const unified_job_template = { ...approval, unified_job_type: 'workflow_approval' };
    const summary_fields = { ...(node.summary_fields as Fields), unified_job_template };
    return [{ endpoint: NODES, item: node, fields: { unified_job_template: approval.id, summary_fields } }];
  };
  const options = { via, find, effects, on_create: reread, on_update: reread, handle_response: false } as const;
  return (await module.create_or_update_if_needed('workflow_approval_templates', existing, fields, options)).item;
}
