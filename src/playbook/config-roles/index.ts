// towerkit carries out the roles of the configuration collections itself. Each is one task without options.
import type { Catalog } from '../../catalog/index.ts';
import { commandListOf, fullRoleName, LICENSE, listOfRole } from '../../sync/roles/index.ts';
import type { Action } from '../actions/action.ts';
import { dispatch } from './dispatch.ts';
import { filetreeCreate } from './filetree-create.ts';
import { filetreeRead } from './filetree-read.ts';
import { license } from './license.ts';
import { hubRole, listRole } from './single.ts';

const ROLE_NAME = /^(?:infra|redhat_cop)\.(controller|tower|aap)_configuration(?:_extended)?\.(\w+)$/;

/** The action that stands for a role of the configuration collections. */
export function configRole(catalog: Catalog, fullName: string): Action | undefined {
  const [, collection, name] = ROLE_NAME.exec(fullName) ?? [];
  if (!name) return undefined;
  const through = collection === 'aap' ? 'current' : 'older';
  const role = fullRoleName(name);
  if (role === 'controller_dispatch') return dispatch(catalog, through);
  if (role === 'controller_filetree_read') return filetreeRead(through);
  if (role === 'controller_filetree_create') return filetreeCreate(through);
  if (role === LICENSE) return license(through);
  const list = listOfRole(catalog.lists, name) ?? commandListOf(catalog, name);
  if (list) return listRole(list, through);
  return role.startsWith('hub_') ? hubRole(role) : undefined;
}
