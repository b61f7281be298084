import { InputError, type Item, isMap, nameOf, type Ref, type TowerModule } from '../../src/kit.ts';
import { EDGES, type Edge, NODES } from './nodes.ts';

/** By identifier, each node's children under each kind of edge. A kind that is left out is not managed. */
export type Graph = Map<string, Partial<Record<Edge, string[]>>>;

/** A node's declared edges as identifiers, however its children were named. */
export function edgesOf(options: Partial<Record<Edge, Ref[]>>): Partial<Record<Edge, string[]>> {
  const identify = (child: Ref): string => (isMap(child) ? nameOf(child) : String(child));
  return Object.fromEntries(EDGES.flatMap((edge) => (options[edge] ? [[edge, options[edge].map(identify)]] : [])));
}

export function cycleIn(graph: Graph): string[] | undefined {
  const clear = new Set<string>();
  const visit = (node: string, trail: string[]): string[] | undefined => {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node];
    if (clear.has(node)) return undefined;
    for (const child of Object.values(graph.get(node) ?? {}).flat()) {
      const cycle = visit(child, [...trail, node]);
      if (cycle) return cycle;
    }
    clear.add(node);
    return undefined;
  };
  return [...graph.keys()].reduce<string[] | undefined>((cycle, node) => cycle ?? visit(node, []), undefined);
}

/**
 * The whole graph once `declared` is laid over the nodes that stay. It is checked here, before any write,
 * since the server would refuse a bad edge only after the good ones.
 */
export async function plannedGraph(module: TowerModule, staying: readonly Item[], declared: Graph): Promise<Graph> {
  const identifiers = new Map(staying.map(({ id, identifier }) => [id, String(identifier)]));
  const graph: Graph = new Map(declared);
  for (const node of staying) {
    const wanted = declared.get(String(node.identifier)) ?? {};
    const moved = Object.values(wanted).flat();
    const kinds: Partial<Record<Edge, string[]>> = {};
    for (const edge of EDGES) {
      const children = (await module.get_members(NODES, node, edge)).flatMap(({ id }) => identifiers.get(id) ?? []);
      // Two nodes have one edge at most, so declaring it replaces one of another kind.
      kinds[edge] = wanted[edge] ?? children.filter((child) => !moved.includes(child));
    }
    graph.set(String(node.identifier), kinds);
  }
  const faults = [...declared].flatMap(([node, kinds]) =>
    Object.values(kinds)
      .flatMap((children) => [...new Set(children)])
      .flatMap((child, index, all) => {
        if (!graph.has(child)) return [`The node "${node}" leads to "${child}", which is not a node of the workflow.`];
        return all.indexOf(child) < index
          ? [
              `The node "${node}" leads to "${child}" by two kinds of edge. List it in only one of success_nodes, failure_nodes and always_nodes.`,
            ]
          : [];
      }),
  );
  const cycle = faults.length ? undefined : cycleIn(graph);
  if (cycle) faults.push(`The nodes would form a cycle: ${cycle.join(' -> ')}.`);
  if (faults.length) throw new InputError(faults.map((message) => ({ message })));
  return graph;
}

/** Gives the nodes the graph's edges. All stale ones go first, or a reversed edge would be refused as a cycle. */
export async function convergeEdges(module: TowerModule, nodes: readonly Item[], graph: Graph): Promise<void> {
  const byIdentifier = new Map(nodes.map((node) => [String(node.identifier), node]));
  const lists = nodes.flatMap((node) =>
    EDGES.map((edge) => {
      const children = graph.get(String(node.identifier))?.[edge] ?? [];
      return { node, edge, wanted: children.flatMap((child) => byIdentifier.get(child) ?? []) };
    }),
  );
  for (const { node, edge, wanted } of lists) {
    const remove = (await module.get_members(NODES, node, edge)).filter(
      ({ id }) => !wanted.some((child) => child.id === id),
    );
    await module.associate_if_needed(NODES, node, { [edge]: { remove } });
  }
  for (const { node, edge, wanted } of lists)
    await module.associate_if_needed(NODES, node, { [edge]: { add: wanted } });
}
