import type yaml from 'js-yaml';
import type { Location } from './errors.ts';
import { isMap } from './values.ts';

interface Origin {
  file: string;
  line: number;
  members: Map<string | number, number>;
}

interface Node {
  line: number;
  result?: unknown;
  isKey?: boolean;
  children: Node[];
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
  const line = key === undefined ? undefined : origin.members.get(key);
  const deeper =
    line !== undefined && rest.length ? locate(Reflect.get(value as object, key ?? ''), ...rest) : undefined;
  return deeper ?? { file: origin.file, line: line ?? origin.line };
}

const GAP = /(?:\s|#.*)*/y;
const COLON = /[ \t]*:/y;

function matchAt(pattern: RegExp, { input, position }: yaml.State): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(input)?.[0];
}

/** A js-yaml listener that records lines for `locate`, and tells of a key given twice. */
export function trackLines(
  file: string,
  onRepeat: (key: string, location: Location) => void,
): (event: yaml.EventType, state: yaml.State) => void {
  const open: Node[] = [];
  return (event, state): void => {
    if (event === 'open') {
      open.push({ line: state.line + (matchAt(GAP, state) ?? '').split('\n').length, children: [] });
      return;
    }
    const { line, children } = open.pop() as Node;
    const result: unknown = state.result;
    open.at(-1)?.children.push({ line, result, isKey: matchAt(COLON, state) !== undefined, children: [] });
    if (!(isMap(result) || Array.isArray(result)) || origins.has(result)) return;
    const members: Origin['members'] = new Map();
    for (const [index, child] of children.entries()) {
      if (Array.isArray(result)) members.set(index, child.line);
      else if (child.isKey) {
        const key = String(child.result);
        if (members.has(key) && key !== '<<') onRepeat(key, { file, line: child.line });
        members.set(key, child.line);
      }
    }
    origins.set(result, { file, line, members });
  };
}
