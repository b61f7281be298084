import { InputError, type Problem, TaskError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import { isMap } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { checkTemplate, expand, OMIT, TemplateError } from '../../template/index.ts';
import type { Part } from '../input.ts';
import { type ListItem, type Origin, Reader } from '../reader.ts';

/** Expands each text on its own. One that fails becomes unknown, so that the rest of its item is still checked. */
export class LenientReader extends Reader {
  #metUnknown = false;

  override get partial(): boolean {
    return this.#metUnknown || super.partial;
  }

  override setting<T>(names: readonly string[], decode: (value: unknown) => T): Promise<T | undefined> {
    return super.setting(names, (value) => (value === UNKNOWN ? undefined : decode(value)));
  }

  override async itemsOf(part: Part): Promise<ListItem[]> {
    const items = part.holder[part.name] === UNKNOWN ? undefined : await super.itemsOf(part);
    this.#metUnknown ||= items?.some(({ item }) => item === UNKNOWN || dig(item, 'name') === UNKNOWN) ?? true;
    return items?.filter(({ item }) => item !== UNKNOWN) ?? [];
  }

  protected override async expanded(written: unknown, origin: Origin): Promise<unknown> {
    const value = await this.#walk(written, origin);
    this.#metUnknown ||= value === UNKNOWN;
    return value === OMIT || value === UNKNOWN ? undefined : value;
  }

  async #walk(written: unknown, { path, location }: Origin): Promise<unknown> {
    const report = (problems: readonly Problem[]): unknown => {
      for (const problem of problems) this.problems.push({ ...problem, path, location: problem.location ?? location });
      return UNKNOWN;
    };
    if (Array.isArray(written) || isMap(written)) {
      const members: [string | number, unknown][] = [];
      for (const [key, member] of Array.isArray(written) ? written.entries() : Object.entries(written)) {
        const value = await this.#walk(member, { path: [...path, key], location: locate(written, key) ?? location });
        if (value !== OMIT) members.push([key, value]);
      }
      return isMap(written) ? Object.fromEntries(members) : members.map(([, value]) => value);
    }
    try {
      const value = await expand(written, this.variables);
      // The template stopped at what is unknown, so a misspelt filter after that has not shown.
      return value === UNKNOWN ? report(checkTemplate(written).problems) : value;
    } catch (error) {
      if (error instanceof TemplateError) return report([{ message: error.reason, location: error.location }]);
      if (error instanceof InputError) return report(error.problems);
      if (error instanceof TaskError) return report([{ message: error.message }]);
      throw error;
    }
  }
}
