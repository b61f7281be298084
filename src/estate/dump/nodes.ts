// How a dump writes a workflow's nodes, whose identifiers often say nothing: the web UI gives each a random one.
import { createHash } from 'node:crypto';
import { wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isMap, mapLeaves, mapValues, toJson } from '../../base/values.ts';
import { compareText } from './names.ts';
import { Secret } from './secrets.ts';

export const EDGES = ['success_nodes', 'failure_nodes', 'always_nodes'];

function isGenerated(identifier: unknown): identifier is string {
  return typeof identifier === 'string' && /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(identifier);
}

function childrenOf(node: Fields, edge: string): unknown[] {
  return [dig(node, 'related', edge) ?? []].flat();
}

/** A node with each of its lists of edges changed. */
function withEdges(node: Fields, change: (identifiers: unknown[]) => unknown[]): Fields {
  if (!isMap(node.related)) return node;
  const related = mapValues(node.related, (one, key) =>
    EDGES.includes(key) && Array.isArray(one) ? change(one) : one,
  );
  return { ...node, related };
}

function whatItRuns({ unified_job_template: target }: Fields): string {
  if (!target) return 'runs nothing';
  const { name, type } = isMap(target) ? target : { name: target, type: undefined };
  if (type === 'workflow_approval') return `waits for the approval "${name}"`;
  return type ? `runs the ${wordsOf(type)} "${name}"` : `runs "${name}"`;
}

/**
 * Sorts nodes by their identifiers. Generated ones differ between servers, so those nodes are sorted by what they run,
 * and then by a digest of their options and of all that follows them.
 */
function sorted(nodes: readonly Fields[]): Fields[] {
  const byIdentifier = new Map(nodes.map((node) => [node.identifier, node]));
  const keys = new Map<unknown, string>();
  const keyOf = (identifier: unknown): string => {
    const node = byIdentifier.get(identifier);
    if (!node || !isGenerated(identifier)) return String(identifier);
    if (!keys.has(identifier)) {
      // Set first, so that a cycle ends here.
      keys.set(identifier, '');
      const options = filterValues(node, (_, key) => key !== 'identifier');
      const whole = withEdges(options, (children) => children.map(keyOf).sort());
      const text = toJson(mapLeaves(whole, (leaf) => (leaf instanceof Secret ? null : leaf)));
      keys.set(identifier, `${whatItRuns(node)}\0${createHash('sha256').update(text).digest('hex')}`);
    }
    return keys.get(identifier) as string;
  };
  return nodes.toSorted((a, b) => compareText(keyOf(a.identifier), keyOf(b.identifier)));
}

/** The items of nodes, each after all its parents. A branch is followed as far as it goes, that of success first. */
export function inGraphOrder(items: readonly Fields[]): Fields[] {
  const nodes = sorted(items);
  const children = new Map(
    nodes.map((node) => {
      const lists = EDGES.map((edge) => childrenOf(node, edge));
      return [node, lists.flatMap((list) => nodes.filter(({ identifier }) => list.includes(identifier)))];
    }),
  );
  const waiting = new Map(nodes.map((node) => [node, 0]));
  const count = (node: Fields, step: number): number =>
    waiting.set(node, (waiting.get(node) ?? 0) + step).get(node) ?? 0;
  for (const child of [...children.values()].flat()) count(child, 1);

  const order = new Set<Fields>();
  const stack = nodes.filter((node) => !waiting.get(node)).reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    order.add(node);
    for (const child of children.get(node)?.toReversed() ?? []) if (count(child, -1) === 0) stack.push(child);
  }
  // The nodes of a cycle never come up, and go last.
  const all = [...new Set([...order, ...nodes])];
  const place = (identifier: unknown): number => all.findIndex((node) => node.identifier === identifier);
  return all.map((node) => withEdges(node, (list) => list.toSorted((a, b) => place(a) - place(b))));
}

/** A workflow's nodes, in which `note` has replaced each generated identifier, also where an edge names it. */
export function withNotes(nodes: readonly unknown[], note: (identifier: string, text: string) => unknown): unknown[] {
  const texts = new Map(nodes.filter(isMap).map((node) => [node.identifier, whatItRuns(node)]));
  const noted = (identifier: unknown): unknown => {
    const text = texts.get(identifier);
    return text && isGenerated(identifier) ? note(identifier, text) : identifier;
  };
  return nodes.map((node) =>
    isMap(node) && 'identifier' in node
      ? withEdges({ ...node, identifier: noted(node.identifier) }, (list) => list.map(noted))
      : node,
  );
}
