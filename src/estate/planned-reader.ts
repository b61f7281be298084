import { NoServiceError } from '../base/errors.ts';
import { type Item, isPending } from '../base/items.ts';
import type { Match } from '../catalog/index.ts';
import type { Query } from '../http/index.ts';
import { Reader, type Server, type View } from '../read/index.ts';

/**
 * Reads the objects that are on the server and would still be there after a plan. It asks only for the rows that are
 * needed, and leaves it to the run's cache to read a whole list, so a small plan stays small on a large server.
 */
export class PlannedReader extends Reader {
  constructor(
    server: Server,
    private readonly view: View,
  ) {
    super(server, view.catalog);
  }

  /** A `query` asks for the hosts or groups that no source made, which is what the whole lists have. */
  override async where(endpoint: string, match: Match, query?: Query): Promise<Item[]> {
    const { whole, hosts } = this.view.cache.snapshot;
    if (!query) {
      const rows = await this.permitted(endpoint, this.server.get_all(endpoint, match));
      return rows?.filter(({ id }) => !isPending(id)) ?? [];
    }
    if (whole) return whole.configured(endpoint, match);
    const [inventory] =
      endpoint === 'hosts' && match.inventory ? await this.where('inventories', { id: match.inventory }) : [];
    return inventory ? (await hosts.configured(inventory)).find(match) : super.where(endpoint, match, query);
  }

  /**
   * A list that cannot be read is an error here, because deletions are decided by what the lists hold.
   * A service that the server lacks holds nothing.
   */
  override permitted<T>(_: string, reading: Promise<T>): Promise<T | undefined> {
    return reading.catch((error: unknown) => (error instanceof NoServiceError ? undefined : Promise.reject(error)));
  }

  protected override roles(grantee: Item): Promise<Item[]> {
    return this.server.get_members(`${grantee.type}s`, grantee, 'roles');
  }
}
