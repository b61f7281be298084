import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, own, withoutUndefined } from '../../base/values.ts';
import { type Params, spellingsOf } from '../../params/index.ts';
import { nodeOf, RELATED } from '../items.ts';
import { identifierOf, NODE_LISTS, SIMPLIFIED } from '../layers.ts';
import { mergedOptions, type Shape, withoutUnset } from './merge.ts';

const APPROVAL = 'workflow_approval';

/** The keys of a simplified node that say where to seek its template. */
const NARROWING = ['lookup_organization', 'unified_job_template_type'];

/** An overlay's simplified node in the full form, without the defaults that would override the node below. */
function inFullForm(patch: Fields, members: Params): Fields {
  const full = nodeOf(patch, members, undefined) as Fields;
  const narrowing = 'unified_job_template' in patch ? [] : NARROWING;
  const related = {
    ...(isMap(patch.related) && patch.related),
    ...filterValues(patch, (_, key) => RELATED.includes(key)),
  };
  return withoutUndefined({
    ...filterValues(patch, (_, key) => own(members, key) !== undefined || narrowing.includes(key)),
    ...full,
    all_parents_must_converge: patch.all_parents_must_converge,
    related,
  });
}

/** A node with an overlay's keys. It keeps its form, simplified or full. `patch` is in the full form. */
function mergedNode(base: Fields, patch: Fields, shape: Shape): Fields {
  const related = isMap(patch.related) ? patch.related : {};
  const node = mergedOptions(
    filterValues(base, (_, key) => !Object.hasOwn(related, key)),
    filterValues(patch, (_, key) => key !== 'related' || !(isMap(patch.related) || isEmpty(patch.related))),
    shape,
  );
  if (!isEmpty(related)) node.related = { ...(isMap(base.related) && base.related), ...related };
  const target = patch.unified_job_template;
  if (target === undefined) return node;
  // An approval is no reference but the node's own, so an overlay may give just its timeout.
  const below = isMap(base.approval_node) ? { ...base.approval_node, type: APPROVAL } : base.unified_job_template;
  const adjusts = isMap(target) && (target.type === APPROVAL || !(target.type || target.name || target.id));
  if (adjusts && isMap(below) && below.type === APPROVAL) node.unified_job_template = { ...below, ...target };
  return filterValues(node, (_, key) => key !== 'approval_node');
}

/** The nodes that an item lists, each with the key of its list and its place in that. */
export function nodesIn(item: unknown): { key: string; index: number; node: unknown }[] {
  return NODE_LISTS.flatMap((key) => {
    const nodes = dig(item, key);
    return isEmpty(nodes) ? [] : [nodes].flat().map((node, index) => ({ key, index, node }));
  });
}

/** A workflow's lists of nodes, with an overlay's nodes merged into those of the same identifier or else added. */
export function mergedNodes(base: Fields, patch: Fields, members: Params, { report }: Shape): Fields {
  const nodes = nodesIn(base);
  const unmatched = new Map(nodes.map((one) => [identifierOf(one.node), one]));
  for (const { key, index, node: given } of nodesIn(patch)) {
    const identifier = identifierOf(given);
    const below = identifier === undefined ? undefined : unmatched.get(identifier);
    // A second node of this identifier is added, and so reported as any duplicate is.
    unmatched.delete(identifier);
    const shape: Shape = {
      params: members,
      optionOf: (name) => spellingsOf(members).get(name) ?? name,
      report: (path, message) => report([key, index, ...path], message),
    };
    if (!isMap(given)) {
      nodes.push({ key, index, node: given });
      continue;
    }
    const { unset: _, ...node } = given;
    const rest = withoutUnset(isMap(below?.node) ? below.node : {}, given, shape);
    if (below) below.node = mergedNode(rest, key === SIMPLIFIED ? inFullForm(node, members) : node, shape);
    else nodes.push({ key, index, node });
  }
  const listOf = (simplified: boolean): unknown[] =>
    nodes.flatMap(({ key, node }) => ((key === SIMPLIFIED) === simplified ? [node] : []));
  return filterValues({ [SIMPLIFIED]: listOf(true), workflow_nodes: listOf(false) }, (list) => list.length > 0);
}
