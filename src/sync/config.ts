import { formatProblem, type Problem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, filterValues, isEmpty, isMap, leavesOf } from '../base/values.ts';
import { locate, Unsafe } from '../base/yaml.ts';
import { type Catalog, holderOf, type List, spellings } from '../catalog/index.ts';
import { catalogOf, keyOf, type Module, type Modules } from '../core/index.ts';
import { same } from '../diff/index.ts';
import { checkOptions, p, spellingsOf, toBoolean, toText } from '../params/index.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import type { UncheckedItem } from './findings.ts';
import type { PlanFlags } from './flags.ts';
import { withoutIdentical } from './identical.ts';
import type { Input } from './input.ts';
import { type Conventions, emptiesOf, optionsOf } from './items.ts';
import { type ListItem, Reader } from './reader.ts';
import { readUndoHeader, UNDO_VARIABLE, type UndoHeader, withSomePassword } from './undo/file.ts';

/** What the variables ask for. */
export interface Config {
  entries: ConfigEntry[];
  /** The mistakes that show without a server. */
  problems: Problem[];
  /** Some item or variable could not be expanded, so the entries are not all there. */
  unread: boolean;
  warnings: string[];
  /** The names of the modules whose lists are given, even if empty. */
  listed: Set<string>;
  /** What may have been meant as input and was not read. Any of it stops a prune. */
  omissions: string[];
  /** By module, why its list is not known in whole, and so is not pruned. */
  incomplete: Map<string, Problem>;
  /** Connection options. */
  connection: Fields;
  /** The files are the whole truth. */
  exact: boolean;
  /** The name of the organization that the run keeps to. */
  organization?: string | undefined;
  /** Given if the input is an undo file. */
  undo?: UndoHeader | undefined;
  /** The lists that are given and that towerkit does not apply. */
  unapplied: UncheckedItem[];
}

export interface ConfigOptions extends Pick<PlanFlags, 'exact' | 'organization'> {
  modules: Modules;
  /** Sync each inventory source that is created or changed, and not only those whose item has `wait`. */
  syncSources?: boolean | undefined;
  /** Item keys to leave out. */
  without?: readonly string[] | undefined;
  /** Expands the variables in place of the usual reader. */
  reader?: Reader | undefined;
}

/** The variables that give each connection option. */
const CONNECTION: Readonly<Record<string, string[]>> = {
  controller_host: spellings('hostname'),
  controller_username: spellings('username'),
  controller_password: spellings('password'),
  controller_oauthtoken: [...spellings('oauthtoken'), 'aap_token'],
  validate_certs: spellings('validate_certs'),
  request_timeout: spellings('request_timeout'),
  controller_config_file: spellings('config_file'),
};

const GUARD = { prevent_destroy: p.boolean({ help: 'Refuse a plan that would delete the object.' }) };

const BLANK = 'has no value, so its list is not pruned. Only [] says that there should be none.';

/** The module whose objects a list declares. */
function moduleOf({ module }: List): string {
  return module === 'bulk_host_create' ? 'host' : module;
}

/** True for a key of `related` under which an export nests objects that have their own list. The roles skip these too. */
function isNested(catalog: Catalog, key: string): boolean {
  const holder = holderOf(catalog.kind(key))?.endpoint;
  return key === 'roles' || (holder !== undefined && holder !== 'organizations');
}

/** Adds the entries that one item stands for. */
function addItem(
  config: Config,
  list: List,
  { item: given, ...origin }: ListItem,
  rules: ConfigOptions & Conventions,
): void {
  const { path, location } = origin;
  if (!isMap(given)) {
    config.problems.push({ path, location, message: 'must be a map of options.' });
    return;
  }
  const catalog = catalogOf(rules.modules);
  const add = (kind: string, options: Fields, more: Partial<ConfigEntry> = {}): ConfigEntry => {
    const module = rules.modules[kind] as Module;
    const literal = leavesOf(origin.written).flatMap((leaf) => (leaf instanceof Unsafe ? [leaf.value] : []));
    const dialect = catalog.listOf(kind) ?? {};
    const args = optionsOf(options, module, dialect, { ...rules, literal, written: origin.written });
    const { problems } = checkOptions(module.params, args, module.rules);
    const marks = {
      invalid: problems.length > 0,
      protected: guarded,
      empties: emptiesOf(options, args, module, dialect),
    };
    const entry = { kind, module, dialect, args, stage: list.stage, ...marks, ...origin, ...more };
    if (guarded && (args.state === 'absent' || !module.resource)) {
      const message = module.resource
        ? 'forbids state: absent. Take it out first.'
        : 'is only for items that are objects.';
      if (!more.follows) problems.push({ path: ['prevent_destroy'], message });
    }
    config.entries.push(entry);
    append(
      config.problems,
      problems.map((problem) => problemAt(entry, problem)),
    );
    const related = filterValues(isMap(options.related) ? options.related : {}, (value) => !isEmpty(value));
    for (const key of Object.keys(related).filter((name) => isNested(catalog, name) && !module.params[name])) {
      const message = 'is not applied. Declare these in their own list.';
      const warning = formatProblem(problemAt(entry, { path: ['related', key], message }));
      config.warnings.push(warning);
      config.omissions.push(warning);
    }
    return entry;
  };
  const { module: kind } = list;
  const item = filterValues(given, (_, key) => key !== 'prevent_destroy' && !rules.without?.includes(key));
  const guard = checkOptions(GUARD, { prevent_destroy: given.prevent_destroy });
  const guarded = guard.args.prevent_destroy === true;
  for (const { message } of guard.problems)
    config.problems.push({
      path: [...path, 'prevent_destroy'],
      location: locate(origin.written, 'prevent_destroy') ?? location,
      message,
    });
  const absent = (item.state ?? rules.state) === 'absent';

  if (kind === 'role' && !isEmpty(item.roles)) {
    const { roles, ...rest } = item;
    for (const role of [roles].flat()) add(kind, { ...rest, role });
  } else if (kind === 'bulk_host_create') {
    // As hosts they can be compared, ordered and pruned, and they are created in bulk all the same.
    const { hosts, loop_delay: _, ...rest } = item;
    const known = ['hosts', ...spellingsOf((rules.modules.host as Module).params).keys()];
    const shared = filterValues(rest, (_, key) => known.includes(key));
    for (const key of Object.keys(rest).filter((one) => !known.includes(one))) {
      const message = `unknown option.${didYouMean(key, known)}`;
      config.problems.push({ path: [...path, key], location: locate(origin.written, key) ?? location, message });
    }
    if (isEmpty(hosts) && !Array.isArray(hosts))
      config.incomplete.set('host', { path: [...path, 'hosts'], location, message: BLANK });
    for (const [index, host] of [isEmpty(hosts) ? [] : hosts].flat().entries()) {
      const written = dig(origin.written, 'hosts', index);
      const place = { path: [...path, 'hosts', index], location: locate(written) ?? location, written };
      add('host', { ...shared, ...(isMap(host) ? host : { name: host }) }, place);
    }
  } else if (kind === 'inventory_source' || kind === 'inventory_source_update') {
    const { wait, ...rest } = item;
    const follows = kind === 'inventory_source' ? add(kind, rest) : undefined;
    if (absent || (follows && (follows.invalid || !(rules.syncSources || !isEmpty(wait))))) return;
    const { name, new_name, inventory, organization } = follows?.args ?? item;
    add(
      'inventory_source_update',
      { name: new_name ?? name, inventory, organization, wait },
      { stage: 'last', follows },
    );
  } else if (kind === 'label' && absent) {
    const message = 'a label cannot be deleted; the server drops it once nothing carries it.';
    config.warnings.push(formatProblem({ path, location, message }));
  } else add(kind, item);
}

