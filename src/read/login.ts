import type { Item } from '../base/items.ts';

/** True for a user from whom the server hides no object and no role. */
export function seesEverything({ is_superuser, is_system_auditor }: Item): boolean {
  return Boolean(is_superuser || is_system_auditor);
}
