import { dig } from '../base/paths.ts';
import { CONTROLLER } from '../catalog/index.ts';
import { definitionsOf } from './assignments.ts';
import type { Estate } from './estate.ts';
import type { EstateObject } from './object.ts';

const COPYABLE = ['job_templates', 'workflow_job_templates', 'projects', 'inventories', 'credentials'];

/**
 * A server without role definitions, such as Ascender, makes even a superuser the admin of a job template that it creates
 * and of whatever it copies. Nobody asked for that role and it allows a superuser nothing more, so it is no drift.
 */
export async function isCreatorsRole(
  estate: Estate,
  { row }: EstateObject,
  role: string,
  resource: EstateObject,
): Promise<boolean> {
  if (role !== 'admin' || !row.is_superuser || !COPYABLE.includes(resource.kind.endpoint)) return false;
  // This role is what makes a personal credential someone's own.
  if (resource.kind.endpoint === 'credentials' && !resource.row.organization) return false;
  const created = dig(resource.row, 'summary_fields', 'created_by', 'id') === row.id;
  return created && !(await definitionsOf(estate, CONTROLLER)).length;
}
