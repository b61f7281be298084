import { nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { isMap } from '../../base/values.ts';
import { organizationNameOf, type Target, titleOfTarget } from '../../catalog/index.ts';
import type { Task } from '../../core/index.ts';
import type { Operation } from '../../diff/index.ts';
import type { View } from '../../read/index.ts';

/** The name of the organization that an object is or is in. A role is where its object is. */
export function homeOf({ catalog, known }: View, target: Target): string | undefined {
  const { kind, key, id } = target;
  if (kind === 'organizations') return nameOf(key);
  if (isMap(key.resource) && key.resource.type === 'organization') return nameOf(key.resource);
  // An organization is no part of some keys, such as an execution environment's.
  const stated = dig(known(kind, id ?? 0), 'summary_fields', 'organization', 'name') as string | undefined;
  return organizationNameOf(catalog, target) ?? stated;
}

/** The objects that an operation changes. A grant changes who may use the object that it is on. */
function changedBy(operation: Exclude<Operation, { action: 'request' }>): Target[] {
  if ('member' in operation && isMap(operation.member.key.resource)) return [operation.member];
  const { along = [], broken = [] } = operation.action === 'delete' ? (operation.impact ?? {}) : {};
  return [operation, ...along, ...broken];
}

/** What a task that has been planned would write outside an organization, each in words. */
export function writesOutside({ view, operations }: Task, organization: string): string[] {
  const { catalog } = view;
  const isOutside = (name: string | undefined): boolean => name !== organization;
  return operations.flatMap((operation) => {
    if (operation.action === 'request') {
      const { organization: home, title, name } = operation.shown;
      return isOutside(home) ? [title ?? name] : [];
    }
    // An approval has no place of its own. It is written only with its workflow.
    if (!catalog.kinds.some(({ endpoint }) => endpoint === operation.kind)) return [];
    const moved = operation.action === 'update' && operation.links.includes('organization');
    const outside = changedBy(operation).filter((target) => moved || isOutside(homeOf(view, target)));
    return outside.slice(0, 1).map((target) => titleOfTarget(catalog, target));
  });
}
