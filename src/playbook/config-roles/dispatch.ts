import { InputError } from '../../base/errors.ts';
import { type Fields, filterValues, isMap } from '../../base/values.ts';
import { type Catalog, type List, variableOf } from '../../catalog/index.ts';
import { toBoolean, toList, toText } from '../../params/index.ts';
import {
  inputOf,
  isUsed,
  OTHER_SERVICE,
  strayLists,
  straySkips,
  strayWarnings,
  unsupportedLists,
  wildcardsOf,
  withWildcards,
} from '../../sync/index.ts';
import {
  ASSIGNMENTS,
  commandListOf,
  defaultRoles,
  EXCLUDED_ROLES,
  fullRoleName,
  HUB_ROLES,
  LICENSE,
  listOfRole,
  PARTS,
  type RoleEntry,
  SOURCE_UPDATE,
  tagsOf,
  withoutExcluded,
} from '../../sync/roles/index.ts';

import { type Action, type ActionContext, defineAction } from '../actions/action.ts';
import { isSelected } from '../tags.ts';
import { applyLists } from './apply.ts';
import { license } from './license.ts';
import { optional, type Through } from './settings.ts';

const NO_OLDER_ROLE = 'only infra.aap_configuration has a role for it.';

const nameOf = (part: string): string => `${part}_configuration_dispatcher_roles`;

/** The role's own defaults, which a playbook may refer to. They are the four parts, and their sum. */
function defaultsOf({ lists }: Catalog, through: Through): Fields {
  const parts = defaultRoles(lists, through === 'current');
  return {
    ...Object.fromEntries(PARTS.map((part) => [nameOf(part), parts[part]])),
    // The older collections have one list, so whoever sets it has chosen every role that is to run.
    ...(through === 'older' && { [nameOf('controller')]: [...parts.controller, ...parts.hub] }),
    [nameOf('aap')]: `{{ ${(through === 'older' ? ['controller'] : PARTS).map(nameOf).join(' + ')} }}`,
  };
}

function entriesOf(value: unknown): RoleEntry[] {
  return toList(value).map((entry) => {
    if (!isMap(entry) || !entry.role)
      throw new InputError('must list maps, such as {role: controller_projects, var: controller_projects}.');
    const tags = entry.tags ? toList(entry.tags).map(toText) : undefined;
    return { ...entry, role: toText(entry.role), var: entry.var ? toText(entry.var) : undefined, tags };
  });
}

function listOf(catalog: Catalog, { role }: RoleEntry): List | undefined {
  return listOfRole(catalog.lists, role) ?? commandListOf(catalog, role);
}

/** The roles that the variables and the run's tags choose. */
async function chosenRoles({ run, step: { scope }, variables }: ActionContext, through: Through): Promise<RoleEntry[]> {
  const { catalog } = run.runner;
  // A syntax check of `include_role` has not loaded the role, and so lacks its defaults.
  const missing = filterValues(defaultsOf(catalog, through), (_, name) => !variables.has(name));
  const all = (await optional(nameOf('aap'), variables.withSource(missing), entriesOf)) ?? [];
  const excluded = (await optional(EXCLUDED_ROLES, variables, (value) => toList(value).map(toText))) ?? [];
  return withoutExcluded(all, excluded, catalog.lists, (warning) => run.loader.warn(warning)).filter((entry) => {
    const list = listOf(catalog, entry);
    const { tags = list ? tagsOf(list, through === 'current') : [] } = entry;
    return isSelected({ ...scope, tags: [...scope.tags, ...tags] }, run.options);
  });
}

/** The keys of an organization that every call of its role leaves out. */
function unassigned(catalog: Catalog, roles: readonly RoleEntry[]): string[] {
  const calls = roles.filter((entry) => listOf(catalog, entry)?.module === 'organization');
  return Object.entries(ASSIGNMENTS).flatMap(([name, keys]) =>
    calls.length && calls.every((entry) => !toBoolean(entry[name] ?? true)) ? keys : [],
  );
}

async function runRoles(context: ActionContext, through: Through): Promise<Fields> {
  const { run, variables } = context;
  const { catalog } = run.runner;
  const roles = await chosenRoles(context, through);
  if (!roles.length) return { skipped: true };
  const runs = (role: string): boolean => roles.some((entry) => fullRoleName(entry.role) === role);
  const declaring = catalog.lists.filter((list) => roles.some(({ role }) => listOfRole(catalog.lists, role) === list));
  // A source that this run declares is synced only if it changes.
  const declaresSources = declaring.some(({ module }) => module === 'inventory_source');
  const commands = [...new Set(roles.map(({ role }) => fullRoleName(role)))].flatMap((role) =>
    role === SOURCE_UPDATE && declaresSources ? [] : (commandListOf(catalog, role) ?? []),
  );

  const wildcards = await wildcardsOf(variables, catalog.lists);
  const others = roles.flatMap((entry) => {
    const { role, var: name = HUB_ROLES.find((one) => one.role === fullRoleName(role))?.var } = entry;
    if (listOf(catalog, entry) || fullRoleName(role) === LICENSE) return [];
    if (name && /^(hub|eda|gateway)_/.test(fullRoleName(role))) return name;
    if (name && !variables.has(name)) return [];
    throw new InputError(`dispatch cannot run the role "${role}". Call it after dispatch, with include_role.`);
  });
  const strays = strayLists(variables, catalog.lists, wildcards);
  // A syntax check has no host.
  const used = (name: string): boolean =>
    isUsed(variables, name) || (!run.options.offline && context.host.readForFacts.has(name));
  // A list of the platform that towerkit does not know may well have a role in a later release of the collection.
  const unknown = strays.filter(({ name }) => OTHER_SERVICE.test(name) && !used(name));
  const unreached = catalog.lists.filter(
    (list) => through === 'older' && OTHER_SERVICE.test(variableOf(list)) && !declaring.includes(list),
  );
  const named = withWildcards(others, wildcards);
  const input = {
    ...inputOf(variables, [...declaring, ...commands], { wildcards }),
    warnings: strayWarnings(strays, unknown, used),
    skipped: [
      ...unsupportedLists(variables, named),
      ...straySkips(
        variables,
        unknown.filter(({ name }) => !named.includes(name)),
      ),
      ...unsupportedLists(variables, unreached.map(variableOf)).map((skip) => ({ ...skip, msg: NO_OLDER_ROLE })),
    ],
  };
  // A server without a subscription refuses much of the rest.
  const licensed = runs(LICENSE) && variables.has(LICENSE) ? await license(through).run({}, context) : {};
  const how = { through, syncSources: runs(SOURCE_UPDATE), without: unassigned(catalog, roles) };
  const result = await applyLists(input, how, context);
  return { ...result, ...(licensed.changed === true && { changed: true, skipped: false }) };
}

/** Plans and applies the lists of all the roles that it is to run, as one task. */
export function dispatch(catalog: Catalog, through: Through): Action {
  return defineAction({
    params: {},
    choosesByTags: true,
    configures: true,
    defaults: defaultsOf(catalog, through),
    run: (_, context) => runRoles(context, through),
  });
}
