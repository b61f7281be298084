import { titleOfTarget } from '../catalog/index.ts';
import { kindOf, type Task } from '../core/index.ts';
import type { Change } from '../diff/index.ts';
import { titleOfChange } from '../diff/render.ts';
import type { ConfigEntry } from './entry.ts';

const VERBS = {
  create: 'created',
  update: 'changed',
  delete: 'deleted',
  associate: 'granted',
  disassociate: 'revoked',
  run: 'started',
} as const;

/** `execute on job_template Deploy in Acme for team "Ops" in Acme`, and how many more grants there are. */
function titleOfGrants([first, ...others]: readonly Change[]): string | undefined {
  const [field] = first?.fields ?? [];
  if (!first || !field) return undefined;
  const place =
    field.note ??
    (first.organization &&
      !/^\w+ on organization /.test(`${field.after ?? field.before}`) &&
      `in ${first.organization}`);
  const grant = ['role', field.after ?? field.before, place, 'for', titleOfChange(first)].filter(Boolean).join(' ');
  return others.length ? `${grant}, and ${others.length} more` : grant;
}

/** What a task that has been planned is about, or undefined if it cannot be told. */
export function titleOfTask({ module, kind }: ConfigEntry, { changes, subjects, view }: Task): string | undefined {
  const [self] = [subjects.SELF ?? []].flat();
  const endpoint = module.resource?.endpoint;
  if (!endpoint) {
    const [first] = changes;
    if (first?.fields[0]?.path === 'roles') return titleOfGrants(changes);
    return first && titleOfChange(first).replace(first.type, first.action === 'run' ? kind : first.type);
  }
  const own = changes.find(({ id, type }) => id === self?.id && type === view.catalog.kind(endpoint).type);
  return own?.title ?? (self && titleOfTarget(view.catalog, view.target(endpoint, self)));
}

/** What an entry has done, in one word. */
export function verbOf({ module, args }: ConfigEntry, changes: readonly Change[]): string {
  const { action = 'update', type } = changes[0] ?? {};
  if (!module.resource) return VERBS[action];
  if (args.state === 'absent') return VERBS.delete;
  // A workflow's first change may be to one of its nodes.
  return action === 'create' && type === kindOf(module)?.type ? VERBS.create : VERBS.update;
}
