import type { Problem } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import { type Fields, filterValues, isEmpty, isMap, leavesOf, mapValues, toJson } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { catalogOf, type Module, type Modules } from '../../core/index.ts';
import { sortKeys } from '../../estate/dump/items.ts';
import { type Draft, moduleOf } from '../drafts.ts';
import { type Dialect, optionOf } from '../items.ts';
import { NODE_LISTS, SIMPLIFIED } from '../layers.ts';
import { nameIn, placeOf } from '../names.ts';
import { identifyingOptions } from '../repeats.ts';
import { withoutOverruled } from './grants.ts';
import { type Identity, identityOf, includes, mayBeSame, united } from './identity.ts';
import { flattened, mergedOptions, type Shape, valueIn, withoutUnset } from './merge.ts';
import { mergedNodes, nodesIn } from './nodes.ts';
import { asSettings, settingsByItem } from './settings.ts';

export interface OverlayOptions {
  modules: Modules;
  /** The organization of an item that names none. */
  organization?: string | undefined;
  /** Some of the input is not known, so an overlay's item may have a counterpart that cannot be seen. */
  partial: boolean;
  problems: Problem[];
}

/** Merges one overlay's items of one module into the items below. */
class Merger {
  /** The items below. Each that is merged into is changed in place. */
  drafts: Draft[];
  /** The overlay's items that have no counterpart. */
  readonly added: Draft[] = [];
  readonly #byName = new Map<string, Draft[]>();
  /** The overlay's item that was merged into each of those below. */
  readonly #patched = new Map<Draft, Draft>();

