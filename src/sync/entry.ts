import { formatPath, type Problem } from '../base/errors.ts';
import { dig, type Path } from '../base/paths.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import type { List } from '../catalog/index.ts';
import { type Entry, keyOf, type RunTaskOptions } from '../core/index.ts';
import { type Conventions, type Dialect, optionOf } from './items.ts';
import { identifierOf, NODE_LISTS, pathToNode, SIMPLIFIED, stepsMissing } from './layers.ts';
import { type ListItem, type Origin, pathFrom } from './reader.ts';

/** An entry that knows the item that it came from. */
export interface ConfigEntry extends Entry, Origin {
  /** The name of its module. */
  kind: string;
  /** The list that has its item. */
  list?: List | undefined;
  /** No item declares it. It is made because the item at its `path` names it. */
  implied?: boolean;
  dialect?: Dialect | undefined;
  /** Its item with the templates expanded. `optionsOf` makes its `args` of this and its `conventions`. */
  item?: Fields;
  conventions?: Conventions;
  /** Its options have a mistake, which is reported already. */
  invalid?: boolean;
  /** It runs only if that entry changes something. */
  follows?: ConfigEntry | undefined;
  /** The identical declarations of its object, each with its own file and line. They are not among the entries. */
  repeats?: ConfigEntry[];
  /** If overlays were merged into its item: that item, and then each overlay's. */
  layers?: readonly ListItem[] | undefined;
  /** Only an overlay declares this organization, or lists this workflow's nodes, so `--prune` does not reach into it. */
  unpruned?: boolean | undefined;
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

/** The path to an option, or into it, in the keys that an item uses. */
function pathIn(given: unknown, { module, dialect = {} }: ConfigEntry, [option, ...rest]: Path): Path {
  const item: Fields = isMap(given) ? given : {};
  // An item may have very many keys, each with a problem, so only those that could mean this option are tried.
  const spellings = [
    String(option),
    ...(own(module.params, String(option))?.aliases ?? []),
    ...Object.keys(dialect.renames ?? {}),
  ];
  const keyIn = (map: unknown): string | undefined =>
    spellings.find((key) => isMap(map) && Object.hasOwn(map, key) && optionOf(key, module, dialect) === option);
  const related = keyIn(item.related) && !keyIn(item) ? ['related'] : [];
  if (option === 'workflow_nodes' && SIMPLIFIED in item)
    return [SIMPLIFIED, ...rest.filter((key) => key !== 'related')];
  // One setting is written as a name and a value.
  if (option === 'settings' && rest.length && item.name === rest[0]) return ['value', ...rest.slice(1)];
  return [related, keyIn(item) ?? option ?? [], rest].flat();
}

/** Of the items that were merged into an entry, the last that gives the value at `path`, or else most of the way to it. */
function sourceOf(entry: ConfigEntry, path: Path): { origin: Origin; inner: Path } {
  const [option, index, ...rest] = path;
  const node =
    NODE_LISTS.includes(String(option)) && typeof index === 'number' && dig(entry.args, String(option), index);
  let best = { origin: entry as Origin, inner: pathIn(entry.written, entry, path), missing: Infinity };
  for (const origin of path.length ? (entry.layers ?? []) : []) {
    const start = node ? pathToNode(origin.item, identifierOf(node)) : [];
    if (!start) continue;
    const value = dig(origin.item, ...start);
    const inNode = rest[0] === 'related' && !dig(value, ...rest.slice(0, 2)) ? rest.slice(1) : rest;
    const inner = node ? inNode : pathIn(value, entry, path);
    const missing = stepsMissing(value, inner);
    if (missing <= best.missing && (node || missing < inner.length))
      best = { origin, inner: [...start, ...inner], missing };
  }
  return best;
}

/** A problem with one of an entry's options, told by the key and line at which the user wrote it. */
export function problemAt(entry: ConfigEntry, problem: Problem): Problem {
  const { origin, inner } = sourceOf(entry, problem.path ?? []);
  const path = pathFrom(origin, inner);
  const location = origin.bare ? locate(origin.holder, ...path) : locate(origin.written, ...inner);
  return { message: problem.message, path, location: problem.location ?? location ?? origin.location };
}

/** What the entry is about. Until it has been planned, that is only what it says itself, as in `team "Ops"`. */
export function titleOf({ title, kind, module, args, path }: ConfigEntry): string {
  const name = keyOf(args[module.resource?.identity[0] ?? 'name']);
  return title ?? (name === undefined ? `${kind} ${formatPath(path)}` : `${kind} ${JSON.stringify(name)}`);
}
