import type { Item } from '../base/items.ts';
import { type Catalog, holderOf, isBuiltIn, type Kind, type Match } from '../catalog/index.ts';
import type { Reader } from '../read/index.ts';
import { EstateObject } from './object.ts';

/** Says of a holder, such as an inventory, that what it holds is not wanted. */
export type Skip = (holder: EstateObject) => boolean;

/**
 * What people have configured on a server, in some organizations or everywhere. It leaves out what the server makes
 * itself and what inventory sources import. Nothing is read until it is asked for.
 */
export class Estate {
  readonly catalog: Catalog;

  constructor(
    readonly reader: Reader,
    /** Without these, the estate is the whole server. */
    readonly organizations?: readonly Item[],
    /** The organizations that an estate of the whole server leaves out. */
    private readonly except: readonly Item[] = [],
  ) {
    this.catalog = reader.catalog;
  }

  /** True for an object in one of the estate's organizations, and for any object if the estate is the whole server. */
  covers(object: EstateObject | null): boolean {
    const isHome = ({ id }: Item): boolean => id === object?.organization;
    return object !== null && (this.organizations?.some(isHome) ?? !this.except.some(isHome));
  }

  /** The estate's objects of one kind. If it has organizations, a kind that is in none, such as users, has no objects. */
  async objects(kind: Kind, skip?: Skip): Promise<EstateObject[]> {
    const { catalog, organizations } = this;
    if (kind.isBuiltIn === true) return [];
    const holder = holderOf(kind)?.endpoint;
    if (holder && holder !== 'organizations' && holder !== kind.endpoint) {
      const lists = await Promise.all(catalog.listedAt(holder).map((of) => this.objects(of, skip)));
      const holders = lists.flat().filter((one) => !skip?.(one));
      return (await Promise.all(holders.map((one) => this.heldBy(one, kind)))).flat();
    }
    if (!organizations) return (await this.#configured(kind, {})).filter((object) => this.covers(object));
    if (kind.endpoint === 'organizations') return organizations.map((row) => this.object(row));
    if (!('organization' in kind.references)) return [];
    return (await Promise.all(organizations.map(({ id }) => this.#configured(kind, { organization: id })))).flat();
  }

  /** The objects of one kind that a holder has, such as an inventory's hosts. `match` may narrow them further. */
  async heldBy({ row }: EstateObject, kind: Kind, match: Match = {}): Promise<EstateObject[]> {
    // A smart or constructed inventory takes all its hosts and groups from others.
    if (kind.importable && row.kind) return [];
    return this.#configured(kind, { ...match, [holderOf(kind)?.field ?? '']: row.id });
  }

  /** The objects at an endpoint that match, anywhere on the server and whoever made them. */
  async anywhere(endpoint: string, match: Match = {}): Promise<EstateObject[]> {
    const lists = await Promise.all(this.catalog.listedAt(endpoint).map((kind) => this.#read(kind, match)));
    return lists.flat();
  }

  object(row: Item): EstateObject {
    return new EstateObject(this.reader, row);
  }

  async #configured(kind: Kind, match: Match): Promise<EstateObject[]> {
    // There can be very many imported hosts, so the server is the one to leave them out.
    const inventory__organization__in = this.organizations?.map(({ id }) => id).join();
    const query = kind.importable ? { inventory_sources__isnull: true, inventory__organization__in } : undefined;
    const objects = await this.#read(kind, match, query);
    const builtIn = await Promise.all(objects.map((object) => this.#isBuiltIn(object)));
    return objects.filter((_, index) => !builtIn[index]);
  }

  async #isBuiltIn(object: EstateObject): Promise<boolean> {
    const { builtInWith: field, references } = object.kind;
    if (isBuiltIn(object.kind, object.row)) return true;
    const other = field && (await object.linked(field, references[field] ?? ''));
    return other ? this.#isBuiltIn(other) : false;
  }

  async #read({ endpoint, type }: Kind, ...search: [Match, Parameters<Reader['list']>[1]?]): Promise<EstateObject[]> {
    // The rows of some lists do not say what they are, and another service may use a controller's name for its own.
    return (await this.reader.where(endpoint, ...search)).map((row) => this.object({ ...row, type }));
  }
}
