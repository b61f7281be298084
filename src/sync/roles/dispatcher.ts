// The lists of roles that `dispatch` goes through, such as `controller_configuration_dispatcher_roles`.
import { CONTROLLER, type List, variableOf } from '../../catalog/index.ts';
import { HUB_ROLES } from './hub.ts';
import { fullRoleName, gatewayRoleOf, listOfRole, tagsOf } from './names.ts';

export const EXCLUDED_ROLES = 'aap_configuration_dispatcher_exclude_roles';

/** This role syncs the inventory sources that another role declares. */
export const SOURCE_UPDATE = 'controller_inventory_source_update';

/** The switches with which the organizations role leaves references for a later call, each with its item keys. */
export const ASSIGNMENTS: Readonly<Record<string, readonly string[]>> = {
  assign_galaxy_credentials_to_org: ['galaxy_credentials'],
  assign_default_ee_to_org: ['default_environment', 'execution_environment'],
  assign_instance_groups_to_org: ['instance_groups'],
  assign_notification_templates_to_org: ['started', 'success', 'error', 'approvals'].map(
    (on) => `notification_templates_${on}`,
  ),
};

/** One role in such a list. It runs if its `var` is defined. It may also hold the switches of `ASSIGNMENTS`. */
export interface RoleEntry {
  role: string;
  var?: string | undefined;
  tags?: readonly string[] | undefined;
  [setting: string]: unknown;
}

export const PARTS = ['gateway', 'hub', 'controller', 'eda'] as const;
type Part = (typeof PARTS)[number];

/**
 * The roles of each part, unless a variable gives others. In `infra.aap_configuration`, which `current` stands for,
 * organizations, teams, users and applications belong to the gateway's part. Before it, they were the controller's.
 */
export function defaultRoles(lists: readonly List[], current: boolean): Record<Part, RoleEntry[]> {
  const parts: Record<Part, RoleEntry[]> = { gateway: [], hub: [...HUB_ROLES], controller: [], eda: [] };
  const assigning = (value: boolean): object => Object.fromEntries(Object.keys(ASSIGNMENTS).map((key) => [key, value]));
  for (const list of lists) {
    const { service, module, name } = list;
    const shared = current ? gatewayRoleOf(list) : undefined;
    const entry = { var: shared ? `aap_${name}` : variableOf(list), tags: tagsOf(list, current) };
    const role = `${service}_${list.role}`;
    if (!shared) parts[service === 'gateway' || service === 'eda' ? service : CONTROLLER].push({ role, ...entry });
    else if (module === 'organization') {
      parts.gateway.push({ role: shared, ...entry, ...assigning(false) });
      parts.controller.push({ role: shared, ...entry, ...assigning(true) });
    } else parts.gateway.push({ role: shared, ...entry });
    if (shared && module === 'application') parts.controller.push({ role, ...entry });
    if (module === 'inventory_source') parts.controller.push({ role: SOURCE_UPDATE, ...entry });
  }
  return parts;
}

/**
 * The entries that these names do not exclude. A name that no entry has excludes the entries for the same list, so
 * `controller_teams` also stops `gateway_teams`. `unknown` is told of a name that excludes nothing at all.
 */
export function withoutExcluded(
  entries: readonly RoleEntry[],
  names: readonly string[],
  lists: readonly List[],
  unknown: (warning: string) => void,
): RoleEntry[] {
  const excluded = names.flatMap((name) => {
    const named = entries.filter(({ role }) => fullRoleName(role) === fullRoleName(name));
    const list = listOfRole(lists, name);
    if (!named.length && !list) unknown(`${EXCLUDED_ROLES}: "${name}" is not a role that dispatch runs.`);
    return named.length ? named : entries.filter(({ role }) => list && listOfRole(lists, role) === list);
  });
  return entries.filter((entry) => !excluded.includes(entry));
}
