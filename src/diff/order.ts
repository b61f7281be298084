/** A dependency of one node of a graph on another. */
export interface Need {
  on: number;
  /** The option that makes the reference, if it can be set in a second pass to break a cycle. */
  option?: string | undefined;
  /** The node only has to wait for the other one, and runs even if that fails. */
  loose?: boolean | undefined;
}

/** One run of a node. In a cycle a node has two: `first` leaves out the `deferred` options, `second` is whole. */
export interface Step {
  node: number;
  pass: 'only' | 'first' | 'second';
  deferred: string[];
  /** The steps that must end before this one starts. */
  after: Step[];
  /** Those of them that must succeed. */
  needs: Step[];
}

/**
 * The strongly connected components of a graph, each after those that it leads to.
 * This is Tarjan's algorithm without recursion, because a chain of dependencies may be as long as the input.
 */
function components(edges: readonly (readonly number[])[]): number[][] {
  const groups: number[][] = [];
  const open: number[] = [];
  const low = new Map<number, number>();
  const enter = (node: number): { node: number; depth: number; next: number } => {
    low.set(node, open.length);
    return { node, depth: open.push(node) - 1, next: 0 };
  };
  for (const root of edges.keys()) {
    const trail = low.has(root) ? [] : [enter(root)];
    for (let at = trail.at(-1); at; at = trail.at(-1)) {
      const target = edges[at.node]?.[at.next];
      if (target === undefined) {
        trail.pop();
        if (low.get(at.node) !== at.depth) continue;
        groups.push(open.splice(at.depth));
        for (const node of groups.at(-1) ?? []) low.set(node, Infinity);
      } else if (low.has(target)) {
        low.set(at.node, Math.min(low.get(at.node) ?? 0, low.get(target) ?? 0));
        at.next++;
      } else trail.push(enter(target));
    }
  }
  return groups;
}

function ranksOf(edges: readonly (readonly number[])[]): number[] {
  const ranks: number[] = [];
  for (const [rank, group] of components(edges).entries()) for (const node of group) ranks[node] = rank;
  return ranks;
}

/** The steps that run every node, each after those that it depends on. */
export function stepsOf(graph: readonly (readonly Need[])[]): Step[] {
  const cycle = ranksOf(graph.map((needs) => needs.map(({ on }) => on)));
  const kept = graph.map((needs, node) => {
    const circular = needs.filter(({ on, option }) => option !== undefined && cycle[on] === cycle[node]);
    const deferred = [...new Set(circular.map(({ option }) => option as string))];
    return { deferred, needs: needs.filter(({ option }) => option === undefined || !deferred.includes(option)) };
  });
  // No order satisfies a cycle that is still left. Its nodes run anyway, so that each reports what it is missing.
  const unbroken = ranksOf(kept.map(({ needs }) => needs.map(({ on }) => on)));
  const stepOf = (node: number, pass: Step['pass'], deferred: string[] = []): Step => {
    return { node, pass, deferred, after: [], needs: [] };
  };
  const firsts = kept.map(({ deferred }, node) => stepOf(node, deferred.length ? 'first' : 'only', deferred));
  const lasts = firsts.map((first) => (first.pass === 'first' ? stepOf(first.node, 'second') : first));
  const link = (step: Step, { on, loose }: Need): void => {
    const [first, last] = [firsts[on], lasts[on]] as [Step, Step];
    // A node outside the cycle waits for both passes, but only the first, which creates the object, must succeed.
    step.after.push(cycle[on] === cycle[step.node] ? first : last);
    if (!loose) step.needs.push(first);
  };
  for (const [node, first] of firsts.entries()) {
    for (const need of kept[node]?.needs ?? []) if (unbroken[need.on] !== unbroken[node]) link(first, need);
    const last = lasts[node] as Step;
    if (last !== first) for (const need of [{ on: node }, ...(graph[node] ?? [])]) link(last, need);
  }
  const rankOf = ({ node, pass }: Step): number => (pass === 'second' ? Infinity : (unbroken[node] ?? 0));
  return [...new Set([...firsts, ...lasts])].sort(
    (a, b) => (cycle[a.node] ?? 0) - (cycle[b.node] ?? 0) || rankOf(a) - rankOf(b) || 0,
  );
}
