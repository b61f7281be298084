// From one item of a list to the entries that it stands for.
import { formatProblem } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type Catalog, holderOf } from '../catalog/index.ts';
import { catalogOf, decodedOf, type Module, type Modules } from '../core/index.ts';
import { checkOptions, p, spellingsOf } from '../params/index.ts';
import { asIgnored, type Draft, type Faults, isUnknownKey, moduleOf } from './drafts.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import { type Conventions, emptiesOf, optionsOf } from './items.ts';
import { literalsIn, writtenAsOne } from './layers.ts';
import { widensPrune } from './overlay/reach.ts';
import { grantsOf, MALFORMED_GRANT, splitConstructed } from './roles/implied.ts';
import { gatewayRoleOf } from './roles/names.ts';

/** What holds for every item. */
export interface ItemRules extends Conventions {
  modules: Modules;
  /** Whether to sync each inventory source that is created or changed. Unless given, those whose item has `wait` are. */
  syncSources?: boolean | undefined;
  /** Keys of an organization to leave out. */
  without?: readonly string[] | undefined;
  /** An item's `roles` are granted. */
  grants: boolean;
}

/** The part of a configuration that items add to. */
interface Collected extends Faults {
  entries: ConfigEntry[];
  omissions: string[];
}

const GUARD = { prevent_destroy: p.boolean({ help: 'Refuse a plan that would delete the object.' }) };

const SYNC = { update_project: p.boolean({ default: true, help: 'Let the project_update role sync it.' }) };

const ORGANIZATION_KEYS = ['organization', 'new_organization', 'organizations'];

/** True for a key of `related` under which an export nests objects that have their own list. The roles skip these too. */
function isNested(catalog: Catalog, key: string): boolean {
  const holder = holderOf(catalog.kind(key))?.endpoint;
  return key === 'roles' || (holder !== undefined && holder !== 'organizations');
}

/** Adds the entries that one item stands for. */
export function addItem(config: Collected, draft: Draft, rules: ItemRules, partial: boolean): void {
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
    const problems = decodedOf({ module, args }).problems.filter(
      ({ message }) => !(added && partial && /is required/.test(message)),
    );
    const marks = {
      invalid: problems.length > 0,
      protected: guarded,
      item: options,
      conventions: rules,
      empties: emptiesOf(options, args, module, dialect),
      unpruned: !rules.exact && widensPrune(draft, module),
    };
    const entry = { kind, module, list, dialect, args, stage: list.stage, ...marks, ...origin, ...more };
    for (const problem of ignored) config.warnings.push(asIgnored(problemAt(entry, problem)));
    if (rules.through === 'current' && gatewayRoleOf(list))
      for (const key of ORGANIZATION_KEYS.filter((one) =>
        [args[one]].flat().some((ref) => /^\d+$/.test(String(ref))),
      )) {
        const message = "an id here is the controller's, although the role takes the gateway's. Write the name.";
        config.warnings.push(formatProblem(problemAt(entry, { path: [key], message })));
      }
    if (entry.protected && (args.state === 'absent' || !module.resource)) {
      const message = module.resource
        ? 'forbids state: absent. To delete the object, remove prevent_destroy first.'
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
  const without = ['prevent_destroy', ...((kind === 'organization' && rules.without) || [])];
  const item = filterValues(given, (_, key) => !without.includes(key));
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
    const [own, source] = kind === 'inventory' ? splitConstructed(rest) : [rest];
    const entry = add(kind, own);
    if (source && !absent) add('inventory_source', source, { implied: true, protected: false });
    for (const { origin: at, item: grant } of absent || !rules.grants ? [] : grantsOf(entry, roles)) {
      if (grant) add('role', grant, { ...at, protected: false });
      else config.problems.push({ path: at.path, location: at.location, message: MALFORMED_GRANT });
    }
  } else add(kind, item);
}
