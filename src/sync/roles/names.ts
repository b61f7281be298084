// What the configuration roles call each list: its roles, its tags and its switches. All follow from the catalogue.
import { CONTROLLER, type List, spellings, variableOf } from '../../catalog/index.ts';

/** The role that applies a list at the gateway, such as `gateway_teams` for the controller's teams. */
export function gatewayRoleOf({ service, roleAliases = [] }: List): string | undefined {
  return service === CONTROLLER ? roleAliases.find((name) => name.startsWith('gateway_')) : undefined;
}

/** A role's name as `infra.aap_configuration` spells it. `projects` and `a.b.tower_projects` give `controller_projects`. */
export function fullRoleName(name: string): string {
  const short = name.replace(/^.*\./, '').replace(/^tower_/, '');
  return /^(controller|gateway|eda|hub)_/.test(short) ? short : `${CONTROLLER}_${short}`;
}

/** The full names of the roles that apply a list. */
export function rolesOf({ service, role, roleAliases = [] }: List): string[] {
  return [`${service}_${role}`, ...roleAliases.map(fullRoleName)];
}

export function listOfRole(lists: readonly List[], name: string): List | undefined {
  // The role of a plugin's service has a prefix that `fullRoleName` does not know.
  return lists.find((list) => rolesOf(list).some((role) => role === name || role === fullRoleName(name)));
}

/** The tags that select a list. `current` adds those that only `infra.aap_configuration` has. */
export function tagsOf(list: List, current: boolean): string[] {
  const { service, role, tags = [] } = list;
  // EDA's tags are singular, so `--tags projects` means the controller's projects alone.
  const { tag = service === 'eda' ? role.replace(/s$/, '') : role } = list;
  return [...new Set([tag, ...(current ? [...tags, ...rolesOf(list), variableOf(list)] : [])])];
}

/** The variables that give the `state` of a list's items that have none. The first that has a value counts. */
export function stateVariables({ service }: List): string[] {
  if (service === 'eda') return ['eda_state'];
  return service === 'gateway' ? ['platform_state'] : ['controller_state', 'tower_state', 'platform_state'];
}

/** The variables that switch `enforce_defaults` on for a list. The first that has a value counts. */
export function enforcingVariables(list: List): string[] {
  const { service, role, name, module } = list;
  const atGateway = gatewayRoleOf(list);
  // Each role picked its own word: `host` for the hosts, `workflows`, `platform_teams`.
  const stems =
    service === CONTROLLER
      ? [
          ...[role, name, module, `platform_${role}`].flatMap((word) => spellings(`configuration_${word}`)),
          ...(atGateway ? [atGateway] : []),
          ...spellings('configuration'),
        ]
      : [`${service}_${role}`, `${service}_configuration_${role}`];
  return stems.map((stem) => `${stem}_enforce_defaults`);
}
