import type { Problem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import type { Fields } from '../base/values.ts';
import { type List, spellings } from '../catalog/index.ts';
import { catalogOf, keyOf, type Module } from '../core/index.ts';
import { toBoolean, toList, toText } from '../params/index.ts';
import { addItem, type ItemRules } from './add-item.ts';
import { connectionOf } from './connection.ts';
import { BLANK, type Draft, draftsOf, moduleOf } from './drafts.ts';
import type { ConfigEntry } from './entry.ts';
import type { Skip, UncheckedItem } from './findings.ts';
import type { PlanFlags } from './flags.ts';
import { withoutIdentical, withoutOutlines } from './identical.ts';
import type { Input, Part } from './input.ts';
import type { Conventions } from './items.ts';
import { withOverlay } from './overlay/index.ts';
import { leftUnpruned } from './overlay/reach.ts';
import { Reader } from './reader.ts';
import { EXCLUDED_ROLES } from './roles/dispatcher.ts';
import { impliedLabels, withoutRedeclaredSources } from './roles/implied.ts';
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

export interface ConfigOptions
  extends Pick<PlanFlags, 'exact' | 'organization'>,
    Pick<ItemRules, 'modules' | 'through' | 'syncSources' | 'without'> {
  /** Expands the variables in place of the usual reader. */
  reader?: Reader | undefined;
}

/** A user's `is_system_auditor` and the System Auditor role are one thing, so an enforced user keeps it if it is assigned. */
function keepAssignedAuditors(entries: readonly ConfigEntry[]): void {
  const assigned = entries
    .filter(({ args }) => args.state !== 'absent' && /System Auditor$/.test(keyOf(args.role_definition) ?? ''))
    .map(({ args }) => keyOf(args.user));
  for (const entry of assigned.length ? entries : []) {
    const { kind, args } = entry;
    if (kind === 'user' && args.state === 'enforced' && assigned.includes(keyOf(args.username)) && !('auditor' in args))
      entry.args = { ...args, is_system_auditor: args.is_system_auditor ?? true };
  }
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
  config.entries = withoutRedeclaredSources(config.entries, (warning) => config.warnings.push(warning));
  if (await reader.setting([CREATED_LABELS], toBoolean))
    append(config.entries, impliedLabels(config.entries, modules.label as Module));
  for (const { list } of parts) config.listed.add(moduleOf(list));
  config.unpruned = leftUnpruned(config, overlays.flat());
  config.entries = withoutOutlines(withoutIdentical(config.entries));
  keepAssignedAuditors(config.entries);
  if (undo) config.entries.forEach(withSomePassword);
  for (const { part, path, location } of reader.blanks)
    config.incomplete.set(moduleOf(part.list), { path, location, message: BLANK });
  return { ...config, problems: [...reader.problems, ...config.problems], unread: reader.problems.length > 0 };
}
