import type { Problem } from '../../base/errors.ts';
import { type Item, nameOf } from '../../base/items.ts';
import { isMap } from '../../base/values.ts';
import { type Catalog, holderOf } from '../../catalog/index.ts';
import { decodedOf, dependenciesOf } from '../../core/index.ts';
import { type Claims, idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Decoded } from '../names.ts';
import { usesOfDeleted } from '../validate/deleted.ts';
import { matchesNothing, picks, type Selector } from './selectors.ts';

/** An entry that is left out of the run, but whose object and references have to be known, so that nothing deletes them. */
function passive(entry: ConfigEntry): ConfigEntry[] {
  const { module, args, follows } = entry;
  if (args.state === 'absent' || follows) return [];
  const renaming = args[`new_${module.resource?.identity[0]}`];
  const creates = module.resource && !module.resource.existsOnlyChecks;
  return [{ ...entry, args: { ...args, ...(creates && !renaming && { state: 'exists' }) }, passive: true }];
}

/** The part of the files that `--only` keeps a run to. */
export class Only {
  readonly #chosen: Set<ConfigEntry>;
  readonly #decoded: Decoded[];
  /** The selectors that pick no entry. They may mean an undeclared object, which prune would find. */
  readonly #undeclared: Selector[];
  readonly #found = new Set<Selector>();

  constructor(
    private readonly catalog: Catalog,
    private readonly all: readonly ConfigEntry[],
    selectors: readonly Selector[],
  ) {
    this.#undeclared = selectors.filter((selector) => !all.some((entry) => picks(selector, entry)));
    this.#chosen = new Set(all.filter((entry) => selectors.some((selector) => picks(selector, entry))));
    for (const entry of this.#chosen) {
      const settings = Object.entries(isMap(entry.args.settings) ? entry.args.settings : {});
      const named = settings.filter(([key]) => selectors.some(({ name }) => name === key));
      if (named.length) entry.args = { ...entry.args, settings: Object.fromEntries(named) };
    }
    this.#decoded = all.map((entry) => ({ entry, args: decodedOf(entry).args }));
    this.#addWhatIsNeeded();
  }

  /** True if a selector can only mean an object that the files do not declare. */
  get seeksUndeclared(): boolean {
    return this.#undeclared.length > 0;
  }

  /** The entries to plan. Where something may be deleted, those that protect an object are among them as passive. */
  entries(pruning: boolean): ConfigEntry[] {
    return this.all.flatMap((entry) => {
      if (this.#chosen.has(entry)) return [entry];
      return pruning || (this.#deletes() && entry.protected) ? passive(entry) : [];
    });
  }

  /** True if prune may take this object: a selector names it, or it is a node of a chosen workflow. */
  takes(claims: Claims, module: string, row: Item): boolean {
    const naming = this.#undeclared.filter(({ kind, name }) => kind === module && name === nameOf(row));
    for (const selector of naming) this.#found.add(selector);
    const kind = this.catalog.ofType(row.type);
    const holder = kind?.inline && holderOf(kind);
    const owner = holder && claims.declared.get(idOf({ ...this.catalog.kind(holder.endpoint), id: row[holder.field] }));
    return naming.length > 0 || Boolean(owner && !owner.passive);
  }

  /** The selectors that have matched nothing, and the references of the other entries to what this run deletes. */
  problems(): Problem[] {
    const unmatched = this.#undeclared.filter((selector) => !this.#found.has(selector)).map(matchesNothing);
    const relevant = this.#decoded.filter(({ entry, args }) => args.state !== 'absent' || this.#chosen.has(entry));
    return [...unmatched, ...usesOfDeleted(this.catalog, relevant).problems];
  }

  #deletes(): boolean {
    return [...this.#chosen].some(({ args }) => args.state === 'absent');
  }

  #addWhatIsNeeded(): void {
    const { all } = this;
    const declared = this.#decoded.map(({ entry, args }) => ({ module: entry.module, args }));
    const needs = new Map(dependenciesOf(this.catalog, declared).map((list, index) => [all[index], list]));
    // The set grows while it is walked. Something that is to be deleted needs nothing.
    for (const entry of this.#chosen)
      for (const { on, loose } of entry.args.state === 'absent' ? [] : (needs.get(entry) ?? []))
        if (!loose) this.#chosen.add(all[on] as ConfigEntry);
    for (const entry of all) if (entry.follows && this.#chosen.has(entry.follows)) this.#chosen.add(entry);
  }
}
