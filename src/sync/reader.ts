import { InputError, type Location, type Problem } from '../base/errors.ts';
import type { Path } from '../base/paths.ts';
import { type Fields, isEmpty, isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import type { List } from '../catalog/index.ts';
import { expand, OMIT, TemplateError, type Variables, variable } from '../template/index.ts';

/** One file's share of a list: `holder[name]`. Its templates are expanded only if the user wrote it. */
export interface Part {
  list: List;
  name: string;
  holder: Fields;
  isSource: boolean;
  /** Its name only begins with that of the list, as `controller_projects_live` does. */
  isWildcard?: boolean;
}

/** Where an item stands. */
export interface Origin {
  /** The variable and the item's index. */
  path: Path;
  location?: Location | undefined;
  /** The item as it was read, for its lines. */
  written?: unknown;
  /** The variables of its file, in which `path` leads to it unless a template gave it. */
  holder?: Fields | undefined;
  /** The option whose map was written in place of the item, as the settings are in `gateway_settings`. */
  bare?: string | undefined;
}

/** The path in a file to a value inside an item. */
export function pathFrom({ path, bare }: Origin, inner: Path): Path {
  return [...path, ...inner.slice(bare !== undefined && inner[0] === bare ? 1 : 0)];
}

export interface ListItem extends Origin {
  item: unknown;
}

/** Expands variables, and collects the mistakes instead of stopping at the first. */
export class Reader {
  readonly problems: Problem[] = [];
  /** The places where a list or an item was expected and there was no value, such as `omit`, none or `""`. */
  readonly blanks: (Origin & { part: Part })[] = [];

  constructor(protected readonly variables: Variables) {}

  /** True once some item could not be read, so that the lists may have more than is known. */
  get partial(): boolean {
    return this.problems.length > 0;
  }

  has(name: string): boolean {
    return this.variables.has(name);
  }

  /** The first of these variables that has a value. */
  async setting<T>(names: readonly string[], decode: (value: unknown) => T): Promise<T | undefined> {
    for (const name of names.filter((one) => this.variables.has(one))) {
      const value = await this.#attempt({ path: [name] }, async () => {
        const given = await variable(name, this.variables);
        return isEmpty(given) || given === OMIT ? undefined : decode(given);
      });
      if (value !== undefined) return value;
    }
    return undefined;
  }

  async itemsOf(part: Part): Promise<ListItem[]> {
    const { name, holder, isSource } = part;
    const value = holder[name];
    const expanded = (written: unknown, origin: Origin): unknown =>
      isSource ? this.expanded(written, origin) : written;
    const whole = { path: [name], location: locate(holder, name) ?? locate(value), holder };
    const list = Array.isArray(value) ? value : await expanded(value, whole);
    if (isMap(list) && part.list.name === 'settings') return [{ ...whole, item: list, written: value }];
    if (!Array.isArray(list) && !isEmpty(list)) this.problems.push({ ...whole, message: 'must be a list.' });
    else if (!Array.isArray(list)) this.blanks.push({ ...whole, part });
    const items: ListItem[] = [];
    for (const [index, written] of Array.isArray(list) ? list.entries() : []) {
      const location = locate(list, index) ?? locate(written) ?? whole.location;
      const origin = { path: [name, index], location, written, holder };
      // A template may give several items, or none.
      const given = list === value ? await expanded(written, origin) : written;
      if (given === undefined || given === null) this.blanks.push({ ...origin, part });
      for (const item of [given ?? []].flat()) items.push({ ...origin, item });
    }
    return items;
  }

  protected expanded(written: unknown, origin: Origin): Promise<unknown> {
    return this.#attempt(origin, () => expand(written, this.variables));
  }

  async #attempt<T>({ path, location }: Origin, work: () => Promise<T>): Promise<T | undefined> {
    try {
      const value = await work();
      return value === OMIT ? undefined : value;
    } catch (error) {
      if (!(error instanceof InputError || error instanceof TemplateError)) throw error;
      const problems =
        error instanceof InputError ? error.problems : [{ message: error.reason, location: error.location }];
      for (const problem of problems) this.problems.push({ path, ...problem, location: problem.location ?? location });
      return undefined;
    }
  }
}
