import type { Api, Row, Store } from '../engine/schema.ts';

/** Whether a user has one of these roles on an organization or a team or, with null, on the whole system. */
function has(store: Store, user: Row, resource: Row | null | undefined, ...names: string[]): boolean {
  if (resource === undefined) return false;
  return store
    .where('role_user_assignments', { user: user.id, resource })
    .some((assignment) => names.includes(String(store.follow(assignment, 'role_definition')?.name)));
}

export function isAuditor(store: Store, user: Row): boolean {
  return has(store, user, null, 'Platform Auditor');
}

function may({ store, user }: { store: Store; user: Row }, role: string, row: Row): boolean {
  const reading = role === 'read';
  if (user.is_superuser || row === user || (reading && isAuditor(store, user))) return true;
  if (row.table === 'tokens') return row.user === user.id;
  if (row.table === 'role_definitions') return reading;
  if (row.table === 'users')
    return reading && store.all('organizations').some((one) => has(store, user, one, 'Organization Admin'));
  // An assignment is seen and removed by those who may do so with its object.
  if (row.role_definition)
    return (reading && row.user === user.id) || (!!row.resource && may({ store, user }, role, row.resource as Row));
  const organization = row.table === 'organizations' ? row : store.follow(row, 'organization');
  return (
    has(store, user, organization, 'Organization Admin', ...(reading ? ['Organization Member'] : [])) ||
    has(store, user, row, 'Team Admin', ...(reading ? ['Team Member'] : []))
  );
}

/** The gateway's rules. What belongs to no organization is for superusers to change, and for auditors to read. */
export const GATEWAY_ACCESS: NonNullable<Api['access']> = {
  may,
  mayCreate({ store, user, body }, table) {
    // The assignment's own handler checks the right to its object.
    if (user.is_superuser || table === 'tokens' || table.endsWith('_assignments')) return true;
    const homes =
      table === 'users' ? store.all('organizations') : [store.follow({ ...body, id: 0, table }, 'organization')];
    return homes.some((organization) => has(store, user, organization, 'Organization Admin'));
  },
};
