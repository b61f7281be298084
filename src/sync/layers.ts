// An item that overlays were merged into stands in several files. These functions find which of them gave a value.
import { dig, type Path } from '../base/paths.ts';
import { type Fields, isMap, leavesOf, mapValues } from '../base/values.ts';
import { Unsafe } from '../base/yaml.ts';
import { keyOf } from '../core/index.ts';
import { writtenNode } from './items.ts';
import type { ListItem } from './reader.ts';

export const SIMPLIFIED = 'simplified_workflow_nodes';

/** The keys under which a workflow's item may list its nodes. */
export const NODE_LISTS = [SIMPLIFIED, 'workflow_nodes', 'schema'];

export function identifierOf(node: unknown): string | undefined {
  return keyOf(dig(node, 'identifier'));
}

/** The path to an item's node of this identifier, if it has one. */
export function pathToNode(item: unknown, identifier: string | undefined): Path | undefined {
  for (const path of [...NODE_LISTS.map((key) => [key]), ['related', 'workflow_nodes']]) {
    const nodes = dig(item, ...path);
    const index = Array.isArray(nodes) ? nodes.findLastIndex((node) => identifierOf(node) === identifier) : -1;
    if (index >= 0) return [...path, index];
  }
  return undefined;
}

/** How many steps of a path a value lacks. A list or a text is replaced whole, so it answers for all that is in it. */
export function stepsMissing(value: unknown, [step, ...rest]: Path): number {
  if (step === undefined || !isMap(value)) return 0;
  return Object.hasOwn(value, step) ? stepsMissing(value[step], rest) : rest.length + 1;
}

/** Maps as they were written, laid over each other. A map that is tagged `!unsafe` passes the tag on to its values. */
function stacked(maps: readonly unknown[]): Fields {
  const opened = maps.map((map) =>
    map instanceof Unsafe && isMap(map.value) ? mapValues(map.value, (value) => new Unsafe(value)) : map,
  );
  return Object.fromEntries(opened.filter(isMap).flatMap(Object.entries));
}

/** What a merged item would look like if it were written in one place, as far as its `!unsafe` tags go. */
export function writtenAsOne(item: Fields, layers: readonly ListItem[]): Fields {
  const nodeIn = ({ item: given, written }: ListItem, node: unknown): unknown => {
    const path = pathToNode(given, identifierOf(node));
    return path && writtenNode(dig(written, ...path.slice(0, -1)), node, Number(path.at(-1)));
  };
  const written = stacked(layers.map((layer) => layer.written));
  for (const key of NODE_LISTS) {
    const nodes = item[key];
    if (Array.isArray(nodes)) written[key] = nodes.map((node) => stacked(layers.map((layer) => nodeIn(layer, node))));
  }
  return written;
}

/** The texts that are tagged `!unsafe` in any of these items. */
export function literalsIn(layers: readonly Pick<ListItem, 'written'>[]): unknown[] {
  return leavesOf(layers.map(({ written }) => written)).flatMap((leaf) => (leaf instanceof Unsafe ? [leaf.value] : []));
}
