import { type Fields, filterValues, isEmpty, isMap, mapValues, withoutUndefined } from '../../base/values.ts';
import { type Item, type Module, nameOf, organizationOf, parseVariables, wordsOf } from '../../core/index.ts';
import { storedParams } from '../../core/reader.ts';
import type { Param, Params } from '../../params/index.ts';
import { isOrdered } from '../../plan/associations.ts';
import { MASK, same } from '../../plan/diff.ts';
import { formOf } from '../../plan/forms.ts';
import { compareText, inOrder, refTo, trailOf } from './names.ts';
import type { Scope } from './scope.ts';
import { holdsSecret, withoutSecrets } from './secrets.ts';

const NODES = 'workflow_job_template_nodes';

/** The object whose options are being written. */
interface Subject {
  scope: Scope;
  endpoint: string;
  row: Item;
  /** The organization in which its references are sought first. */
  near: number | null;
  /** What its secrets are named after. Undefined if its module cannot do without them. */
  trail: readonly string[] | undefined;
}

/** The database does not keep the order of a map's keys. */
export function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(mapValues(value, sortKeys)).sort(([a], [b]) => compareText(a, b)));
}

function isDefault(value: unknown, param: Param): boolean {
  const initial = param.default ?? param.initial;
  if (value === undefined || value === null || same(value, {})) return true;
  if (initial !== undefined) return same(value, initial);
  return isEmpty(value) || (!param.nullable && (value === false || value === 0));
}

/** Fields that the server fills in itself, and refuses or ignores when they are given. */
function isServerMade(row: Item, field: string): boolean {
  if (row.source === 'constructed') return /^(source|overwrite|overwrite_vars|update_on_launch)$/.test(field);
  if (row.type === 'project') return field === 'local_path' && Boolean(row.scm_type);
  return row.type === 'instance_group' ? field === 'instances' : field === 'node_state';
}

function plainValue({ scope, endpoint, row }: Subject, field: string, param: Param, stored: unknown): unknown {
  const { view, unmasked } = formOf(endpoint, field);
  if (unmasked) {
    const variables = parseVariables(stored);
    if (isMap(variables)) return variables;
    scope.reader.task.warnings.push(
      `The ${field} of the ${wordsOf(row.type)} "${nameOf(row)}" cannot be read, and are left out.`,
    );
    return undefined;
  }
  // Older servers leave a user's password out instead of masking it.
  if (row.type === 'user' && param.secret) return MASK;
  if (param.element && typeof stored === 'string') return stored.split(/\s+/).filter(Boolean);
  if (param.kind === 'number' && !isEmpty(stored)) return Number(stored);
  const padded = field === 'messages' || (endpoint === 'credentials' && field === 'inputs');
  return sortKeys(padded ? view?.(stored) : stored);
}

async function optionOf(subject: Subject, field: string, param: Param): Promise<unknown> {
  const { scope, endpoint, row, near, trail } = subject;
  const { reader } = scope;
  const stored = await reader.value(endpoint, row, field, param);
  const of = param.endpoint ?? param.element?.endpoint;
  if (!of) {
    const value = plainValue(subject, field, param, stored);
    return trail ? withoutSecrets(value, trail, [field]) : value;
  }
  if (!Array.isArray(stored)) return stored && refTo(reader, of, stored as Item, near);
  // These are sought only within the group's inventory or the node's workflow.
  if (endpoint === 'groups' || of === NODES) return stored.map(nameOf).sort(compareText);
  const members = isOrdered(field) ? stored : await inOrder(reader, stored);
  return Promise.all(members.map((member) => refTo(reader, of, member, near)));
}

async function optionsOf(subject: Subject, params: Params, always: readonly string[] = []): Promise<Fields> {
  const wanted = storedParams(params).filter(({ field }) => !isServerMade(subject.row, field));
  const values = await Promise.all(wanted.map(({ field, param }) => optionOf(subject, field, param)));
  return Object.fromEntries(
    wanted.flatMap(({ name, param }, index) =>
      always.includes(name) || !isDefault(values[index], param) ? [[name, values[index]]] : [],
    ),
  );
}

/** Options that name no field of their own, as if they did. */
function asStored(params: Params, names: readonly string[] = Object.keys(params)): Params {
  return mapValues(params, (param, name) => (names.includes(name) ? { ...param, field: name } : param));
}

async function nodeOf(workflow: Subject, row: Item, params: Params): Promise<Fields> {
  const subject = { ...workflow, endpoint: NODES, row, trail: workflow.trail && [...workflow.trail, nameOf(row)] };
  const [own, related, target] = await Promise.all([
    optionsOf(subject, params),
    optionsOf(subject, asStored(params.related?.members ?? {})),
    workflow.scope.reader.linked(row, 'unified_job_template', 'unified_job_templates'),
  ]);
  if (target?.type === 'workflow_approval') {
    const { name, type, description, timeout } = target;
    own.unified_job_template = filterValues({ name, type, description, timeout }, Boolean);
  }
  return isEmpty(related) ? own : { ...own, related };
}

/** Takes out the members that an inventory source made, and says that the group has more than it lists. */
async function withoutSourced({ scope, row }: Subject, options: Fields): Promise<Fields> {
  for (const [relation, endpoint] of Object.entries({ hosts: 'hosts', children: 'groups' })) {
    const all = (options[relation] ?? []) as string[];
    const rows = await scope.reader.where(endpoint, 'inventory', row.inventory, scope.filter(endpoint));
    const dumped = await scope.reader.once(`${endpoint} of ${row.inventory}`, async () => new Set(rows.map(nameOf)));
    const kept = all.filter((name) => dumped.has(name));
    options[relation] = kept.length ? kept : undefined;
    if (kept.length && kept.length < all.length) options[`preserve_existing_${relation}`] = true;
  }
  return options;
}

/** The options that make `module` rebuild an object, less those that say what the server would do anyway. */
export async function itemOf(scope: Scope, { params, resource }: Module, row: Item): Promise<Fields> {
  const { endpoint = '', identity = [] } = resource ?? {};
  const { reader } = scope;
  const near = identity.includes('organization') ? organizationOf(row) : null;
  const trail = params.update_secrets && [wordsOf(row.type), ...(await trailOf(reader, row))];
  const subject: Subject = { scope, endpoint, row, near, trail };
  const own = await optionsOf(subject, asStored(params, identity), identity);
  const owner = await reader.owner(row);
  const options: Fields = {
    ...Object.fromEntries(identity.map((name) => [name, null])),
    user: owner && nameOf(owner),
    ...own,
  };
  const node = params.workflow_nodes?.element?.members;
  const nodes = node ? await inOrder(reader, await reader.where(NODES, 'workflow_job_template', row.id)) : [];
  if (node && nodes.length) options.workflow_nodes = await Promise.all(nodes.map((one) => nodeOf(subject, one, node)));
  // An instance has its peers as the ids of their addresses.
  const peers = await Promise.all([row.peers ?? []].flat().map((id) => reader.where('receptor_addresses', 'id', id)));
  if (peers.length)
    options.peers = peers
      .flat()
      .map(({ address }) => address)
      .sort();
  if (holdsSecret(options)) options.update_secrets = false;
  return withoutUndefined(endpoint === 'groups' ? await withoutSourced(subject, options) : options);
}
