import { defineResource, dig, type Fields, type Item, mapValues, p, type Rows } from '../src/kit.ts';
import { convergeEdges, edgesOf, plannedGraph } from './shared/edges.ts';
import { convergeApproval, dropIdlePrompts, EDGES, edges, NODE_EXTENSIONS, NODES, nodeFields } from './shared/nodes.ts';
import { update_secrets } from './shared/options.ts';
import { promptRelations } from './shared/prompts.ts';
import { qualified, unified_job_template_type } from './shared/qualified.ts';
import { refusedCredential, refusedPrompts } from './shared/saved-prompts.ts';

/** What a node runs, as far as its own row says. */
function targetOf(node: Item): Item | undefined {
  const summary = dig(node, 'summary_fields', 'unified_job_template') as Item | undefined;
  return summary && { ...summary, url: dig(node, 'related', 'unified_job_template') };
}

/** The nodes that a deleted node led to no longer wait for it. One that has no other parent runs at once. */
async function followersOf(node: Item, rows: Rows): Promise<{ broken: { row: Item; lacks: string }[] }> {
  const ids = (await Promise.all(EDGES.map((edge) => rows.members(NODES, node, edge)))).flat().map(({ id }) => id);
  const followers = await Promise.all(ids.map((id) => rows.find(NODES, { id })));
  return { broken: followers.flat().map((row) => ({ row, lacks: 'parent node' })) };
}

/** The options with no edges, and an approval with no description or timeout, where those are left out. */
function withBlanks<A extends { approval_node?: Fields | undefined }>(args: A): A {
  const approval_node = args.approval_node && { description: '', timeout: 0, ...args.approval_node };
  return { ...mapValues(edges, () => []), ...args, approval_node };
}

export const workflow_job_template_node = defineResource({
  endpoint: NODES,
  summary: 'Create, update or delete one node of a workflow.',
  identity: ['identifier', 'workflow_job_template'],
  joins: { SOURCE: 'the workflow', TARGET: 'what the node runs' },
  returns: { workflow_node_id: 'With approval_node: the same as id.' },
  rules: {
    exclusive: [['unified_job_template', 'approval_node']],
    needs: [{ state: 'present', oneOf: ['unified_job_template', 'approval_node', ...EDGES] }],
  },
  traits: {
    copiedWithHolder: true,
    inline: 'workflow_nodes',
    extensions: NODE_EXTENSIONS,
    // The server and its web UI give a UUID to a node that is made without an identifier.
    hasGeneratedName: ({ identifier }) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(String(identifier)),
    onDelete: followersOf,
    refuses: { fields: refusedPrompts, credentials: refusedCredential },
    reverseFilters: {
      unified_job_template: 'workflowjobtemplatenodes',
      inventory: 'workflowjobtemplatenodes',
      credentials: 'workflowjobtemplatenodes',
      execution_environment: 'workflowjobtemplatenode_as_prompt',
      labels: 'workflowjobtemplatenode_labels',
    },
  },
  params: {
    ...nodeFields,
    workflow_job_template: p.ref('workflow_job_templates', {
      required: true,
      aliases: ['workflow'],
      help: 'Workflow that it is in.',
    }),
    organization: p.ref('organizations', { field: false, help: 'Organization that the workflow is in.' }),
    lookup_organization: p.ref('organizations', {
      field: false,
      help: 'Organization that unified_job_template is in.',
    }),
    unified_job_template_type,
    approval_node: p.object(
      {
        name: p.string({ required: true, help: 'Name of the approval.' }),
        description: p.string({ help: 'Description of the approval.' }),
        timeout: p.integer({ help: 'Seconds after which it counts as denied; 0 for never.' }),
      },
      { field: false, lenient: true, help: 'Makes the node an approval.' },
    ),
    ...edges,
    ...promptRelations,
    update_secrets,
  },
  prepare: (args) => {
    const by = { type: args.unified_job_template_type, organization: args.lookup_organization };
    return { ...args, unified_job_template: args.approval_node ? undefined : qualified(args.unified_job_template, by) };
  },
  ends: (node, { parents }) => ({ SOURCE: parents?.workflow_job_template as Item, TARGET: targetOf(node) }),
  async run({ module, args: given, existing, exact, around, fields, converge }) {
    const args = exact ? withBlanks(given) : given;
    const workflow = around.parents?.workflow_job_template as Item;
    const linked = EDGES.some((edge) => args[edge]);
    const others = linked ? await module.get_all(NODES, { workflow_job_template: workflow }) : [];
    const graph = await plannedGraph(module, others, new Map([[args.identifier.trim(), edgesOf(args)]]));
    const runs = !args.approval_node && { ...existing, ...fields }.unified_job_template;
    dropIdlePrompts(module, args.identifier, fields, runs);
    const { item } = await converge();
    const approval = args.approval_node && (await convergeApproval(module, item, args.approval_node));
    if (linked) await convergeEdges(module, [...others.filter(({ id }) => id !== item.id), item], graph);
    const target = fields.unified_job_template as Item | undefined;
    const stored = approval ? { url: targetOf(item)?.url, ...approval } : targetOf(item);
    module.offer({ SOURCE: workflow, TARGET: target ?? stored });
    return module.finish({ id: item.id, workflow_node_id: args.approval_node && item.id });
  },
  examples: [
    {
      title: 'Add a first step to a workflow',
      args: {
        identifier: 'greet',
        workflow_job_template: 'Rollout',
        unified_job_template: 'Say hello',
        always_nodes: ['sync'],
      },
    },
    {
      title: 'Add an approval',
      args: { identifier: 'sign-off', workflow_job_template: 'Rollout', approval_node: { name: 'Looks right?' } },
    },
  ],
});
