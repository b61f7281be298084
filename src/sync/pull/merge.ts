import { dig, type Path } from '../../base/paths.ts';
import { type Fields, isMap, own, toJson } from '../../base/values.ts';
import { parseVariables } from '../../diff/index.ts';
import { defaultOf, type Param } from '../../params/index.ts';
import { nameIn } from '../names.ts';
import { withoutTags } from './judge.ts';
import { arrivals, type Matches, matchByKey, unmatched } from './lists.ts';
import type { FileEdit } from './proposal.ts';
import { type Edit, edited } from './text/index.ts';

/** One value of an item, as the file and the server have it. */
export interface Sides {
  given: unknown;
  /** With its secrets, and with references that no namesake could disturb. It is only compared. */
  stored: unknown;
  /** The same as a dump writes it. */
  dumped: unknown;
  param?: Partial<Param> | undefined;
  /** Where it is in the file's item. */
  path: Path;
  /** Where it is in the server's item, whose lists may have another order. */
  at: Path;
}

export interface ValueEdit extends Edit, Pick<FileEdit, 'accompanies'> {
  /** For variables that are written as one text: the edits inside that text. */
  inner?: Edit[];
  /** For a reference that is taken out of a list: where its object would be found. */
  endpoint?: string | undefined;
}

const isApproval = (value: unknown): boolean => dig(value, 'type') === 'workflow_approval';

/** The keys that tell a node, a question or a credential type's field from the others in its list. */
export const LABELS = ['identifier', 'variable', 'id', 'name'];

export function labelOf(member: unknown): unknown {
  return withoutTags(LABELS.map((key) => dig(member, key)).find((label) => label !== undefined));
}

/**
 * Finds the fewest edits that make an item agree with the server. It starts from the server's own item, which agrees,
 * and puts in one of the file's values after another. A value with which the item still agrees needs no edit, however
 * it is spelt: `Deploy++Acme` for `{name: Deploy}`, or `"yes"` for `true`.
 */
export class Merger {
  readonly edits: ValueEdit[] = [];

  constructor(
    private item: Fields,
    private readonly agrees: (item: Fields) => Promise<boolean>,
  ) {}

