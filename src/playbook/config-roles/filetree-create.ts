import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, isEmpty } from '../../base/values.ts';
import { CONTROLLER, type List, variableOf } from '../../catalog/index.ts';
import { wouldChange, writeDump } from '../../estate/dump/folders.ts';
import { readDump } from '../../estate/dump/index.ts';
import { toBoolean, toInteger, toList, toText } from '../../params/index.ts';
import { unsupported } from '../../sync/index.ts';
import { gatewayRoleOf, rolesOf } from '../../sync/roles/index.ts';
import { type Action, type ActionContext, defineAction } from '../actions/action.ts';
import { expandHome } from '../search.ts';
import { optional, runnerOf, type Through } from './settings.ts';

/** Variables that pick single objects or rewrite them. Without their effect the files would hold something else. */
const REFUSED =
  /^((project|job_template|workflow_job_template|inventory|schedule)_(id|name)|label_filter|templates?_overrides_(global|resources))$/;

/** Switches for the form of the files, which is always that of a dump. */
const IDLE = [
  'secrets_as_variables',
  'env_fields_as_variables',
  'generate_env_variables_stub',
  'export_inline_object_roles',
  'update_project_state',
  'show_encrypted',
];

/** What the role writes along with the inventories, by module, each with the switch that leaves it out. */
const IN_INVENTORY: Readonly<Record<string, string>> = {
  inventory_source: 'skip_inventory_sources',
  host: 'skip_inventory_hosts',
  group: 'skip_inventory_groups',
};

/** The values of `input_tag` that select a list. */
function inputTagsOf(list: List): string[] {
  const { service, role, name, module } = list;
  return [
    ...['all', service, variableOf(list), ...rolesOf(list)],
    ...(service === CONTROLLER ? [role, name] : []),
    ...(gatewayRoleOf(list) ? ['gateway'] : []),
    ...(module === 'inventory' || module in IN_INVENTORY ? ['inventory', 'controller_inventories'] : []),
  ];
}

async function chosenLists(tags: readonly string[], { run, variables }: ActionContext): Promise<List[]> {
  const { lists } = run.runner.catalog;
  const known = lists.flatMap(inputTagsOf);
  const unknown = tags.find((tag) => !known.includes(tag));
  if (unknown !== undefined)
    throw new InputError([{ path: ['input_tag'], message: `"${unknown}" is no list.${didYouMean(unknown, known)}` }]);
  const skipped: string[] = [];
  for (const [module, name] of Object.entries(IN_INVENTORY))
    if (await optional(name, variables, toBoolean)) skipped.push(module);
  return lists.filter((list) => !skipped.includes(list.module) && inputTagsOf(list).some((tag) => tags.includes(tag)));
}

async function writeTree(context: ActionContext, through: Through): Promise<Fields> {
  const { run, step, variables, check } = context;
  for (const name of variables.names().filter((one) => REFUSED.test(one)))
    if (!isEmpty(await optional(name, variables, (value) => value))) {
      const message = 'filetree_create does not support this. Choose with organization_filter and input_tag.';
      throw new InputError([{ path: [name], message }]);
    }
  for (const name of IDLE)
    if (await optional(name, variables, toBoolean))
      run.loader.warn(`${name}: has no effect in towerkit, whose filetree_create writes a dump.`);
  const tags = (await optional('input_tag', variables, (value) => toList(value).map(toText))) ?? ['all'];
  const ofHub = tags.filter((tag) => /^hub(_|$)/.test(tag));
  const lists = await chosenLists(
    tags.filter((tag) => !ofHub.includes(tag)),
    context,
  );
  const path = (await optional('output_path', variables, toText)) ?? '/tmp/filetree_output';
  const flat = await optional('flatten_output', variables, toBoolean);
  const name = await optional('organization_filter', variables, toText);
  // A name that is all digits would otherwise be taken for an id.
  const organization = name ? { name } : await optional('organization_id', variables, toInteger);
  if (run.options.offline) return {};

  const out = resolve(step.scope.play.directory, expandHome(path, run.env));
  const options = { organization, out, split_by: flat ? undefined : ('organization' as const) };
  const { files, warnings } = await readDump(await runnerOf(context, through), options, lists);
  for (const warning of warnings) run.loader.warn(warning);
  for (const tag of ofHub) run.summary.skips.push(unsupported(tag));
  const changed = files !== undefined && wouldChange(files);
  if (changed && !check) writeDump(files);
  return { changed, files: [...(files?.texts.keys() ?? [])] };
}

/** Writes a dump of the server into `output_path`. */
export function filetreeCreate(through: Through): Action {
  return defineAction({ params: {}, configures: true, run: (_, context) => writeTree(context, through) });
}
