import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import { CONTROLLER, type List, variableOf, variablesOf } from '../../catalog/index.ts';
import { toBoolean, toList, toText } from '../../params/index.ts';
import { isUsed, joinLists, readFiles } from '../../sync/index.ts';
import { gatewayRoleOf, HUB_LISTS, tagsOf } from '../../sync/roles/index.ts';
import { expand } from '../../template/index.ts';
import { type Action, type ActionContext, defineAction } from '../actions/action.ts';
import { globPattern, patternOf } from '../inventory/patterns.ts';
import { isFolder } from '../search.ts';
import { isSelected } from '../tags.ts';
import { optional, type Through } from './settings.ts';

const ROOT = '{{ dir_orgs_vars }}';
const [COMMON, STAGE] = ['common', "{{ env | default('dev') }}"];
const TASKS = 'controller_configuration_filetree_read_tasks';
const SWITCHES = ['controller_include', 'controller_exclude', 'controller_regex', 'create_layout'];

/** The hub's lists are read only so that `dispatch` can say that it leaves them out. */
const HUB: readonly List[] = HUB_LISTS.map((variable) => {
  const name = variable.replace('hub_', '');
  return { service: 'hub', name, role: name, bareName: name, module: variable, perEnvironment: 'also' };
});

/** What a list's folder may be called, without `.d`. The teams have had `controller_teams`, `aap_teams` and `gateway_teams`. */
function folderNamesOf(list: List): string[] {
  const shared = gatewayRoleOf(list);
  return [`${list.service}_${list.role}`, ...(shared ? [`aap_${list.role}`, shared] : [])];
}

/** The variables that can name a list's folders. */
function folderVariablesOf(list: List): string[] {
  return [...new Set([...variablesOf(list), ...folderNamesOf(list)])].map((name) => `filetree_${name}`);
}

/** One path, a list of them, or a text with commas between them. */
const textsOf = (value: unknown): string[] => toList(value).map(toText);

/** The folders that hold a list, or undefined if no variable says where it is. */
async function foldersOf(list: List, { run, step, variables }: ActionContext): Promise<string[] | undefined> {
  const pathsOf = async (templates: readonly string[], split = false): Promise<string[]> => {
    const values = (await expand(templates, variables)) as unknown[];
    const pathOf = (value: unknown): string => resolve(step.scope.play.directory, toText(value).trim());
    // A folder may have a comma in its own name.
    const listed = (value: unknown): boolean => split && (Array.isArray(value) || !isFolder(pathOf(value)));
    return values.flatMap((value) => (listed(value) ? textsOf(value) : [value])).map(pathOf);
  };
  if (await optional('filetree_create_layout', variables, toBoolean)) return (await pathsOf([ROOT])).filter(isFolder);
  const named = folderVariablesOf(list).flatMap((name) => (variables.has(name) ? `{{ ${name} }}` : []));
  if (named.length) return (await pathsOf(named, true)).filter(isFolder);
  if (!variables.has('dir_orgs_vars')) return undefined;
  const existing = async (stages: readonly string[]): Promise<string[]> => {
    const usual = stages.flatMap((stage) =>
      folderNamesOf(list).map((name) => `${ROOT}/{{ orgs }}/env/${stage}/${name}.d`),
    );
    return (await pathsOf(usual)).filter(isFolder);
  };
  const all = await existing([COMMON, STAGE]);
  const read = list.perEnvironment === 'also' ? all : await existing([list.perEnvironment ? STAGE : COMMON]);
  const place = list.perEnvironment ? "each environment's own folder" : 'env/common';
  for (const folder of all.filter((one) => !read.includes(one)))
    run.loader.warn(`${folder}: is not read, because filetree_read takes ${variableOf(list)} from ${place}.`);
  return read;
}

/** Picks files by `filetree_controller_include` and `filetree_controller_exclude`. */
async function pickerOf({ variables }: ActionContext): Promise<(name: string) => boolean> {
  const regex = await optional('filetree_controller_regex', variables, toBoolean);
  const patternsOf = (value: unknown): RegExp[] =>
    textsOf(value).map((text) => (regex ? patternOf(`^(?:${text})`) : globPattern(text)));
  const wanted = await optional('filetree_controller_include', variables, patternsOf);
  const unwanted = await optional('filetree_controller_exclude', variables, patternsOf);
  return (name) => (wanted?.some((one) => one.test(name)) ?? true) && !unwanted?.some((one) => one.test(name));
}

/** The lists that the run's tags choose, among those of `controller_configuration_filetree_read_tasks` if that is set. */
async function chosenLists(all: readonly List[], context: ActionContext, through: Through): Promise<List[]> {
  const { run, step, variables } = context;
  const tasks = await optional(TASKS, variables, (value) => toList(value).map((task) => dig(task, 'var')));
  return all.filter((list) => {
    const tags = [...step.scope.tags, ...tagsOf(list, through === 'current')];
    const listed = tasks?.some((name) => variablesOf(list).includes(String(name))) ?? true;
    return listed && isSelected({ ...step.scope, tags }, run.options);
  });
}

async function readTree(context: ActionContext, through: Through): Promise<Fields> {
  const { run, variables } = context;
  const all = [...run.runner.catalog.lists, ...HUB];
  const known = [...all.flatMap(folderVariablesOf), ...SWITCHES.map((name) => `filetree_${name}`)];
  for (const name of variables.names().filter((one) => /^filetree_(?!create_)/.test(one) && !known.includes(one)))
    if (!isUsed(variables, name)) run.loader.warn(`${name}: has no effect in towerkit.`);
  const reading = {
    vault: run.options.vault,
    resolvers: Object.keys(run.runner.options.resolvers ?? {}),
    warn: (text: string) => run.loader.warn(text),
    unreadable: run.options.offline && ((error: InputError) => run.loader.passOver(error)),
    picks: await pickerOf(context),
  };
  const lists = await chosenLists(all, context, through);
  // Many lists may lie in one tree, which is then read once.
  const trees = new Map<string, Fields[]>();
  const ansible_facts: Fields = {};
  for (const list of lists) {
    const folders = await foldersOf(list, context);
    if (!folders) continue;
    const files = trees.get(folders.join('\0')) ?? readFiles(folders, reading);
    trees.set(folders.join('\0'), files);
    const joined = joinLists([list], files);
    if (list.service === CONTROLLER) ansible_facts[variableOf(list)] = [];
    for (const name of variablesOf(list)) if (name in joined) ansible_facts[name] = joined[name];
  }
  if (lists.length && !trees.size)
    throw new InputError(
      'filetree_read needs dir_orgs_vars and orgs, or a folder such as filetree_controller_projects.',
    );
  if (lists.length && [...trees.values()].every((files) => !files.length))
    run.loader.warn('filetree_read found no variable file. Check dir_orgs_vars, orgs and env.');
  return { ansible_facts };
}

/** Sets each list to the items of all the files in its folders. */
export function filetreeRead(through: Through): Action {
  return defineAction({
    params: {},
    choosesByTags: true,
    sets: 'included',
    run: (_, context) => readTree(context, through),
  });
}
