import { InputError, type Problem } from '../../base/errors.ts';
import { type Catalog, type Target, titleOfTarget } from '../../catalog/index.ts';
import type { Operation } from '../../diff/index.ts';
import { type Claims, idOf } from '../claims.ts';
import { problemAt } from '../entry.ts';
import type { Report } from '../report.ts';

/** A problem for each item with `prevent_destroy` whose object these operations would delete. */
export function protectedAmong(catalog: Catalog, claims: Claims, operations: readonly Operation[]): Problem[] {
  return operations.flatMap((operation) => {
    if (operation.action !== 'delete') return [];
    return [operation, ...(operation.impact?.along ?? [])].flatMap(({ kind, id }: Target) => {
      const entry = claims.declared.get(idOf({ type: catalog.kind(kind).type, id }));
      const message = `keeps this from being deleted with the ${titleOfTarget(catalog, operation)}. To allow that, remove prevent_destroy.`;
      return entry?.protected ? [problemAt(entry, { path: ['prevent_destroy'], message })] : [];
    });
  });
}

/** How many objects and grants go along with a plan's deletions. */
export function takenAlong({ changes }: Report): number {
  return changes.flatMap(({ along = [] }) => along).reduce((sum, { count }) => sum + count, 0);
}

/** Throws if a plan deletes more than `limit` objects, including those that are deleted with others. */
export function refuseTooMany(report: Report, limit: number | undefined): void {
  const count = report.objects.delete + takenAlong(report);
  if (limit === undefined || count <= limit) return;
  const message = `the plan deletes ${count}, including the objects and grants that are deleted with others, and the limit is ${limit}. Nothing was changed. Check the deletions, and raise the limit if they are all wanted.`;
  throw Object.assign(new InputError([{ path: ['--max-deletes'], message }]), { result: { objects: report.objects } });
}
