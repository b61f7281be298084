import { type Item, isPending, organizationOf, type TowerModule } from '../../core/index.ts';
import { type Claims, idOf } from '../claims.ts';

/** Where pruning may reach, and what it must leave. `module` sees the plan, so what that deletes is gone already. */
export class Scope {
  readonly #doomed = new Set<string>();
  readonly #ids: Set<unknown>;

  constructor(
    readonly module: TowerModule,
    readonly claims: Claims,
    /** The declared organizations that the server has. */
    readonly organizations: readonly Item[],
  ) {
    this.#ids = new Set(organizations.map(({ id }) => id));
  }

  holds(item: Item | null | undefined): boolean {
    return this.#ids.has(item && organizationOf(item));
  }

  /** The server's objects of one endpoint in the declared organizations. */
  async list(endpoint: string): Promise<Item[]> {
    return this.under(endpoint, 'organization', this.organizations);
  }

  /** The server's objects of one endpoint that belong to these, unless these are to be pruned themselves. */
  async under(endpoint: string, field: string, parents: readonly Item[]): Promise<Item[]> {
    const staying = parents.filter((parent) => !isPending(parent.id) && !this.isDoomed(parent));
    const lists = await Promise.all(staying.map(({ id }) => this.module.get_all(endpoint, { [field]: id })));
    return lists.flat().filter(({ id }) => !isPending(id));
  }

  /** True for what the files neither declare nor refer to, and the server does not manage. */
  isStray(item: Item): boolean {
    return !item.managed && !this.claims.declared.has(idOf(item)) && !this.claims.used.has(idOf(item));
  }

  doom(item: Item): void {
    this.#doomed.add(idOf(item));
  }

  isDoomed(item: Item): boolean {
    return this.#doomed.has(idOf(item));
  }
}
