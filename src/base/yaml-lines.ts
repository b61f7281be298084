import type yaml from 'js-yaml';
import type { Location } from './errors.ts';
import { isMap } from './values.ts';

interface Origin {
  file: string;
  line: number;
  /** The line of each key of a map, or of each member of a list. */
  members: Map<string, number> | number[];
}

/** A value that is being read, with what has been read inside it. */
interface Node {
  line: number;
  lines: number[];
  keys: [key: string, line: number][];
}

const origins = new WeakMap<object, Origin>();

/**
 * Where a map or list that was read from YAML stands, or the deepest member on `path` that it still has.
 * Values keep their plain shape, so the lines are held beside them.
 */
export function locate(value: unknown, ...path: readonly (string | number)[]): Location | undefined {
  const origin = typeof value === 'object' && value !== null ? origins.get(value) : undefined;
  if (!origin) return undefined;
  const [key, ...rest] = path;
  const { members } = origin;
  const line = Array.isArray(members) ? members[Number(key)] : key === undefined ? undefined : members.get(String(key));
  const deeper =
    line !== undefined && rest.length ? locate(Reflect.get(value as object, key ?? ''), ...rest) : undefined;
  return deeper ?? { file: origin.file, line: line ?? origin.line };
}

const GAP = /(?:\s|#.*)*/y;
const COLON = /[ \t]*:/y;

/** The line on which the next value begins, after any blank lines and comments. */
function lineOfNext({ input, position, line }: yaml.State): number {
  GAP.lastIndex = position;
  GAP.test(input);
  let breaks = 0;
  for (let at = position; at < GAP.lastIndex; at++) if (input[at] === '\n') breaks++;
  return line + breaks + 1;
}

function isBeforeColon({ input, position }: yaml.State): boolean {
  COLON.lastIndex = position;
  return COLON.test(input);
}

/** A js-yaml listener that records lines for `locate`, and tells of a key given twice. */
export function trackLines(
  file: string,
  onRepeat: (key: string, location: Location) => void,
): (event: yaml.EventType, state: yaml.State) => void {
  const open: Node[] = [];
  return (event, state): void => {
    if (event === 'open') {
      open.push({ line: lineOfNext(state), lines: [], keys: [] });
      return;
    }
    const { line, lines, keys } = open.pop() as Node;
    const result: unknown = state.result;
    open.at(-1)?.lines.push(line);
    if (isBeforeColon(state)) open.at(-1)?.keys.push([String(result), line]);
    if (!(isMap(result) || Array.isArray(result)) || origins.has(result)) return;
    const members = new Map<string, number>();
    for (const [key, at] of isMap(result) ? keys : []) {
      if (members.has(key) && key !== '<<') onRepeat(key, { file, line: at });
      members.set(key, at);
    }
    origins.set(result, { file, line, members: members.size ? members : lines });
  };
}
