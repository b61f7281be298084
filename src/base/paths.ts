import { formatPath, TaskError } from './errors.ts';
import { didYouMean } from './suggest.ts';
import { isMap, own } from './values.ts';

/** Steps into a value. As a list, so that a key may contain dots. */
export type Path = readonly (string | number)[];

function step(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return /^-?\d+$/.test(String(key)) ? value.at(Number(key)) : undefined;
  return isMap(value) ? own(value, String(key)) : undefined;
}

/** The value at `path`, or undefined. */
export function dig(value: unknown, ...path: Path): unknown {
  let current = value;
  for (const key of path) current = step(current, key);
  return current;
}

/** The value at `path`, or an error that names the missing segment. `subject` says what was searched. */
export function valueAt(value: unknown, path: Path, subject: string): unknown {
  return path.reduce((current: unknown, key, index) => {
    const next = step(current, key);
    if (next !== undefined) return next;
    const place = index ? ` under ${formatPath(path.slice(0, index))}` : '';
    const hint = didYouMean(String(key), isMap(current) ? Object.keys(current) : []);
    throw new TaskError(`${subject} has no "${key}"${place}.${hint}`);
  }, value);
}
