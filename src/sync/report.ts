import {
  formatLocation,
  InputError,
  InterruptedError,
  type Location,
  TaskError,
  type TowerError,
} from '../base/errors.ts';
import { isMap } from '../base/values.ts';
import type { Change } from '../diff/index.ts';
import { ApiError, ConnectionError } from '../http/index.ts';
import { idOf } from './claims.ts';
import { titleOf } from './entry.ts';
import type { UncheckedItem, Undeclared } from './findings.ts';
import type { Run } from './run.ts';

/** An item that failed or was skipped, and why. */
export interface Unfinished {
  /** Such as `team "Ops" in Acme`. */
  item: string;
  location?: Location | undefined;
  msg: string;
  /** What to do about it, if running the same files again would not finish it. */
  advice?: string;
  /** It is a whole list that is left out: the hub's, or that of a service which the server lacks. */
  not_applied?: true;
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
  /** What the input asks for and was not compared with the server, each with the reason. */
  unchecked: UncheckedItem[];
  /** What an exact plan found on the server that the files do not declare, and leaves alone. */
  undeclared: Undeclared[];
  warnings: string[];
  /** With the format `markdown`: all of this as a comment for a pull request. */
  markdown?: string;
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

type Outcome = Run['outcomes'][number];

/** True if an item, or a node inside it, has `state: exists`. */
function onlyExists(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(onlyExists);
  return isMap(value) && (value.state === 'exists' || Object.values(value).filter(Array.isArray).some(onlyExists));
}

/** A second run goes by what it finds on the server, and that does not show everything that the first left undone. */
function adviceFor({ entry, changes, error }: Outcome, outcomes: readonly Outcome[]): string | undefined {
  const source = entry.follows && outcomes.find((other) => other.entry === entry.follows);
  if (source && (source.status === 'changed' || source.changes.length))
    return 'A second run would find the source unchanged and not sync it. Sync it with the inventory_source_update module.';
  const wroteNothing = !error || error instanceof InputError || (error instanceof ApiError && error.status < 500);
  if (!onlyExists(entry.args) || (wroteNothing && !changes.length)) return undefined;
  return 'It may be half made, and state: exists would leave it so. Apply it once with state: present, or delete it.';
}

export function reportOf({ outcomes, warnings, unchecked, undeclared, skipped }: Run): Report {
  const having = (status: string): Run['outcomes'] => outcomes.filter((outcome) => outcome.status === status);
  const unfinished = (outcome: Outcome): Unfinished => {
    const { entry, error, blocker, status } = outcome;
    const skip = blocker ? `It depends on ${titleOf(blocker)}, which failed.` : 'The run was stopped first.';
    const [msg, advice] = [status === 'failed' ? (error?.message ?? '') : skip, adviceFor(outcome, outcomes)];
    return { item: titleOf(entry), location: entry.location, msg, ...(advice && { advice }) };
  };
  const changes = outcomes.flatMap((outcome) => outcome.changes);
  const [failures, skips] = [having('failed').map(unfinished), having('skipped').map(unfinished)];
  const changed = having('changed').length;
  return {
    changed: changed > 0 || (failures.length + skips.length > 0 && changes.length > 0),
    counts: {
      ok: having('ok').length + changed,
      changed,
      failed: failures.length,
      skipped: skips.length + skipped.length,
    },
    objects: objectsOf(changes),
    changes,
    failures,
    skips: [...skips, ...skipped],
    unchecked,
    undeclared,
    warnings,
  };
}

export function describeUnfinished({ item, location, msg, advice }: Unfinished): string {
  return `${location ? `${formatLocation(location)}: ` : ''}${item}: ${msg}${advice ? ` ${advice}` : ''}`;
}

/** True if an item has failed, or was skipped because of a failure or an interrupt. */
export function wasCutShort({ failures, skips }: Report): boolean {
  return failures.length > 0 || skips.some(({ not_applied }) => !not_applied);
}

/** What an apply that did not finish amounts to, with its report as the `result`. */
export function failureOf(run: Run): TowerError | undefined {
  const report = reportOf(run);
  const errors = run.outcomes.map(({ error }) => error);
  if (!wasCutShort(report)) return undefined;
  const lines = [...report.failures, ...report.skips.filter(({ advice }) => advice)].map(describeUnfinished).join('\n');
  const unreachable = errors.some((error) => error instanceof ConnectionError);
  const error: TowerError = errors.some((one) => one instanceof InterruptedError)
    ? new InterruptedError()
    : new (unreachable ? ConnectionError : TaskError)(lines);
  return Object.assign(error, { result: { ...report } });
}
