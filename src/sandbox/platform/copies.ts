import { own } from '../../base/values.ts';
import { pick, type Row, type Store } from '../engine/schema.ts';
import { insert, remove } from '../engine/writes.ts';
import { ansibleIdOf, copyIn } from './shared.ts';

/** The fields that are the same in every service. */
export const SHARED: Record<string, readonly string[]> = {
  organizations: ['name', 'description'],
  teams: ['name', 'description'],
  users: ['username', 'email', 'first_name', 'last_name', 'is_superuser'],
};

/** Creates, updates or deletes a service's copy of an organization, team or user. */
export function copyObject(from: Store, to: Store, row: Row): Row | undefined {
  if (!own(to.models, row.table)) return undefined;
  const copy = copyIn(to, row);
  if (!from.exists(row)) return copy && void remove(to, copy);
  const values = { ...pick(row, SHARED[row.table] ?? []), ansible_id: ansibleIdOf(from, row) };
  const organization = from.follow(row, 'organization');
  if (organization) Object.assign(values, { organization: copyIn(to, organization)?.id });
  if (!copy) return insert(to, row.table, values);
  to.update(copy, { ...values, modified: to.clock.stamp() });
  return copy;
}