  constructor(
    private readonly module: Module,
    private readonly dialect: Dialect,
    below: readonly Draft[],
    private readonly options: OverlayOptions,
  ) {
    this.drafts = below.map((draft) => ({ ...draft }));
    const [option] = module.resource?.identity ?? [];
    for (const draft of option ? this.drafts : [])
      for (const name of new Set([this.#nameOf(draft, option), this.#nameOf(draft, `new_${option}`)]))
        if (name !== undefined && !this.#byName.get(name)?.push(draft)) this.#byName.set(name, [draft]);
  }

  take(patch: Draft): void {
    const { module } = this;
    if (!isMap(patch.item)) this.added.push(patch);
    else if (module.resource) this.#takeObject(patch);
    else if (catalogOf(this.options.modules).settingsOf(patch.list.module)) this.#takeSettings(patch, patch.item);
    else {
      const catalog = catalogOf(this.options.modules);
      if (module.joins) this.drafts = withoutOverruled(this.drafts, patch.item, this.#shapeOf(patch), catalog);
      this.#add(patch, patch.item);
    }
  }

  #takeObject(patch: Draft): void {
    const shape = this.#shapeOf(patch);
    const [name, ...others] = identifyingOptions(this.module);
    const item = this.#flat(patch);
    const counterparts = this.#counterpartsOf(patch);
    if (counterparts?.length === 0) this.#add(patch, patch.item as Fields);
    for (const draft of counterparts ?? []) {
      const earlier = this.#patched.get(draft);
      if (earlier && toJson(sortKeys(earlier.item)) !== toJson(sortKeys(patch.item)))
        shape.report([], `this overlay declares the item twice: also at ${placeOf(earlier)}.`);
      if (earlier) continue;
      this.#patched.set(draft, patch);
      const base = this.#flat(draft);
      // The item below keeps its name, and whatever it says more exactly about its organization or holder.
      const changes = mapValues(
        filterValues(item, (_, key) => shape.optionOf(key) !== name),
        (value, key) =>
          others.includes(shape.optionOf(key)) ? united(valueIn(base, shape.optionOf(key), shape), value) : value,
      );
      this.#merge(draft, base, patch, changes);
    }
  }

  /** The declarations of the object that an overlay's item means. If it could mean several, that is reported. */
  #counterpartsOf(patch: Draft): Draft[] | undefined {
    const [option = ''] = this.module.resource?.identity ?? [];
    const identity = this.#identityOf(patch);
    const namesakes = (this.#byName.get(this.#nameOf(patch, option) ?? '') ?? []).flatMap((draft) => {
      const other = { ...this.#identityOf(draft), [option]: identity[option] ?? null };
      return mayBeSame(this.module, other, identity) ? [{ draft, other }] : [];
    });
    // An item that names the same organization is a better fit than one that names none.
    const certain = namesakes.filter(({ other }) => includes(other, identity));
    const fitting = certain.length ? certain : namesakes;
    const objects = new Map(fitting.map(({ draft, other }) => [toJson(sortKeys(other)), draft]));
    if (objects.size < 2) return fitting.map(({ draft }) => draft);
    const given = identifyingOptions(this.module).map((name) => valueIn(this.#flat(patch), name, this.#shapeOf(patch)));
    const differing = [...new Set(fitting.flatMap(({ other }) => Object.keys(other)))].filter((part) =>
      fitting.some(({ other }) => other[part] !== fitting[0]?.other[part]),
    );
    const places = [...objects.values()].map(placeOf).join(', ');
    const message = `fits several items: ${places}. Say which it means, by its ${differing.join(' and ')}.`;
    if (!leavesOf(given).includes(UNKNOWN)) this.#shapeOf(patch).report([], message);
    return undefined;
  }

  #takeSettings(patch: Draft, item: Fields): void {
    for (const [draft, share] of settingsByItem(this.drafts, item)) {
      if (draft) this.#merge(draft, asSettings(draft.item), patch, share);
      else this.#add(patch, 'name' in item ? item : share);
    }
  }

  #merge(draft: Draft, base: Fields, patch: Draft, changes: Fields): void {
    draft.layers = [...(draft.layers ?? [{ ...draft }]), patch];
    draft.item = this.#merged(base, changes, this.#shapeOf(patch));
  }

  #add(patch: Draft, item: Fields): void {
    const shape = this.#shapeOf(patch);
    const quiet = this.options.partial ? { ...shape, report: (): void => {} } : shape;
    const unsets = [item, ...nodesIn(item).map(({ node }) => node)].some((one) => isMap(one) && 'unset' in one);
    this.added.push({ ...patch, item: unsets ? this.#merged({}, item, quiet) : item, added: true });
  }

  #merged(base: Fields, patch: Fields, shape: Shape): Fields {
    const members = this.module.params.workflow_nodes?.element?.members;
    const isNodes = (key: string): boolean => members !== undefined && NODE_LISTS.includes(key);
    const rest = withoutUnset(base, patch, shape);
    const options = filterValues(patch, (_, key) => key !== 'unset' && !isNodes(key));
    if (!members || isEmpty(nodesIn(patch))) return mergedOptions(rest, options, shape);
    const others = filterValues(rest, (_, key) => !isNodes(key));
    return { ...mergedOptions(others, options, shape), ...mergedNodes(rest, patch, members, shape) };
  }

  #flat({ item }: Draft): Fields {
    return isMap(item) ? flattened(this.module, item) : {};
  }

  #nameOf(draft: Draft, option = ''): string | undefined {
    const name = valueIn(this.#flat(draft), option, this.#shapeOf(draft));
    return isEmpty(name) || name === UNKNOWN ? undefined : (nameIn(name) ?? String(name));
  }

  #identityOf(draft: Draft): Identity {
    return identityOf(this.module, this.#flat(draft), this.#shapeOf(draft), this.options.organization);
  }

  #shapeOf({ path, location, written }: Draft): Shape {
    const { module, dialect, options } = this;
    return {
      params: module.params,
      clears: dialect.clears,
      optionOf: (key) => optionOf(key === SIMPLIFIED ? 'workflow_nodes' : key, module, dialect),
      report: (inner, message) =>
        void options.problems.push({
          path: [...path, ...inner],
          location: locate(written, ...inner) ?? location,
          message,
        }),
    };
  }
}

/** The items below, with an overlay's items merged into those of the same identity, and its other items added. */
export function withOverlay(below: readonly Draft[], patches: readonly Draft[], options: OverlayOptions): Draft[] {
  const { modules } = options;
  const result: Draft[] = [];
  for (const name of new Set([...below, ...patches].map(({ list }) => moduleOf(list)))) {
    const [ours, theirs] = [below, patches].map((all) => all.filter(({ list }) => moduleOf(list) === name));
    const merger = new Merger(modules[name] as Module, catalogOf(modules).listOf(name) ?? {}, ours ?? [], options);
    for (const patch of theirs ?? []) merger.take(patch);
    append(result, [...merger.drafts, ...merger.added]);
  }
  return result;
}
