import { groupBy } from '../../../base/lists.ts';
import { dig, type Path } from '../../../base/paths.ts';
import { type Fields, isMap } from '../../../base/values.ts';

/** One change to a value. The indexes in its path are those from before any edit. */
export interface Edit {
  /** `set` adds a key that is missing. `insert` and `move` put a list's member before the one at `path`. */
  action: 'set' | 'remove' | 'insert' | 'move';
  path: Path;
  value?: unknown;
  /** For `move`: the index that the member has now. */
  from?: number;
}

/** The edits that concern each member of a map or list, with the member's own step taken off their paths. */
export function byMember(edits: readonly Edit[]): Map<string, Edit[]> {
  const groups = [...groupBy(edits, ({ path }) => String(path[0]))];
  return new Map(groups.map(([step, all]) => [step, all.map((edit) => ({ ...edit, path: edit.path.slice(1) }))]));
}

export const isArrival = ({ action, path }: Edit): boolean =>
  !path.length && (action === 'insert' || action === 'move');

/** A copy of a value with the edits made. A map or list that is missing on a path is created. */
export function edited(value: unknown, edits: readonly Edit[]): unknown {
  const whole = edits.find(({ path }) => !path.length);
  if (whole || !edits.length) return whole ? whole.value : value;
  const members = byMember(edits);
  if (Array.isArray(value) || edits.some(({ action, path }) => action === 'insert' && path.length === 1)) {
    const list: unknown[] = Array.isArray(value) ? value : [];
    const moved = new Set(edits.flatMap(({ path, from }) => (path.length === 1 ? (from ?? []) : [])));
    return [...list, undefined].flatMap((member, index) => {
      const own = members.get(String(index)) ?? [];
      const arriving = own.filter(isArrival).map((edit) => (edit.from === undefined ? edit.value : list[edit.from]));
      const others = own.filter((edit) => !isArrival(edit));
      const staying = moved.has(index) ? undefined : edited(member, others);
      return staying === undefined ? arriving : [...arriving, staying];
    });
  }
  const map: Fields = isMap(value) ? value : {};
  const entries = [...new Set([...Object.keys(map), ...members.keys()])].map((key) => [
    key,
    edited(dig(map, key), members.get(key) ?? []),
  ]);
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}
