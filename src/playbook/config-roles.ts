import { resolve } from 'node:path';
import { InputError } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { UNKNOWN } from '../base/unknown.ts';
import type { Fields } from '../base/values.ts';
import { type Catalog, type List, variableOf, variablesOf } from '../catalog/index.ts';
import { toBoolean, toList, toText } from '../params/index.ts';
import {
  applyPlan,
  configOf,
  failureOf,
  inputOf,
  joinLists,
  misspeltLists,
  planConfig,
  readFiles,
  reportOf,
  strayLists,
} from '../sync/index.ts';
import { validateInput } from '../sync/validate/index.ts';
import { expand, type Variables, variable } from '../template/index.ts';
import { type Action, type ActionContext, defineAction } from './actions/action.ts';
import { isFolder } from './search.ts';
import { isSelected } from './tags.ts';

const ROLE_NAME =
  /^(?:infra|redhat_cop)\.(?:controller|tower|aap)_configuration(?:_extended)?\.(?:controller_|tower_)?(\w+)$/;

/** The switches with which the organizations role leaves references for a later call. */
const ASSIGNMENTS: Readonly<Record<string, readonly string[]>> = {
  assign_galaxy_credentials_to_org: ['galaxy_credentials'],
  assign_default_ee_to_org: ['default_environment', 'execution_environment'],
  assign_instance_groups_to_org: ['instance_groups'],
  assign_notification_templates_to_org: ['started', 'success', 'error', 'approvals'].map(
    (on) => `notification_templates_${on}`,
  ),
};

function optional(name: string, variables: Variables): Promise<unknown> | undefined {
  return variables.has(name)
    ? variable(name, variables).then((value) => (value === UNKNOWN ? undefined : value))
    : undefined;
}

/** The lists that the run's tags choose. Each has the tag that it has in the roles. */
function tagged({ step: { scope }, run }: ActionContext): List[] {
  return run.runner.catalog.lists.filter(({ role, tag = role }) =>
    isSelected({ ...scope, tags: [...scope.tags, tag] }, run.options),
  );
}

function listOfRole(catalog: Catalog, name: string): List | undefined {
  // This role takes the list of inventory sources, and syncs them.
  const sources = name === 'inventory_source_update' && catalog.listOf('inventory_source');
  if (sources) return { ...sources, module: name, stage: 'last' };
  return catalog.lists.find(({ role, roleAliases }) => role === name || roleAliases?.includes(name));
}

/** Plans the lists and, unless the run is a check, applies the plan. The roles ask nobody. */
async function apply(lists: readonly List[], context: ActionContext, dispatching: boolean): Promise<Fields> {
  const { run, variables, check, env, observer, signal } = context;
  const without: string[] = [];
  for (const [name, keys] of dispatching ? [] : Object.entries(ASSIGNMENTS))
    if (lists[0]?.module === 'organization' && !toBoolean((await optional(name, variables)) ?? true))
      append(without, keys);
  const input = {
    ...inputOf(variables, lists, !dispatching),
    warnings: dispatching ? strayLists(variables, run.runner.catalog.lists) : [],
  };
  const options = { modules: run.options.modules, syncSources: dispatching, without };
  const { offline } = run.options;
  if (offline) {
    const misspelt = misspeltLists(variables, run.runner.catalog.lists).filter(
      ({ path }) => !offline.isUsed?.(String(path?.[0])),
    );
    const { problems, warnings } = await validateInput(input, options, misspelt);
    for (const warning of warnings) run.loader.warn(warning);
    if (problems.length) throw new InputError(problems);
    return {};
  }
  const config = await configOf(input, options);
  // A role or a tag applies only some of the lists, and an exact plan would prune all the others.
  if (config.exact)
    throw new InputError('towerkit_exact is for plan and apply. In a playbook, give items state: enforced.');
  const task = { env, observer, signal };
  const plan = await planConfig(run.runner, config, { task, samePlan: check });
  const done = check ? plan : await applyPlan(run.runner, config, plan, { task });
  const failure = failureOf(done);
  if (failure) throw failure;
  return { ...reportOf(done) };
}

const dispatch = defineAction({
  params: {},
  choosesByTags: true,
  configures: true,
  async run(_, context) {
    const names = ['controller', 'aap'].map((prefix) => `${prefix}_configuration_dispatcher_roles`);
    const chosen = (await Promise.all(names.map((name) => optional(name, context.variables)))).find(Boolean);
    const roles = chosen
      ? toList(chosen).map((one) => toText(dig(one, 'role')).replace(/^.*\.|^controller_/g, ''))
      : undefined;
    const lists = tagged(context).filter(
      (list) => roles?.some((role) => listOfRole(context.run.runner.catalog, role) === list) ?? true,
    );
    return lists.length ? apply(lists, context, true) : { skipped: true };
  },
});

const filetreeRead = defineAction({
  params: {},
  choosesByTags: true,
  sets: 'included',
  async run(_, context) {
    const { run, step, variables } = context;
    const reading = {
      vault: run.options.vault,
      resolvers: Object.keys(run.runner.options.resolvers ?? {}),
      warn: (text: string) => run.loader.warn(text),
      unreadable: run.options.offline && ((error: InputError) => run.loader.passOver(error)),
    };
    const ansible_facts: Fields = {};
    for (const list of tagged(context)) {
      const names = [variableOf(list), `controller_${list.role}`, `aap_${list.name}`].map((name) => `filetree_${name}`);
      const stage = list.perEnvironment ? "{{ env | default('dev') }}" : 'common';
      const usual = `{{ dir_orgs_vars }}/{{ orgs }}/env/${stage}/controller_${list.role}.d`;
      const named = names.find((name) => variables.has(name));
      if (!named && !variables.has('dir_orgs_vars')) continue;
      const folder = resolve(
        step.scope.play.directory,
        toText(await expand(named ? `{{ ${named} }}` : usual, variables)),
      );
      const lists = joinLists([list], isFolder(folder) ? readFiles([folder], reading) : []);
      ansible_facts[variableOf(list)] = [];
      for (const name of variablesOf(list)) if (name in lists) ansible_facts[name] = lists[name];
    }
    if (tagged(context).length && !Object.keys(ansible_facts).length)
      throw new InputError(
        'filetree_read needs dir_orgs_vars and orgs, or a folder such as filetree_controller_projects.',
      );
    return { ansible_facts };
  },
});

/** The action that stands for a role of the configuration collections. */
export function configRole(catalog: Catalog, fullName: string): Action | undefined {
  const name = ROLE_NAME.exec(fullName)?.[1] ?? '';
  if (name === 'dispatch') return dispatch;
  if (name === 'filetree_read') return filetreeRead;
  const list = listOfRole(catalog, name);
  return list && defineAction({ params: {}, configures: true, run: (_, context) => apply([list], context, false) });
}
