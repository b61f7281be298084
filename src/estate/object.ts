import { type Item, organizationOf, wordsOf } from '../base/items.ts';
import { type Fields, isEmpty, isMap } from '../base/values.ts';
import type { Kind } from '../catalog/index.ts';
import { formOf, MASK, parseVariables } from '../diff/index.ts';
import type { Param } from '../params/index.ts';
import type { Grant, Reader } from '../read/index.ts';

/** One object of an estate. Each part of it is read when it is first asked for. */
export class EstateObject {
  readonly kind: Kind;
  readonly name: string;
  /** The id of the organization that it is in, or null. */
  readonly organization: number | null;

  constructor(
    private readonly reader: Reader,
    /** The object as the server gave it. */
    readonly row: Item,
  ) {
    this.kind = reader.kindOf(row);
    this.name = reader.catalog.nameOf(row, this.kind);
    this.organization = organizationOf(row);
  }

  /** Its full natural key, which has no ids. A personal credential's key has its owner as `user`. */
  key(): Promise<Fields> {
    return this.reader.naturalKey(this.row, { owners: true });
  }

  /** The object that one of its fields refers to. */
  async linked(field: string, endpoint: string): Promise<EstateObject | null> {
    return this.#wrap(await this.reader.linked(this.row, field, endpoint));
  }

  /** The user who owns it, if it is a personal credential. */
  async owner(): Promise<EstateObject | null> {
    return this.#wrap(await this.reader.owner(this.row));
  }

  /** What it has for one option, in the form that the option takes. A reference is another object, or a list of them. */
  async option(field: string, param: Param): Promise<unknown> {
    const stored = await this.reader.value(this.kind.endpoint, this.row, field, param);
    if (param.endpoint) return this.#wrap(stored as Item | null);
    return param.element?.endpoint
      ? (stored as Item[]).map((row) => this.#wrap(row))
      : this.#plain(field, param, stored);
  }

  /** The roles that a user or team has. A role on the whole system, or on something unseen, has no resource. */
  async grants(): Promise<Grant<EstateObject | null>[]> {
    return (await this.reader.grants(this.row)).map((grant) => ({ ...grant, resource: this.#wrap(grant.resource) }));
  }

  #wrap(row: Item | null | undefined): EstateObject | null {
    return row ? new EstateObject(this.reader, row) : null;
  }

  #plain(field: string, param: Param, stored: unknown): unknown {
    const { view, unmasked, writeOnly, padded } = formOf(this.kind, field);
    if (unmasked) {
      const variables = parseVariables(stored);
      if (isMap(variables)) return variables;
      this.reader.server.warn(
        `The ${field} of the ${wordsOf(this.kind.type)} "${this.name}" cannot be read, and are left out.`,
      );
      return undefined;
    }
    if (writeOnly) return MASK;
    // The server keeps some lists of texts as one text.
    if (param.element && typeof stored === 'string') return stored.split(/\s+/).filter(Boolean);
    if (param.kind === 'number' && !isEmpty(stored)) return Number(stored);
    return padded ? view?.(stored) : stored;
  }
}
