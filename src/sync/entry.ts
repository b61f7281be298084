import { formatPath, type Problem } from '../base/errors.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type Entry, keyOf, type RunTaskOptions } from '../core/index.ts';
import { type Dialect, optionOf } from './items.ts';
import type { Origin } from './reader.ts';

/** An entry that knows the item that it came from. */
export interface ConfigEntry extends Entry, Origin {
  /** The name of its module. */
  kind: string;
  dialect?: Dialect | undefined;
  /** Its options have a mistake, which is reported already. */
  invalid?: boolean;
  /** It runs only if that entry changes something. */
  follows?: ConfigEntry | undefined;
  /** The identical declarations of its object, each with its own file and line. They are not among the entries. */
  repeats?: ConfigEntry[];
  /** What it is about, once a plan has found that out: `host "app1" in Main in Acme`. */
  title?: string | undefined;
  /** Its item has `prevent_destroy: true`. */
  protected?: boolean;
  /** The options that its item gives as empty, and that therefore count as omitted. */
  empties?: readonly string[];
  /** Picks the secrets that `--rotate` rewrites. */
  rotates?: RunTaskOptions['rotates'];
  /** `--only` leaves it out of the run. It is planned just to find its object, which must not be deleted. */
  passive?: boolean;
}

/** A problem with one of an entry's options, told by the key and line at which the user wrote it. */
export function problemAt({ module, dialect = {}, path, location, written }: ConfigEntry, problem: Problem): Problem {
  const [option, ...rest] = problem.path ?? [];
  const item: Fields = isMap(written) ? written : {};
  // An item may have very many keys, each with a problem, so only those that could mean this option are tried.
  const spellings = [
    String(option),
    ...(own(module.params, String(option))?.aliases ?? []),
    ...Object.keys(dialect.renames ?? {}),
  ];
  const keyIn = (map: unknown): string | undefined =>
    spellings.find((key) => isMap(map) && Object.hasOwn(map, key) && optionOf(key, module, dialect) === option);
  const related = keyIn(item.related) && !keyIn(item) ? ['related'] : [];
  const inner =
    option === 'workflow_nodes' && 'simplified_workflow_nodes' in item
      ? ['simplified_workflow_nodes', ...rest.filter((key) => key !== 'related')]
      : [related, keyIn(item) ?? option ?? [], rest].flat();
  return {
    message: problem.message,
    path: [...path, ...inner],
    location: problem.location ?? locate(written, ...inner) ?? location,
  };
}

/** What the entry is about. Until it has been planned, that is only what it says itself, as in `team "Ops"`. */
export function titleOf({ title, kind, module, args, path }: ConfigEntry): string {
  const name = keyOf(args[module.resource?.identity[0] ?? 'name']);
  return title ?? (name === undefined ? `${kind} ${formatPath(path)}` : `${kind} ${JSON.stringify(name)}`);
}
