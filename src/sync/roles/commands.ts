// The roles that do something each time they run, and declare no objects. `dispatch` runs none of them unless told to.
import { type Catalog, CONTROLLER, type List } from '../../catalog/index.ts';
import { fullRoleName } from './names.ts';

/** The name of the role that installs a subscription, and of its variable. */
export const LICENSE = 'controller_license';

function commands(name: string, module: string, role = module, renames: List['renames'] = {}): List {
  return { service: CONTROLLER, name, bareName: name, module, role, renames, stage: 'last' };
}

/** These are not in the catalogue, since a plan, a dump and a prune have nothing to do with them. */
export const COMMAND_LISTS: readonly List[] = [
  commands('ad_hoc_commands', 'ad_hoc_command'),
  commands('ad_hoc_commands_cancel', 'ad_hoc_command_cancel', undefined, { id: 'command_id' }),
  commands('bulk_launch_jobs', 'bulk_job_launch', undefined, { tags: 'job_tags' }),
  commands('cancel_jobs', 'job_cancel', 'jobs_cancel', { id: 'job_id' }),
];

/** The list of such a role. Two of them take the list of another role, and sync its objects. */
export function commandListOf(catalog: Catalog, role: string): List | undefined {
  const syncs = ['project', 'inventory_source'].flatMap((name): List[] => {
    const list = catalog.listOf(name);
    const module = `${name}_update`;
    return list
      ? [{ service: CONTROLLER, name: list.name, bareName: list.bareName, module, role: module, stage: 'last' }]
      : [];
  });
  return [...COMMAND_LISTS, ...syncs].find((list) => `${CONTROLLER}_${list.role}` === fullRoleName(role));
}
