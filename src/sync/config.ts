import { formatProblem, type Problem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type Catalog, holderOf, type List, spellings } from '../catalog/index.ts';
import { catalogOf, keyOf, type Module, type Modules } from '../core/index.ts';
import { checkOptions, p, toBoolean, toText } from '../params/index.ts';
import { BLANK, type Draft, draftsOf, moduleOf } from './drafts.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import type { UncheckedItem } from './findings.ts';
import type { PlanFlags } from './flags.ts';
import { withoutIdentical } from './identical.ts';
import type { Input, Part } from './input.ts';
import { type Conventions, emptiesOf, optionsOf } from './items.ts';
import { literalsIn, writtenAsOne } from './layers.ts';
import { withOverlay } from './overlay/index.ts';
import { leftUnpruned, widensPrune } from './overlay/reach.ts';
import { Reader } from './reader.ts';
import { readUndoHeader, UNDO_VARIABLE, type UndoHeader, withSomePassword } from './undo/file.ts';

/** What the variables ask for. */
export interface Config {
  entries: ConfigEntry[];
  /** Each file's share of each list. */
  parts: Input['parts'];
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
  /** What a prune would reach if the base files declared it, and not only an overlay. */
  unpruned: UncheckedItem[];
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

/** True for a key of `related` under which an export nests objects that have their own list. The roles skip these too. */
function isNested(catalog: Catalog, key: string): boolean {
  const holder = holderOf(catalog.kind(key))?.endpoint;
  return key === 'roles' || (holder !== undefined && holder !== 'organizations');
}

/** Adds the entries that one item stands for. */
function addItem(config: Config, draft: Draft, rules: ConfigOptions & Conventions, partial: boolean): void {
  const { list, item: given, layers, added, ...place } = draft;
  // What an overlay deletes is told of at the overlay's line.
  const { path, location, written } = layers?.findLast((one) => dig(one.item, 'state') === 'absent') ?? place;
  const origin = { ...place, path, location, written, layers };
  if (!isMap(given)) {
    config.problems.push({ path, location, message: 'must be a map of options.' });
    return;
  }
  const catalog = catalogOf(rules.modules);
  const tags = { literal: literalsIn(layers ?? [draft]), written: layers ? writtenAsOne(given, layers) : written };
  const add = (kind: string, options: Fields, more: Partial<ConfigEntry> = {}): ConfigEntry => {
    const module = rules.modules[kind] as Module;
    const dialect = catalog.listOf(kind) ?? {};
    const args = optionsOf(options, module, dialect, { ...rules, ...tags });
    // The item that this one would be merged into may be among what is not known, and have what this one lacks.
    const problems = checkOptions(module.params, args, module.rules).problems.filter(
      ({ message }) => !(added && partial && /is required/.test(message)),
    );
    const marks = {
      invalid: problems.length > 0,
      protected: guarded,
      item: options,
      conventions: rules,
      empties: emptiesOf(options, args, module, dialect),
      unpruned: !config.exact && widensPrune(draft, module),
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
  const kind = moduleOf(list);
  const item = filterValues(given, (_, key) => key !== 'prevent_destroy' && !rules.without?.includes(key));
  const guard = checkOptions(GUARD, { prevent_destroy: given.prevent_destroy });
  const guarded = guard.args.prevent_destroy === true;
  const guarding = layers?.findLast((one) => dig(one.item, 'prevent_destroy') !== undefined) ?? draft;
  for (const { message } of guard.problems)
    config.problems.push({
      path: [...guarding.path, 'prevent_destroy'],
      location: locate(guarding.written, 'prevent_destroy') ?? guarding.location,
      message,
    });
  const absent = (item.state ?? rules.state) === 'absent';

  if (kind === 'role' && !isEmpty(item.roles)) {
    const { roles, ...rest } = item;
    for (const role of [roles].flat()) add(kind, { ...rest, role });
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
  { parts, overlays = [], variables, warnings = [], omissions = [], unapplied = [], partial = false }: Input,
  options: ConfigOptions,
): Promise<Config> {
  const reader = options.reader ?? new Reader(variables);
  const exact = Boolean((await reader.setting(['towerkit_exact'], toBoolean)) || options.exact);
  const undo = await reader.setting([UNDO_VARIABLE], readUndoHeader);
  const limits = undo?.cannot_restore.map((limit) => `The undo file cannot restore ${limit}.`);
  const config: Config = {
    entries: [],
    parts,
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
    unpruned: [],
  };
  const asGiven = (value: unknown): unknown => value;
  for (const [option, names] of Object.entries(CONNECTION))
    config.connection[option] = await reader.setting(names, asGiven);
  const state = await reader.setting(['controller_state', 'tower_state', 'platform_state'], toText);
  const password = await reader.setting(spellings('user_default_password'), asGiven);
  const { modules, organization } = options;
  const read = (some: readonly Part[]): Promise<Draft[]> => draftsOf(some, reader, modules.host as Module, config);
  let drafts = await read(parts);
  let unknown = partial;
  for (const overlay of overlays) {
    const patches = await read(overlay);
    unknown ||= reader.partial;
    drafts = withOverlay(drafts, patches, { modules, organization, partial: unknown, problems: config.problems });
  }
  const enforced = new Map<List, boolean | undefined>();
  for (const { list } of [parts, ...overlays].flat()) {
    const names = [`configuration_${list.role}_enforce_defaults`, 'configuration_enforce_defaults'];
    if (!enforced.has(list)) enforced.set(list, await reader.setting(names.flatMap(spellings), toBoolean));
  }
  for (const draft of drafts)
    addItem(config, draft, { ...options, exact, state, password, enforce: enforced.get(draft.list) }, unknown);
  for (const { list } of parts) config.listed.add(moduleOf(list));
  config.unpruned = leftUnpruned(config, overlays.flat());
  config.entries = withoutIdentical(config.entries);
  keepAssignedAuditors(config.entries);
  if (undo) config.entries.forEach(withSomePassword);
  for (const { part, path, location } of reader.blanks)
    config.incomplete.set(moduleOf(part.list), { path, location, message: BLANK });
  return { ...config, problems: [...reader.problems, ...config.problems], unread: reader.problems.length > 0 };
}
