import { dig } from '../base/paths.ts';
import { CONTROLLER } from '../catalog/index.ts';
import { definitionsOf } from './assignments.ts';
import type { Estate } from './estate.ts';
import type { EstateObject } from './object.ts';

/**
 * A server without role definitions, such as Ascender, makes whoever creates a job template its admin, even a superuser.
 * Nobody asked for that role and it allows a superuser nothing more, so it is no drift.
 */
export async function isCreatorsRole(
  estate: Estate,
  { row }: EstateObject,
  role: string,
  resource: EstateObject,
): Promise<boolean> {
  if (role !== 'admin' || !row.is_superuser || resource.kind.endpoint !== 'job_templates') return false;
  const created = dig(resource.row, 'summary_fields', 'created_by', 'id') === row.id;
  return created && !(await definitionsOf(estate, CONTROLLER)).length;
}
