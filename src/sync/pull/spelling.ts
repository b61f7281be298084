// A file may spell an item in many ways. To be compared key by key, the server's item is given the same spelling.
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues, own } from '../../base/values.ts';
import { fieldOf, type Module } from '../../core/index.ts';
import type { Param, Params } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';
import { optionOf } from '../items.ts';

const [NODES, SIMPLIFIED] = ['workflow_nodes', 'simplified_workflow_nodes'];

/** The option that a key stands for. An export has the server's name for it. */
export function optionFor(key: string, { module, dialect = {} }: ConfigEntry): string {
  const { params } = module;
  const option = optionOf(key, module, dialect);
  return own(params, option) ? option : (Object.keys(params).find((name) => fieldOf(params, name) === key) ?? key);
}

function simplifiedParam({ params }: Module): Param | undefined {
  const nodes = params[NODES];
  const members = nodes?.element?.members;
  return (
    members &&
    ({ ...nodes, element: { ...nodes.element, members: { ...members, ...members.related?.members } } } as Param)
  );
}

/** The option behind each key that this item has or could have. */
export function paramsOf(entry: ConfigEntry): Params {
  const { module, item = {} } = entry;
  const keys = Object.keys({ ...module.params, ...item, ...(isMap(item.related) && item.related) });
  const params = Object.fromEntries(keys.map((key) => [key, own(module.params, optionFor(key, entry))]));
  const more = { [SIMPLIFIED]: simplifiedParam(module), related: { kind: 'object', members: params } };
  return filterValues<unknown>({ ...params, ...more }, Boolean) as Params;
}

/** A node as an item of `simplified_workflow_nodes`. What `model` has under `related` stays there. */
function simplified({ related = {}, ...node }: Fields, model: unknown): Fields {
  const isNested = (_: unknown, key: string): boolean => dig(model, 'related', key) !== undefined;
  const nested = filterValues(related as Fields, isNested);
  const flat = { ...node, ...filterValues(related as Fields, (_, key) => !isNested(_, key)) };
  const isApproval = (of: unknown): boolean => dig(of, 'unified_job_template', 'type') === 'workflow_approval';
  const entries = Object.entries({ ...flat, ...(!isEmpty(nested) && { related: nested }) }).map(([key, value]) =>
    key === 'unified_job_template' && isApproval(node) && !isApproval(model)
      ? ['approval_node', filterValues(value as Fields, (_, part) => part !== 'type')]
      : [key, value],
  );
  return Object.fromEntries(entries);
}

/** An item of a dump with the keys that the entry's own item uses: its aliases, its `related` and its form of nodes. */
export function speltLike(dumped: Fields, entry: ConfigEntry): Fields {
  const { item = {}, module } = entry;
  const keyIn = (map: unknown, option: string): string | undefined =>
    Object.keys(isMap(map) ? map : {}).find((key) => optionFor(key, entry) === option);
  const options = mapValues(dumped, (value, option) =>
    // The roles take a list of tags where the server keeps one text.
    module.params[option]?.kind === 'string' &&
    typeof value === 'string' &&
    Array.isArray(item[keyIn(item, option) ?? ''])
      ? value.split(',')
      : value,
  );
  if (SIMPLIFIED in item && Array.isArray(options[NODES])) {
    const find = (list: unknown, node: unknown): unknown =>
      [list].flat().find((one) => String(dig(one, 'identifier')) === dig(node, 'identifier'));
    const [nodes, full] = [options[NODES] as Fields[], item[keyIn(item, NODES) ?? '']];
    options[NODES] = full && nodes.filter((node) => find(full, node));
    options[SIMPLIFIED] = nodes.flatMap((node) =>
      find(full, node) ? [] : [simplified(node, find(item[SIMPLIFIED], node))],
    );
  }
  const [spelt, related]: [Fields, Fields] = [{}, {}];
  for (const [option, value] of Object.entries(filterValues(options, (one) => one !== undefined))) {
    const [key, nested] = [keyIn(item, option), keyIn(item.related, option)];
    if (nested && !key) related[nested] = value;
    else spelt[key ?? option] = value;
  }
  return { ...spelt, ...(isMap(item.related) && { related }) };
}
