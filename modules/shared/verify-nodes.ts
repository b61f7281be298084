import { didYouMean, dig, type Fields, isKnown, isMap, nameOf, type Place } from '../../src/kit.ts';
import { cycleIn, type Graph } from './edges.ts';
import { EDGES } from './nodes.ts';

/** Finds what is wrong with a workflow's nodes and edges, whichever nodes the server has already. */
export function verifyNodes(
  { workflow_nodes, destroy_current_nodes, state }: Fields,
  { problems, warnings }: Place,
): void {
  const nodes: unknown[] = Array.isArray(workflow_nodes) ? workflow_nodes : [];
  const states = new Map<string, unknown>();
  const named = [...nodes.entries()].flatMap(([index, node]) =>
    isMap(node) && typeof node.identifier === 'string'
      ? [{ node, path: ['workflow_nodes', index], identifier: node.identifier.trim() }]
      : [],
  );
  for (const { node, path, identifier } of named) {
    if (states.has(identifier))
      problems.push({ path: [...path, 'identifier'], message: `"${identifier}" is used twice.` });
    states.set(identifier, node.state);
  }

  const graph: Graph = new Map();
  // A node with `state: exists` keeps the edges that it has on the server.
  for (const { node, path, identifier } of named.filter(({ node }) => (node.state ?? 'present') === 'present')) {
    const kinds = new Map<string, string>();
    for (const edge of EDGES) {
      for (const [index, ref] of [dig(node, 'related', edge) ?? []].flat().entries()) {
        if (!isKnown(ref)) continue;
        const child = isMap(ref) ? nameOf(ref) : String(ref);
        const lead = (list: Place['problems'], why: string): unknown =>
          list.push({ path: [...path, 'related', edge, index], message: `leads to "${child}"${why}` });
        if (states.get(child) === 'absent') lead(problems, ', which is deleted.');
        else if (!states.has(child) && named.length === nodes.length) {
          const hint = didYouMean(child, states.keys());
          if (destroy_current_nodes === true || state === 'enforced')
            lead(problems, `, which is not a node of the workflow.${hint}`);
          else lead(warnings, `, which is not declared, and so must be on the server already.${hint}`);
        }
        if ((kinds.get(child) ?? edge) !== edge)
          lead(
            problems,
            ' by two kinds of edge. List it in only one of success_nodes, failure_nodes and always_nodes.',
          );
        kinds.set(child, edge);
      }
    }
    graph.set(identifier, { always_nodes: [...kinds.keys()] });
  }
  const cycle = cycleIn(graph);
  const { path } = named.find(({ identifier }) => identifier === cycle?.[0]) ?? {};
  if (cycle) problems.push({ path, message: `the nodes form a cycle: ${cycle.join(' -> ')}.` });
}
