// The edits of a declared item whose object differs.
import { formatPath, InputError, messageOf } from '../../base/errors.ts';
import { hide } from '../../base/hide.ts';
import { dig, type Path } from '../../base/paths.ts';
import { HIDDEN } from '../../base/secrets.ts';
import { type Fields, filterValues, isMap, mapLeaves, mapValues } from '../../base/values.ts';
import { toYaml, Unsafe } from '../../base/yaml.ts';
import { type FieldChange, parseVariables } from '../../diff/index.ts';
import { holdsSecret, Secret } from '../../estate/dump/secrets.ts';
import type { ConfigEntry } from '../entry.ts';
import { pathFrom } from '../reader.ts';
import { locatingOptions, withoutTags } from './judge.ts';
import { LABELS, Merger, type ValueEdit } from './merge.ts';
import { type FileEdit, MAY_BE_HIDDEN } from './proposal.ts';
import type { Server } from './server.ts';
import { optionFor, paramsOf, speltLike } from './spelling.ts';
import type { StoredItem } from './stored-item.ts';
import { type Edit, EditableText } from './text/index.ts';

const tagged = (leaf: unknown): unknown => (typeof leaf === 'string' ? new Unsafe(leaf) : leaf);

/** An expanded value with the `!unsafe` tags that it was written with. */
function withTags(value: unknown, written: unknown): unknown {
  if (written instanceof Unsafe) return mapLeaves(value, tagged);
  if (Array.isArray(value)) return value.map((member, index) => withTags(member, dig(written, index)));
  return isMap(value) ? mapValues(value, (member, key) => withTags(member, dig(written, key))) : value;
}

/** How an edit reads. `given` is the value that its path starts at, with the secrets hidden. */
export function fieldOf({ action, path, value, from }: Edit, given: unknown, start: Path = []): FieldChange {
  const inList = typeof path.at(-1) === 'number' && action !== 'set';
  const shown = (of: unknown): unknown =>
    mapLeaves(withoutTags(of), (leaf) => (leaf instanceof Secret ? HIDDEN : leaf));
  const before = action === 'insert' ? undefined : dig(given, ...path.slice(0, -1), from ?? path.at(-1) ?? '');
  const name = formatPath([...start, ...(inList ? path.slice(0, -1) : path)]);
  if (action === 'move') return { path: name, after: shown(before), note: 'moved' };
  return {
    path: name,
    ...(before !== undefined && { before: value instanceof Secret ? HIDDEN : shown(before) }),
    ...(value !== undefined && { after: shown(value) }),
  };
}

/** Variables that are written as one text are edited inside it, so that they keep their comments too. */
function inText({ inner = [], path, value }: ValueEdit, text: string): Pick<FileEdit, 'value' | 'obstacle'> {
  const render = (of: unknown, flow: boolean): string => toYaml(withoutTags(of), { flowLevel: flow ? 0 : -1 });
  try {
    if (inner.some((edit) => holdsSecret(edit.value))) throw new InputError('it would have to hold a secret');
    return { value: new EditableText(text, render).with(inner) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const obstacle = `is a text that cannot be edited: ${messageOf(error)}. Write ${path.at(-1)} as a map.`;
    return text.includes('#') ? { value, obstacle } : { value };
  }
}

/** The options without which the edited ones would do harm, such as `preserve_existing_hosts` beside `hosts`. */
function companionsOf(edits: readonly Edit[], given: Fields, dumped: Fields, entry: ConfigEntry): ValueEdit[] {
  const options = Object.keys(given).map((key) => optionFor(key, entry));
  const isNeeded = (option: string): boolean =>
    option === 'update_secrets'
      ? edits.some(({ value }) => holdsSecret(value))
      : edits.some(({ path }) => option === `preserve_existing_${optionFor(String(path[0]), entry)}`);
  return Object.entries(dumped).flatMap(([option, value]): ValueEdit[] =>
    isNeeded(option) && !options.includes(option) ? [{ action: 'set', path: [option], value, accompanies: true }] : [],
  );
}

/** The edits after which an entry's item agrees with the server. If no item could, it gives the reason instead. */
export async function updatesOf(server: Server, entry: ConfigEntry, theirs: StoredItem): Promise<FileEdit[] | string> {
  const { judge } = server;
  const { item = {}, args, module } = entry;
  // --only may have picked some of an item's settings.
  const chosen = isMap(args.settings) && isMap(item.settings) ? { ...item, settings: args.settings } : item;
  const given = withTags(chosen, entry.written) as Fields;
  // These keys have found the object, so they are right as they are.
  const settled = [...locatingOptions(module), 'natural_key', 'update_secrets'];
  const isSettled = (_: unknown, key: string): boolean => settled.includes(optionFor(key, entry));
  const literal = mapLeaves(theirs.stored, (leaf) => (/\{ {2}\{/.test(String(leaf)) ? tagged(leaf) : leaf)) as Fields;
  const [stored, dumped] = [literal, theirs.dumped].map((one) => ({
    ...filterValues(speltLike(one, entry), (_, key) => !isSettled(_, key)),
    ...filterValues(given, isSettled),
  })) as [Fields, Fields];

  const start = await judge.ofItem(entry, stored);
  if (!start.agrees)
    return `No item can describe it as the server has it${start.error ? `: ${start.error.message}` : '.'}`;
  const merger = new Merger(stored, async (one) => (await judge.ofItem(entry, one)).agrees);
  await merger.mergeMap({ given, stored, dumped, param: { members: paramsOf(entry) }, path: [], at: [] });

  const hidden = hide(item);
  const companions = companionsOf(merger.edits, given, { ...theirs.dumped, update_secrets: false }, entry);
  const edits = [...merger.edits, ...companions].map(async (edit: ValueEdit): Promise<FileEdit> => {
    const { inner, endpoint, ...rest } = edit;
    const isDoubtful = await server.mayHide(endpoint, dig(item, ...edit.path));
    const plain = { ...rest, ...(isDoubtful && { obstacle: MAY_BE_HIDDEN }) };
    const path = pathFrom(entry, edit.path);
    const isObject = typeof edit.path.at(-1) === 'number' && isMap(dig(item, ...edit.path));
    if (!inner) return { ...plain, path, naming: isObject ? LABELS : undefined, fields: [fieldOf(edit, hidden)] };
    const text = String(dig(item, ...edit.path));
    const fields = inner.map((one) => fieldOf(one, hide(parseVariables(text)), edit.path));
    return { ...plain, ...inText(edit, text), path, fields, isText: true };
  });
  return Promise.all(edits);
}
