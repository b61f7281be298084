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
  const shown = new Map<string, Set<string>>();
  for (const change of planned) {
    const object = change.id === undefined || isPending(change.id) ? change.name : change.id;
    for (const { path, member } of partsOf(change)) {
      const key = JSON.stringify([change.type, object, change.action, path]);
      shown.set(key, (shown.get(key) ?? new Set<string>()).add(member));
    }
  }
  return (change) => {
    const { action, type, id, name } = change;
    const membersAt = (...at: string[]): Set<string> | undefined =>
      shown.get(JSON.stringify([type, id, ...at])) ?? shown.get(JSON.stringify([type, name, ...at]));
    if (membersAt('create', '')) return;
    const stray = partsOf(change).find(({ path, member }) => {
      const members = membersAt(action, path);
      return !members || !(members.has(member) || renamed.some((other) => member.endsWith(other)));
    });
    if (!stray) return;
    const part = stray.path && `${stray.path}${stray.member && ` "${stray.member}"`} of `;
    throw new TaskError(
      `The server has changed since the plan, which did not ${action} ${part}the ${wordsOf(type)} "${name}". That was not written; plan again.`,
    );
  };
}
