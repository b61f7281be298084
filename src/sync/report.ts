import { formatLocation, InterruptedError, type Location, TaskError, type TowerError } from '../base/errors.ts';
import type { Change } from '../diff/index.ts';
import { ConnectionError } from '../http/index.ts';
import { idOf } from './claims.ts';
import { titleOf } from './entry.ts';
import type { Run } from './plan.ts';

/** An item that failed or was skipped, and why. */
export interface Unfinished {
  /** Such as `team "Ops"`. */
  item: string;
  location?: Location | undefined;
  msg: string;
}

/** What a plan would do, or what an apply has done. */
export interface Report {
  changed: boolean;
  /** Items, as Ansible counts tasks: `ok` includes those that change something. */
  counts: { ok: number; changed: number; failed: number; skipped: number };
  /** Objects, by what happens to them. `run` is for launches and syncs. */
  objects: { create: number; update: number; delete: number; run: number };
  changes: Change[];
  failures: Unfinished[];
  skips: Unfinished[];
  warnings: string[];
}

function objectsOf(changes: readonly Change[]): Report['objects'] {
  const actions = new Map<unknown, keyof Report['objects']>();
  for (const change of changes) {
    const action = change.action === 'associate' || change.action === 'disassociate' ? 'update' : change.action;
    const key = change.id === undefined || action === 'run' ? change : idOf(change);
    if (action !== 'update' || !actions.has(key)) actions.set(key, action);
  }
  const objects = { create: 0, update: 0, delete: 0, run: 0 };
  for (const action of actions.values()) objects[action]++;
  return objects;
}

export function reportOf({ outcomes, warnings }: Run): Report {
  const having = (status: string): Run['outcomes'] => outcomes.filter((outcome) => outcome.status === status);
  const unfinished = ({ entry, error, blocker, status }: Run['outcomes'][number]): Unfinished => {
    const skip = blocker ? `It depends on ${titleOf(blocker)}, which failed.` : 'The run was stopped first.';
    return { item: titleOf(entry), location: entry.location, msg: status === 'failed' ? (error?.message ?? '') : skip };
  };
  const changes = outcomes.flatMap((outcome) => outcome.changes);
  const [failures, skips] = [having('failed').map(unfinished), having('skipped').map(unfinished)];
  const changed = having('changed').length;
  return {
    changed: changed > 0 || (failures.length + skips.length > 0 && changes.length > 0),
    counts: { ok: having('ok').length + changed, changed, failed: failures.length, skipped: skips.length },
    objects: objectsOf(changes),
    changes,
    failures,
    skips,
    warnings,
  };
}

export function describeUnfinished({ item, location, msg }: Unfinished): string {
  return `${location ? `${formatLocation(location)}: ` : ''}${item}: ${msg}`;
}

/** What an apply that did not finish amounts to, with its report as the `result`. */
export function failureOf(run: Run): TowerError | undefined {
  const report = reportOf(run);
  const errors = run.outcomes.map(({ error }) => error);
  if (!report.failures.length && !report.skips.length) return undefined;
  const lines = report.failures.map(describeUnfinished).join('\n');
  const unreachable = errors.some((error) => error instanceof ConnectionError);
  const error: TowerError = errors.some((one) => one instanceof InterruptedError)
    ? new InterruptedError()
    : new (unreachable ? ConnectionError : TaskError)(lines);
  return Object.assign(error, { result: { ...report } });
}
