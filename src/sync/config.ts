import { formatProblem, type Problem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type Catalog, holderOf, type List, spellings } from '../catalog/index.ts';
import { catalogOf, keyOf, type Module, type Modules } from '../core/index.ts';
import { checkOptions, p, spellingsOf, toBoolean, toList, toText } from '../params/index.ts';
import { connectionOf } from './connection.ts';
import { asIgnored, BLANK, type Draft, draftsOf, isUnknownKey, moduleOf } from './drafts.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import type { Skip, UncheckedItem } from './findings.ts';
import type { PlanFlags } from './flags.ts';
import { withoutIdentical } from './identical.ts';
import type { Input, Part } from './input.ts';
import { type Conventions, emptiesOf, optionsOf } from './items.ts';
import { literalsIn, writtenAsOne } from './layers.ts';
import { withOverlay } from './overlay/index.ts';
import { leftUnpruned, widensPrune } from './overlay/reach.ts';
import { Reader } from './reader.ts';
import { EXCLUDED_ROLES } from './roles/dispatcher.ts';
import { grantsOf, impliedLabels, MALFORMED_GRANT } from './roles/implied.ts';
import { enforcingVariables, stateVariables } from './roles/names.ts';
import { CREATED_LABELS, OBJECT_ROLES } from './roles/steering.ts';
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
  /** The variables that look like lists and are none that a plan takes, such as a misspelt one. */
  unapplied: UncheckedItem[];
  /** The lists of the platform that towerkit has no module for. */
  skipped: Skip[];
  /** The roles whose lists a plan leaves out. */
  excluded: string[];
  /** Unknown keys are warnings. */
  lenient: boolean;
  /** What a prune would reach if the base files declared it, and not only an overlay. */
  unpruned: UncheckedItem[];
}

export interface ConfigOptions extends Pick<PlanFlags, 'exact' | 'organization'>, Pick<Conventions, 'through'> {
  modules: Modules;
  /** Whether to sync each inventory source that is created or changed. Unless given, those whose item has `wait` are. */
  syncSources?: boolean | undefined;
  /** Item keys to leave out. */
  without?: readonly string[] | undefined;
  /** Expands the variables in place of the usual reader. */
  reader?: Reader | undefined;
}

/** What holds for every item. */
type Rules = ConfigOptions & Conventions & { grants: boolean };

const GUARD = { prevent_destroy: p.boolean({ help: 'Refuse a plan that would delete the object.' }) };

const SYNC = { update_project: p.boolean({ default: true, help: 'Let the project_update role sync it.' }) };

/** True for a key of `related` under which an export nests objects that have their own list. The roles skip these too. */
function isNested(catalog: Catalog, key: string): boolean {
  const holder = holderOf(catalog.kind(key))?.endpoint;
  return key === 'roles' || (holder !== undefined && holder !== 'organizations');
}

/** Adds the entries that one item stands for. */
function addItem(config: Config, draft: Draft, rules: Rules, partial: boolean): void {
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
    const dialect = kind === list.module ? list : (catalog.listOf(kind) ?? {});
    const all = optionsOf(options, module, dialect, { ...rules, ...tags });
    const args = filterValues(all, (_, key) => !config.lenient || spellingsOf(module.params).has(key));
    const ignored = config.lenient ? checkOptions(module.params, all).problems.filter(isUnknownKey) : [];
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
    const entry = { kind, module, list, dialect, args, stage: list.stage, ...marks, ...origin, ...more };
    for (const problem of ignored) config.warnings.push(asIgnored(problemAt(entry, problem)));
    if (entry.protected && (args.state === 'absent' || !module.resource)) {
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
    if (absent || (follows && (follows.invalid || !(rules.syncSources ?? !isEmpty(wait))))) return;
    const { name, new_name, inventory, organization } = follows?.args ?? item;
    add(
      'inventory_source_update',
      { name: new_name ?? name, inventory, organization, wait },
      { stage: 'last', follows },
    );
  } else if (kind === 'project_update') {
    // `update` is the older name of `update_project`.
    const { name, new_name, organization, wait, interval, timeout, update, update_project = update } = item;
    const wanted = checkOptions(SYNC, { update_project });
    for (const problem of wanted.problems)
      config.problems.push({ ...problem, path: [...path, 'update_project'], location });
    if (!absent && wanted.args.update_project)
      add(
        kind,
        { name: new_name ?? name, organization, wait, interval, timeout: timeout || undefined },
        { protected: false },
      );
  } else if (kind === 'label' && absent) {
    const message = 'a label cannot be deleted; the server drops it once nothing carries it.';
    config.warnings.push(formatProblem({ path, location, message }));
  } else if (list.grants) {
    const { roles, ...rest } = item;
    const entry = add(kind, rest);
    for (const { origin: at, item: grant } of absent || !rules.grants ? [] : grantsOf(entry, roles)) {
      if (grant) add('role', grant, { ...at, protected: false });
      else config.problems.push({ path: at.path, location: at.location, message: MALFORMED_GRANT });
    }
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
export async function configOf(input: Input, options: ConfigOptions): Promise<Config> {
  const { parts, overlays = [], variables, warnings = [], omissions = [], unapplied = [], partial = false } = input;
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
    connection: await connectionOf(reader, options.through),
    exact,
    organization: options.organization,
    undo,
    unapplied: [...unapplied],
    skipped: [...(input.skipped ?? [])],
    // `dispatch` has left these out already, and a role that is called by name runs all the same.
    excluded: (!options.through && (await reader.setting([EXCLUDED_ROLES], toList))?.map(toText)) || [],
    lenient: options.through !== undefined,
    unpruned: [],
  };
  const password = await reader.setting(
    [...spellings('user_default_password'), 'users_default_password'],
    (value) => value,
  );
  const grants = (await reader.setting([OBJECT_ROLES], toBoolean)) ?? true;
  const { modules, organization } = options;
  const read = (some: readonly Part[]): Promise<Draft[]> => draftsOf(some, reader, modules.host as Module, config);
  let drafts = await read(parts);
  let unknown = partial;
  for (const overlay of overlays) {
    const patches = await read(overlay);
    unknown ||= reader.partial;
    drafts = withOverlay(drafts, patches, { modules, organization, partial: unknown, problems: config.problems });
  }
  const ofList = new Map<List, Conventions>();
  for (const list of new Set([parts, ...overlays].flat().map((part) => part.list))) {
    const state = await reader.setting(stateVariables(list), toText);
    ofList.set(list, { state, enforce: await reader.setting(enforcingVariables(list), toBoolean) });
  }
  for (const draft of drafts)
    addItem(config, draft, { ...options, exact, password, grants, ...ofList.get(draft.list) }, unknown);
  if (await reader.setting([CREATED_LABELS], toBoolean))
    append(config.entries, impliedLabels(config.entries, modules.label as Module));
  for (const { list } of parts) config.listed.add(moduleOf(list));
  config.unpruned = leftUnpruned(config, overlays.flat());
  config.entries = withoutIdentical(config.entries);
  keepAssignedAuditors(config.entries);
  if (undo) config.entries.forEach(withSomePassword);
  for (const { part, path, location } of reader.blanks)
    config.incomplete.set(moduleOf(part.list), { path, location, message: BLANK });
  return { ...config, problems: [...reader.problems, ...config.problems], unread: reader.problems.length > 0 };
}
