import { dig } from '../base/paths.ts';
import { UNKNOWN } from '../base/unknown.ts';
import { type Fields, filterValues, isEmpty, isMap, mapLeaves, mapValues, own } from '../base/values.ts';
import { Unsafe } from '../base/yaml.ts';
import type { ListDeclaration } from '../catalog/index.ts';
import { kindOf, type Module, optionsOfExported } from '../core/index.ts';
import { EDGES } from '../estate/dump/nodes.ts';
import { defaultOf, type Params, spellingsOf, toList } from '../params/index.ts';

/** How the items of a list differ from the options of its module. */
export type Dialect = Omit<ListDeclaration, 'name'>;

/** What the variables beside the lists say about every item. */
export interface Conventions {
  /** The items reach towerkit through a role: one of `infra.aap_configuration`, or of a collection before that. */
  through?: 'current' | 'older' | undefined;
  state?: unknown;
  /** An item that is to be present is enforced. */
  exact?: boolean | undefined;
  /** The organization of an item that names none. */
  organization?: string | undefined;
  /** What an item leaves out goes back to its default. */
  enforce?: boolean | undefined;
  /** For a user whose item has none. */
  password?: unknown;
  /** The item's own `!unsafe` texts, in which `{  {` is just that. */
  literal?: readonly unknown[];
  /** The item before its templates were expanded, which still has its `!unsafe` tags. */
  written?: unknown;
}

/** The roles take a list where the server keeps one text. */
const COMMA_SEPARATED = ['job_tags', 'skip_tags', 'limit'];
export const RELATED = [...EDGES, 'credentials', 'labels', 'instance_groups'];

function joinText(value: unknown, name: string): unknown {
  const joinable = COMMA_SEPARATED.includes(name) && Array.isArray(value);
  if (joinable && value.includes(UNKNOWN)) return UNKNOWN;
  return joinable && value.every((member) => typeof member !== 'object') ? value.join(',') : value;
}

