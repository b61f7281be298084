import {
  type Args,
  type Fields,
  filterValues,
  InputError,
  type Item,
  isEmpty,
  isMap,
  mapValues,
  p,
  payloadOf,
  Refusal,
  type Result,
  type Surroundings,
  type TowerModule,
  withoutUndefined,
} from '../../src/kit.ts';
import { convergeEdges, edgesOf, plannedGraph } from './edges.ts';
import { convergeApproval, dropIdlePrompts, edges, NODE_EXTENSIONS, NODES, nodeFields } from './nodes.ts';
import { promptFields, promptRelations } from './prompts.ts';

const related = { ...edges, ...promptRelations };

const exportedApproval = p.map({
  field: false,
  help: 'Makes the node an approval. Give a name, description and timeout, as in an export.',
});

/**
 * What a node runs. Some playbooks have the node's prompts one level too deep, in this key, where awx.awx ignores them.
 * They cannot be slips for a part of the key, so they get a warning and are no error.
 */
const runs: typeof nodeFields.unified_job_template = {
  ...nodeFields.unified_job_template,
  decode(value, place) {
    if (!isMap(value) || value.id !== undefined) return nodeFields.unified_job_template.decode(value, place);
    const parts = ['timeout', ...((value.type ?? 'inventory_source') === 'inventory_source' ? ['inventory'] : [])];
    const misplaced = Object.keys(value).filter(
      (key) => (key in promptFields || key === 'related') && !parts.includes(key),
    );
    for (const key of misplaced)
      place.warnings.push({
        path: [...place.path, key],
        message: 'belongs to the node, beside unified_job_template. Move it out of unified_job_template, one level up.',
      });
    return nodeFields.unified_job_template.decode(
      filterValues(value, (_, key) => !misplaced.includes(key)),
      place,
    );
  },
};

const members = {
  ...nodeFields,
  unified_job_template: runs,
  related: p.object(
    { ...related, create_approval_template: exportedApproval },
    {
      field: false,
      lenient: true,
      help: 'The nodes that follow it (success_nodes and so on), and its credentials, labels and instance groups.',
    },
  ),
  state: p.choice(['present', 'absent', 'exists'], { field: false, help: 'absent deletes the node.' }),
  workflow_job_template: p.raw({
    field: false,
    help: 'Ignored. It is accepted so that nodes can be copied from an export.',
  }),
  natural_key: p.raw({ field: false, help: 'Ignored. It is accepted so that nodes can be copied from an export.' }),
};

export const inlineNode = p.object(members, {
  lenient: true,
  rows: { endpoint: NODES, extensions: NODE_EXTENSIONS },
  help: 'A node.',
});

type Node = Args<typeof members>;

/** What a new node has, and so what a replaced one must go back to. */
const BLANK = {
  ...mapValues(promptFields, () => null),
  extra_data: {},
  unified_job_template: null,
  all_parents_must_converge: false,
};
const BLANK_RELATED = mapValues(related, () => []);

function approvalOf({ unified_job_template: key, related }: Node, replace: boolean): Fields | undefined {
  const target = isMap(key) && key.type === 'workflow_approval' ? key : related?.create_approval_template;
  if (!target || isEmpty(target)) return undefined;
  const timeout = isEmpty(target.timeout) ? undefined : Number(target.timeout);
  return {
    ...(replace && { description: '', timeout: 0 }),
    ...withoutUndefined({ name: target.name, description: target.description, timeout }),
  };
}

/** Says which of the workflow's nodes a refusal is about. */
function atNode(error: unknown, index: number): unknown {
  if (!(error instanceof Refusal)) return error;
  const placed = error.problems.map(({ path = [], message }) => ({
    path: ['workflow_nodes', index, ...(String(path[0]) in related ? ['related'] : []), ...path],
    message,
  }));
  return new Refusal(placed);
}

/**
 * Resolves and checks a workflow's nodes without writing, and gives the function that writes them.
 * With `replace`, the workflow ends with exactly these nodes, and they with exactly these options.
 */
export async function prepareNodes(
  module: TowerModule,
  workflow: Item | null,
  given: readonly Node[],
  { replace, around }: { replace: boolean; around: Surroundings },
): Promise<(workflow: Item) => Promise<Partial<Result>[]>> {
  const identifiers = given.map(({ identifier }) => identifier.trim());
  const twice = identifiers.findIndex((identifier, index) => identifiers.indexOf(identifier) < index);
  if (twice >= 0)
    throw new InputError([
      { path: ['workflow_nodes', twice, 'identifier'], message: `"${identifiers[twice]}" is used twice.` },
    ]);
  const nodesOf = async (of: Item | null): Promise<Item[]> =>
    of ? module.get_all(NODES, { workflow_job_template: of }) : [];
  const stored = await nodesOf(workflow);
  const wanted = await Promise.all(
    given
      .filter(({ state }) => state !== 'absent')
      .map(async (node) => {
        const approval = approvalOf(node, replace);
        const { identifier, all_parents_must_converge, ...running } = { ...(replace && BLANK), ...node };
        const relations = { ...(replace && BLANK_RELATED), ...node.related };
        // An approval runs nothing, so it has no prompts.
        const options = { identifier, all_parents_must_converge, ...(!approval && { ...running, ...relations }) };
        const item = stored.find((one) => one.identifier === identifier.trim());
        const existing = item && { endpoint: NODES, item };
        const payload = await payloadOf(module, { ...members, ...related }, options, around, existing);
        // What is no option of a node is a field that the server has said it has.
        Object.assign(
          payload.fields,
          filterValues(node, (_, key) => !Object.hasOwn(members, key)),
        );
        return { identifier: identifier.trim(), state: node.state, approval, edges: edgesOf(relations), ...payload };
      }),
  );
  const declared = new Map(wanted.map(({ identifier, edges }) => [identifier, edges]));
  const stays = ({ identifier }: Item): boolean =>
    declared.has(String(identifier)) || !(replace || identifiers.includes(String(identifier)));
  const kept = stored.filter(stays);
  for (const { identifier, state } of wanted)
    if (state === 'exists' && kept.some((node) => node.identifier === identifier)) declared.set(identifier, {});
  const graph = await plannedGraph(module, kept, declared);

  return async (written) => {
    const step = { handle_response: false } as const;
    // A copy starts with the nodes of its source, which is what `workflow` then is.
    const found = await nodesOf(workflow && written);
    for (const node of found.filter((one) => !stays(one))) await module.delete_if_needed(NODES, node, step);
    const staying = found.every(stays) ? found : await nodesOf(written);
    const nodes = new Map(staying.map((node) => [String(node.identifier), node]));
    const results: Partial<Result>[] = [];
    for (const { identifier, state, approval, fields, associations } of wanted) {
      const existing = nodes.get(identifier) ?? null;
      if (existing && state === 'exists') continue;
      dropIdlePrompts(module, identifier, fields, { ...existing, ...fields }.unified_job_template);
      const all = { ...fields, workflow_job_template: written };
      const { changed, item } = await module
        .create_or_update_if_needed(NODES, existing, all, { associations, enforced: replace, ...step })
        .catch((error: unknown) => Promise.reject(atNode(error, identifiers.indexOf(identifier))));
      if (approval) await convergeApproval(module, item, approval);
      nodes.set(identifier, item);
      results.push({ changed, id: item.id, name: identifier });
    }
    await convergeEdges(module, [...nodes.values()], graph);
    return results;
  };
}
