export { commandListOf, LICENSE } from './commands.ts';
export {
  ASSIGNMENTS,
  defaultRoles,
  EXCLUDED_ROLES,
  PARTS,
  type RoleEntry,
  SOURCE_UPDATE,
  withoutExcluded,
} from './dispatcher.ts';
export { HUB_LISTS, HUB_ROLES } from './hub.ts';
export { fullRoleName, gatewayRoleOf, listOfRole, rolesOf, tagsOf } from './names.ts';
export { idleSteering } from './steering.ts';