  /** Goes through the keys of a map. Those that only the file has come first, as they may give meaning to others. */
  async mergeMap({ given, stored, dumped, param, path, at }: Sides): Promise<void> {
    const [ours, theirs] = [Object.keys(given as Fields), Object.keys(stored ?? {})];
    const ownOnly = ours.filter((key) => dig(stored, key) === undefined);
    for (const key of new Set([...ownOnly, ...ours, ...theirs]))
      await this.#merge({
        ...{ given: dig(given, key), stored: dig(stored, key), dumped: dig(dumped, key) },
        ...{ param: own(param?.members ?? {}, key), path: [...path, key], at: [...at, key] },
      });
  }

  async #merge(sides: Sides): Promise<void> {
    const { given, stored, dumped, param, path, at } = sides;
    if (
      toJson([given, given === undefined]) === toJson([stored, stored === undefined]) ||
      (await this.#accept(at, given))
    )
      return;
    const isReference = param?.endpoint && !(isApproval(given) && isApproval(stored));
    const variables = param?.kind === 'map' && isMap(stored) && given ? parseVariables(withoutTags(given)) : undefined;
    if (isReference && stored !== undefined)
      // The short name in the file may be the dump's too, and mean something else beside the item's other keys.
      this.edits.push({ action: 'set', path, value: toJson(given) === toJson(dumped) ? stored : dumped });
    else if (isMap(given) && (isMap(stored) || (stored === undefined && param?.members))) await this.mergeMap(sides);
    else if (Array.isArray(given) && (Array.isArray(stored) || (stored === undefined && param?.element)))
      await this.#mergeList(sides, given, (stored ?? []) as unknown[]);
    else if (isMap(variables)) await this.#mergeText({ ...sides, given: variables });
    else if (stored !== undefined) this.edits.push({ action: 'set', path, value: dumped });
    else {
      // The key stays and gets its default, so that a plan without --exact goes on managing it.
      const value = param?.kind && param.field !== false ? defaultOf(param as Param) : undefined;
      const stays = value !== undefined && (await this.#accept(at, value));
      this.edits.push(stays ? { action: 'set', path, value } : { action: 'remove', path });
    }
  }

  async #mergeText(sides: Sides): Promise<void> {
    const count = this.edits.length;
    await this.mergeMap({ ...sides, path: [] });
    this.edits.push({ action: 'set', path: sides.path, value: sides.dumped, inner: this.edits.splice(count) });
  }

  async #mergeList(sides: Sides, given: unknown[], stored: unknown[]): Promise<void> {
    const { path, at, param } = sides;
    const dumped = (sides.dumped ?? []) as unknown[];
    const matches = await this.#match(sides, given, stored);
    const order = matches.filter((match) => match !== undefined);
    const fresh = unmatched(matches, stored.length);
    const isSorted = order.every((match, index) => match > (order[index - 1] ?? -1));
    const current = (dig(this.item, ...at) ?? []) as unknown[];
    const reordered = [...order, ...fresh].map((index) => current[index]);
    const anyOrder = !isSorted && (await this.agrees(this.#with(at, reordered)));
    const edits = anyOrder
      ? fresh.map((index): Edit => ({ action: 'insert', path: [given.length], value: dumped[index] }))
      : arrivals(matches, dumped);
    for (const edit of edits) this.edits.push({ ...edit, path: [...path, ...edit.path] });
    for (const [index, match] of matches.entries()) {
      const member = { given: given[index], param: param?.element, path: [...path, index] };
      // A member that has no effect, such as a node with `state: absent`, may stay.
      if (match === undefined && !(await this.agrees(this.#with(at, [...current, member.given]))))
        this.edits.push({ action: 'remove', path: member.path, endpoint: member.param?.endpoint });
      // A member that moves is edited in the next round, at its new place.
      else if (match !== undefined && !edits.some(({ from }) => from === index))
        await this.#merge({ ...member, stored: stored[match], dumped: dumped[match], at: [...at, match] });
    }
  }

  async #match({ param, at, dumped }: Sides, given: unknown[], stored: unknown[]): Promise<Matches> {
    const refers = Boolean(param?.element?.endpoint);
    const keyFor = (member: unknown): string => toJson(refers ? member : String(labelOf(member) ?? toJson(member)));
    const matches = matchByKey(given.map(keyFor), (refers ? ((dumped ?? []) as unknown[]) : stored).map(keyFor));
    const free = new Set(unmatched(matches, stored.length));
    for (const [index, member] of given.entries()) {
      if (matches[index] !== undefined) continue;
      // A plain value that stands where the server has another is that value, changed.
      const next = index ? (matches[index - 1] ?? Number.NaN) + 1 : 0;
      if (!refers && labelOf(member) === undefined && free.delete(next)) matches[index] = next;
      const name = nameIn(withoutTags(member)) ?? '';
      for (const other of refers ? free : []) {
        const mayMean = /^\d*$/.test(name) || name.startsWith(nameIn(stored[other]) ?? '');
        if (!mayMean || !(await this.#accept([...at, other], member))) continue;
        matches[index] = other;
        free.delete(other);
        break;
      }
    }
    return matches;
  }

  #with(at: Path, value: unknown): Fields {
    return edited(this.item, [{ action: 'set', path: at, value }]) as Fields;
  }

  /** Puts a value into the server's item, if that still agrees with it. Undefined leaves the key out. */
  async #accept(at: Path, value: unknown): Promise<boolean> {
    const item = this.#with(at, value);
    const agrees = await this.agrees(item);
    if (agrees) this.item = item;
    return agrees;
  }
}