function withBraces(value: unknown, literal: readonly unknown[] = []): unknown {
  return mapLeaves(value, (leaf) =>
    typeof leaf === 'string' && !literal.includes(leaf) ? leaf.replace(/\{ {2}([{%])/g, '{$1') : leaf,
  );
}

/** True if the key's value was written with the tag `!unsafe`. Such a value is meant even if it is empty. */
function isTagged(written: unknown, key: string): boolean {
  return written instanceof Unsafe || dig(written, key) instanceof Unsafe;
}

/** The map of a list, as it was written, that gave this node. Templates may have added or dropped others before it. */
export function writtenNode(list: unknown, node: unknown, index: number): unknown {
  if (!Array.isArray(list)) return list;
  return list.find((one) => dig(one, 'identifier') === dig(node, 'identifier')) ?? list[index];
}

/** A node's prompt that is `""` would override its template's value. Unless that is meant, it leaves it to the template. */
function withoutBlankPrompts(nodes: unknown, members: Params, written: unknown): unknown {
  return toList(nodes).map((node, index) => {
    if (!isMap(node) || isMap(node.natural_key)) return node;
    const source = writtenNode(written, node, index);
    return mapValues(node, (value, key) =>
      value === '' && own(members, key)?.nullable && !isTagged(source, key) ? null : value,
    );
  });
}

/** Turns an item of `simplified_workflow_nodes` into one of `workflow_nodes`. */
export function nodeOf(item: unknown, members: Params, source: unknown): unknown {
  if (!isMap(item)) return item;
  const { workflow_job_template: _, workflow: __, organization: ___, related, ...written } = item;
  const given = filterValues(written, (value, key) =>
    value === null
      ? own(members, key)?.nullable === true
      : !isEmpty(value) || isTagged(source, key) || EDGES.includes(key),
  );
  const { lookup_organization: organization, unified_job_template_type: type, approval_node, ...node } = given;
  const relations = { ...(isMap(related) && related), ...filterValues(node, (_, key) => RELATED.includes(key)) };
  const target = node.unified_job_template;
  const narrowed = target !== undefined && !isMap(target) && (organization ?? type) !== undefined;
  return {
    all_parents_must_converge: false,
    ...mapValues(
      filterValues(node, (_, key) => !RELATED.includes(key)),
      joinText,
    ),
    ...(narrowed && { unified_job_template: filterValues({ name: target, organization, type }, Boolean) }),
    ...(isMap(approval_node) && { unified_job_template: { ...approval_node, type: 'workflow_approval' } }),
    // A node that states any of its edges states them all.
    related: {
      ...(EDGES.some((edge) => edge in relations) && Object.fromEntries(EDGES.map((edge) => [edge, []]))),
      ...relations,
    },
  };
}

/** The options that `enforce_defaults` supplies. */
function enforced({ params, resource }: Module, { unenforced = [] }: Dialect): Fields {
  const exempt = [...(resource?.identity ?? []), ...(resource?.neededToCreate ?? []), ...unenforced];
  const managed = filterValues(
    params,
    ({ field, secret, kind }, name) => field !== false && !secret && kind !== 'ref' && !exempt.includes(name),
  );
  return resource ? mapValues(managed, defaultOf) : {};
}

/** True for an option that sets a field which has a default. */
function isResettable({ params, resource }: Module, name: string): boolean {
  const needed = [...(resource?.identity ?? []), ...(resource?.neededToCreate ?? [])];
  return resource !== undefined && (own(params, name)?.field ?? name in params) !== false && !needed.includes(name);
}

/** An item's state. A grant has no options to reset, so for that `enforced` is the same as `present`. */
function stateOf({ params }: Module, given: unknown, exact: boolean | undefined): unknown {
  if (!params.state) return undefined;
  const enforcing = given === 'enforced' || (exact && (given ?? 'present') === 'present');
  if (!enforcing) return given;
  return params.state.choices?.includes('enforced') ? 'enforced' : 'present';
}

/** True if a module's objects belong to an organization, and none of these options says to which, or to whom instead. */
function lacksOrganization(module: Module, given: readonly string[]): boolean {
  const owners = module.rules?.exclusive?.find((group) => group.includes('organization')) ?? ['organization'];
  return 'organization' in (kindOf(module)?.references ?? {}) && !owners.some((owner) => given.includes(owner));
}

/** The option that one of an item's keys stands for. */
export function optionOf(key: string, { params }: Module, { renames = {} }: Dialect): string {
  return own(renames, key) ?? spellingsOf(params).get(key) ?? key;
}

/** An item without the keys that set nothing. */
function withoutIdleKeys(item: Fields, { ignores = [], zeros = [] }: Dialect, { through }: Conventions): Fields {
  // `filetree_create` writes 0 for a prompt that is not set. A dump, like a person, writes 0 only where that is meant.
  const dropsZeros = (through && item.state !== 'enforced') || ignores.some((key) => key in item);
  const isIdleZero = (value: unknown, key: string): boolean =>
    Boolean(dropsZeros) && value === 0 && zeros.includes(key);
  return filterValues(item, (value, key) => key !== 'loop_delay' && !ignores.includes(key) && !isIdleZero(value, key));
}

/** An item with `test_mode: true` as `forward_events: false`, and so on. Where it has both keys, the option wins. */
function withOpposites(item: Fields, { opposites = {} }: Dialect): Fields {
  const isOpposite = (value: unknown, key: string): boolean =>
    typeof value === 'boolean' && Boolean(own(opposites, key));
  const turned = Object.entries(filterValues(item, isOpposite)).map(([key, value]) => [opposites[key], !value]);
  return { ...Object.fromEntries(turned), ...filterValues(item, (value, key) => !isOpposite(value, key)) };
}

/** An item as the options of its module. Keys that are no option stay, for validation to name. */
export function optionsOf(item: Fields, module: Module, dialect: Dialect, conventions: Conventions): Fields {
  const { braces = [], clears = [], clearsInRoles = [], renames = {}, defaults } = dialect;
  const written = withoutIdleKeys(withOpposites(optionsOfExported(module, item), dialect), dialect, conventions);
  const exported = isMap(item.natural_key);
  const state = stateOf(module, written.state || conventions.state, conventions.exact);
  const entries = Object.entries(written).flatMap(([key, value]): [string, unknown][] => {
    const name = optionOf(key, module, dialect);
    // `organization: null` picks, among objects of one name, the one that is in no organization.
    const noOrganization = value === null && name === 'organization' && module.resource?.identity.includes(name);
    const param = own(module.params, name);
    // Files that were made for the roles have `""` for a prompt that is not set, so only `null` is taken at its word.
    const literal = param?.nullable && (exported || value === null);
    const meant = literal || clears.includes(name) || isTagged(conventions.written, key);
    // An empty value is no omission, so in an enforced item it also clears the secrets among variables.
    const cleared = state === 'enforced' && param && /^(map|string)$/.test(param.kind) && !param.secret;
    // A cleared prompt is one that is not set. As `""` it would override the template's value, and lift its limit.
    if (isEmpty(value) && value !== null && !meant && conventions.through === 'current' && clearsInRoles.includes(name))
      return param ? [[name, param.nullable ? null : param.element ? [] : defaultOf(param)]] : [];
    if (isEmpty(value) && !meant && !noOrganization)
      return cleared && isResettable(module, name) ? [[name, defaultOf(param)]] : [];
    if (param?.element?.members && !exported && !isEmpty(value))
      return [[key, withoutBlankPrompts(value, param.element.members, dig(conventions.written, key))]];
    const text = param?.kind === 'string' ? joinText(value, name) : value;
    // A key that is given in two spellings stays so, and is reported.
    const renamed = own(renames, key) && isEmpty(written[name]) ? name : key;
    return [[renamed, braces.includes(name) ? withBraces(value, conventions.literal) : text]];
  });
  const options = Object.fromEntries(entries);
  // `filetree_create` spells this role as the server displays it.
  if (options.role === 'ad_hoc' && module.params.role?.choices?.includes('adhoc')) options.role = 'adhoc';
  const members = module.params.workflow_nodes?.element?.members;
  if (members && options.simplified_workflow_nodes) {
    const nodes = [options.simplified_workflow_nodes]
      .flat()
      .map((node, index) =>
        nodeOf(node, members, writtenNode(dig(conventions.written, 'simplified_workflow_nodes'), node, index)),
      );
    options.workflow_nodes = [...nodes, ...toList(options.workflow_nodes ?? [])];
    delete options.simplified_workflow_nodes;
  }
  const password = module.params.password && conventions.password !== undefined && !options.password;
  const supplied = {
    ...(conventions.enforce && enforced(module, dialect)),
    ...defaults,
    ...(password && { password: conventions.password, update_secrets: false }),
  };
  const given = Object.keys(options).map((key) => optionOf(key, module, dialect));
  const missing = filterValues(supplied, (value, name) => value !== undefined && !given.includes(name));
  const organization = lacksOrganization(module, given) && conventions.organization;
  return {
    ...options,
    ...(organization && { organization }),
    ...(state !== 'absent' && missing),
    ...(state !== undefined && { state }),
  };
}

/** The options that an item gives as empty and that its `args` therefore lack, although an empty value could be meant. */
export function emptiesOf(item: Fields, args: Fields, module: Module, dialect: Dialect): string[] {
  if (args.state === 'enforced' || args.state === 'exists') return [];
  const given = Object.keys(args).map((key) => optionOf(key, module, dialect));
  return Object.keys(filterValues(item, isEmpty)).flatMap((key) => {
    const name = optionOf(key, module, dialect);
    if (/^(simplified_)?workflow_nodes$/.test(name))
      return isEmpty(args.workflow_nodes) && !args.destroy_current_nodes ? ['workflow_nodes'] : [];
    return isResettable(module, name) && !own(module.params, name)?.secret && !given.includes(name) ? [name] : [];
  });
}
