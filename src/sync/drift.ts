import { TaskError } from '../base/errors.ts';
import { type Change, endpointOf, isPending, type Outcome, wordsOf } from '../core/index.ts';

/** What a change does, down to the field or member. A new value is not part of it: that comes from the same options. */
function partsOf({ action, fields }: Change): { path: string; member: string }[] {
  if (action === 'update') return fields.map(({ path }) => ({ path, member: '' }));
  if (!action.endsWith('associate')) return [{ path: '', member: '' }];
  return fields.map(({ path, before, after }) => ({ path, member: String(after ?? before) }));
}

/** The old and new names of what a plan renames. A member reads as one in the plan, and may as the other later. */
export function renamedIn(outcomes: readonly Outcome[]): string[] {
  const fields = outcomes.flatMap(({ changes }) =>
    changes.flatMap((change) => (change.action === 'update' ? change.fields : [])),
  );
  return fields
    .filter(({ path }) => /^(user)?name$/.test(path))
    .flatMap(({ before, after }) => [String(before), String(after)]);
}

/** The gate's `approve` hook for one entry. It stops a write that the entry's plan did not show. */
export function approving({ entry, changes: planned }: Outcome, renamed: readonly string[]): (change: Change) => void {
  const ownType = endpointOf(entry.module.resource?.endpoint ?? '').type;
  // What was to be created is wanted as declared, also if another run has made it in the meantime.
  if (planned.some(({ action, type }) => action === 'create' && type === ownType)) return () => {};
  return (change) => {
    const related = planned.filter(({ type, id, name }) => {
      return type === change.type && (id === undefined || isPending(id) ? name === change.name : id === change.id);
    });
    if (related.some(({ action }) => action === 'create')) return;
    const allowed = related.filter(({ action }) => action === change.action).flatMap(partsOf);
    const stray = partsOf(change).find(({ path, member }) => {
      const same = allowed.filter((part) => part.path === path);
      const alias = same.length > 0 && renamed.some((name) => member.endsWith(name));
      return !alias && !same.some((part) => part.member === member);
    });
    if (!stray) return;
    const what = [stray.path, stray.member && `"${stray.member}"`, stray.path && 'of'].filter(Boolean).join(' ');
    throw new TaskError(
      `The server has changed since the plan, which did not ${change.action} ${what ? `${what} ` : ''}the ${wordsOf(change.type)} "${change.name}". That was not written; plan again.`,
    );
  };
}