/** A user's `is_system_auditor` and the System Auditor role are one thing, so an enforced user keeps it if it is assigned. */
function keepAssignedAuditors(entries: readonly ConfigEntry[]): void {
  const assigned = entries
    .filter(({ args }) => args.state !== 'absent' && /System Auditor$/.test(keyOf(args.role_definition) ?? ''))
    .map(({ args }) => keyOf(args.user));
  for (const { kind, args } of assigned.length ? entries : [])
    if (kind === 'user' && args.state === 'enforced' && assigned.includes(keyOf(args.username)) && !('auditor' in args))
      args.is_system_auditor ??= true;
}

/** Expands the lists and turns their items into entries. Mistakes are collected, not thrown. */
export async function configOf(
  { parts, variables, warnings = [], omissions = [], unapplied = [] }: Input,
  options: ConfigOptions,
): Promise<Config> {
  const reader = options.reader ?? new Reader(variables);
  const exact = Boolean((await reader.setting(['towerkit_exact'], toBoolean)) || options.exact);
  const undo = await reader.setting([UNDO_VARIABLE], readUndoHeader);
  const limits = undo?.cannot_restore.map((limit) => `The undo file cannot restore ${limit}.`);
  const config: Config = {
    entries: [],
    problems: [],
    unread: false,
    warnings: [...warnings, ...(limits ?? [])],
    listed: new Set(exact ? catalogOf(options.modules).lists.map(moduleOf) : []),
    omissions: [...omissions],
    incomplete: new Map(),
    connection: {},
    exact,
    organization: options.organization,
    undo,
    unapplied: [...unapplied],
  };
  const asGiven = (value: unknown): unknown => value;
  for (const [option, names] of Object.entries(CONNECTION))
    config.connection[option] = await reader.setting(names, asGiven);
  const state = await reader.setting(['controller_state', 'tower_state', 'platform_state'], toText);
  const password = await reader.setting(spellings('user_default_password'), asGiven);
  for (const list of new Set(parts.map((part) => part.list))) {
    const enforcing = [`configuration_${list.role}_enforce_defaults`, 'configuration_enforce_defaults'];
    const rules = {
      ...options,
      exact,
      state,
      password,
      enforce: await reader.setting(enforcing.flatMap(spellings), toBoolean),
    };
    const byName = new Map<string, ListItem[][]>();
    for (const part of parts.filter((one) => one.list === list)) {
      if (!byName.has(part.name)) byName.set(part.name, []);
      byName.get(part.name)?.push(await reader.itemsOf(part));
    }
    const spelt = [...byName.values()].map((files) => files.flat());
    // Files that serve two versions of the roles define one spelling as the other.
    const values = spelt.map((items) => items.map(({ item }) => item));
    const distinct = spelt.filter((_, index) => !values.slice(0, index).some((other) => same(other, values[index])));
    for (const item of distinct.flat()) addItem(config, list, item, rules);
    config.listed.add(moduleOf(list));
  }
  config.entries = withoutIdentical(config.entries);
  keepAssignedAuditors(config.entries);
  if (undo) config.entries.forEach(withSomePassword);
  for (const { part, path, location } of reader.blanks)
    config.incomplete.set(moduleOf(part.list), { path, location, message: BLANK });
  return { ...config, problems: [...reader.problems, ...config.problems], unread: reader.problems.length > 0 };
}
