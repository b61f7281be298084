import { NotFoundError } from '../base/errors.ts';
import { type Item, organizationOf } from '../base/items.ts';
import { type Fields, isEmpty } from '../base/values.ts';
import type { Catalog, Kind } from '../catalog/index.ts';
import type { Params, Ref } from '../params/index.ts';
import { byNameOrId, label, onlyOne, type Scope, WHOLE_ROW } from '../read/index.ts';
import { catalogOf, fieldOf } from './declaration.ts';
import type { Surroundings } from './payload.ts';
import type { TowerModule } from './tower-module.ts';

/** The part of a resource's declaration that says how its object is found. */
interface Identified {
  params: Params;
  identity: readonly string[];
  narrow?(candidates: Item[], module: TowerModule, args: Fields, around: Surroundings): Promise<Item[]>;
  run?: unknown;
  readsOnlyOptions?: boolean;
}

/** Finds the object that one task of a resource is about. */
export class ResourceFinder {
  readonly #catalog: Catalog;
  /** The identity options after the name, as far as the task gives them. */
  readonly #given: string[];

  constructor(
    private readonly resource: Identified,
    private readonly kind: Kind,
    private readonly module: TowerModule,
    private readonly args: Fields,
  ) {
    this.#catalog = catalogOf(module.get_modules());
    this.#given = resource.identity.slice(1).filter((option) => args[option] !== undefined);
  }

  /** Resolves the options that say where the object is. If an organization is stated, the parents must be in it. */
  async surroundings(): Promise<Required<Surroundings>> {
    const { args } = this;
    const endpointOf = (option: string): string => this.resource.params[option]?.endpoint ?? '';
    const options = this.#given.filter(endpointOf);
    const inOrganization = (option: string): boolean =>
      'organization' in this.#catalog.kind(endpointOf(option)).parents;
    const binding = !isEmpty(args.organization) && options.some((one) => one === 'organization' || inOrganization(one));
    const stated = binding ? await this.#parent('organizations', args.organization as Ref) : null;
    const parents: Record<string, Item | null> = {};
    for (const option of options) {
      const scope = stated && inOrganization(option) ? { within: { organization: stated.id } } : {};
      if (option === 'organization') parents[option] = stated;
      else
        parents[option] =
          args[option] === null ? null : await this.#parent(endpointOf(option), args[option] as Ref, scope);
    }
    const inherited = Object.values(parents).map((parent) => parent && organizationOf(parent));
    return { organization: stated?.id ?? inherited.find(Boolean) ?? null, parents };
  }

  /**
   * The object of this name in these surroundings, or null. A number may also be its id, and a text with two parts,
   * such as `Ops++Acme`, its named URL. Any other text is only ever a name, even `42` or `C++`.
   */
  async find(name: string | number, { parents }: Required<Surroundings>): Promise<Item | null> {
    const { resource, kind, module, args } = this;
    const { params } = resource;
    const { endpoint, nameField } = kind;
    const within = Object.fromEntries(
      this.#given.map((option) => [
        fieldOf(params, option),
        option in parents ? (parents[option]?.id ?? null) : args[option],
      ]),
    ) as Scope['within'];
    const needs = this.#fieldsToRead();
    const matching = async (filter: Fields): Promise<Item[]> =>
      resource.narrow
        ? module.get_all(endpoint, { ...filter, ...within }, { needs })
        : [(await module.get_one(endpoint, { ...filter, ...within }, { needs })) ?? []].flat();

    let found = await matching({ [nameField]: String(name) });
    if (typeof name === 'number') found = await byNameOrId(found, name, (id) => matching({ id }));
    else if (!found.length && name.split('++').filter(Boolean).length > 1)
      found = [(await module.find(endpoint, name, { within, needs })) ?? []].flat();
    const narrowed = (await resource.narrow?.(found, module, args, { parents })) ?? found;
    return onlyOne(this.#catalog, narrowed, `The ${label(this.#catalog, endpoint, name)}`);
  }

  #fieldsToRead(): readonly string[] {
    const { params, run, narrow, readsOnlyOptions } = this.resource;
    const { args } = this;
    // A module's own code may read any part of the row.
    if ((run || narrow) && !readsOnlyOptions) return WHOLE_ROW;
    // A deletion reads all that can be set, so that an apply notices an edit to any field. So does `enforced`.
    const everything = args.state === 'absent' || args.state === 'enforced';
    return Object.keys(everything ? { ...params, ...args } : args)
      .filter((option) => params[option]?.field !== false && (everything || args[option] !== undefined))
      .map((option) => fieldOf(params, option));
  }

  /** A deletion shows no error for a missing parent, so it does not spend a request on suggesting another name. */
  async #parent(endpoint: string, ref: Ref, scope?: Scope): Promise<Item> {
    if (this.args.state !== 'absent') return this.module.resolve(endpoint, ref, scope);
    const parent = await this.module.find(endpoint, ref, scope);
    if (!parent) throw new NotFoundError(label(this.#catalog, endpoint, ref));
    return parent;
  }
}
