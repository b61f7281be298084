import { type Item, isPending } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { holderOf, identityFields, type Kind, type Target } from '../../catalog/index.ts';
import type { Impact, Operation } from '../../diff/index.ts';
import type { Estate, EstateObject } from '../../estate/index.ts';
import { impactOf, type View } from '../../read/index.ts';
import { idOf } from '../claims.ts';

/** The objects that exist now and that a plan changes or deletes, directly or not. */
export class Touched {
  /** What has to be put back. An object that is written inside another's item is represented by that. */
  readonly objects = new Map<string, EstateObject>();
  /** The objects that will be gone, by type and id. */
  readonly gone = new Set<string>();
  /** The objects that lose their organization. Nothing can give it back, so they are made anew and these deleted. */
  readonly orphans: EstateObject[] = [];
  /** The ids of the grants that end with a deletion. */
  readonly grants = new Set<string>();
  /** The ids of the role assignments that are revoked. */
  readonly revoked = new Set<string>();
  /** Hosts or groups that an inventory source made are deleted too. */
  losesImported = false;

  /** `view` sees the server as it is before the plan. */
  constructor(
    private readonly estate: Estate,
    private readonly view: View,
  ) {}

  async add(operation: Operation): Promise<void> {
    if (operation.action === 'request' || isPending(operation.id)) return;
    if (this.estate.catalog.kind(operation.kind).assigns) this.revoked.add(`${operation.kind}/${operation.id}`);
    else if (operation.action === 'delete') await this.#delete(operation, operation.impact);
    else if (!('member' in operation && operation.member.key.resource)) await this.change(operation);
  }

  async change({ kind, id }: Pick<Target, 'kind' | 'id'>): Promise<EstateObject | undefined> {
    const object = await this.#find(kind, id);
    const holder = object?.kind.inline && holderOf(object.kind);
    if (holder) await this.change({ kind: holder.endpoint, id: object.row[holder.field] as number });
    else if (object) this.objects.set(idOf(object.row), object);
    return object;
  }

  /** Adds the groups that lose a deleted host or group. That breaks nothing, so no impact lists them. */
  async addContainers(): Promise<void> {
    const { estate } = this;
    const lost = [...this.objects].flatMap(([key, one]) => (this.gone.has(key) && one.kind.importable ? [one] : []));
    const names = new Set(lost.map(({ kind, row, name }) => `${kind.endpoint} ${row.inventory} ${name}`));
    const inventories = new Set(lost.map(({ row }) => row.inventory));
    const kind = estate.catalog.kind('groups');
    for (const group of lost.length ? await estate.objects(kind, ({ row }) => !inventories.has(row.id)) : [])
      for (const [relation, { endpoint }] of Object.entries(kind.relations)) {
        const members = await estate.reader.members(kind.endpoint, group.row, relation, endpoint);
        if (members.some(({ name }) => names.has(`${endpoint} ${group.row.inventory} ${name}`)))
          this.objects.set(idOf(group.row), group);
      }
  }

  async #delete(target: Pick<Target, 'kind' | 'id'>, impact: Impact | undefined): Promise<void> {
    const { catalog } = this.estate;
    for (const one of [target, ...(impact?.along ?? [])]) {
      this.gone.add(idOf({ type: catalog.kind(one.kind).type, id: one.id }));
      const found = await this.change(one);
      this.losesImported ||= !found && !isPending(one.id) && Boolean(catalog.kind(one.kind).importable);
    }
    for (const { id } of impact?.grants ?? []) this.grants.add(id);
    for (const one of impact?.broken ?? []) {
      const object = await this.change(one);
      if (!object || !identityFields(object.kind).includes(one.lacks) || this.gone.has(idOf(object.row))) continue;
      this.orphans.push(object);
      await this.#delete(one, await impactOf(this.view, one.kind, object.row, false));
    }
  }

  async #find(endpoint: string, id: number | undefined): Promise<EstateObject | undefined> {
    const { estate } = this;
    if (id === undefined || isPending(id) || !estate.catalog.has(endpoint)) return undefined;
    const kind: Kind = estate.catalog.kind(endpoint);
    const query = kind.importable ? { inventory_sources__isnull: true } : undefined;
    const [row] = await estate.reader.where(endpoint, { id }, query);
    return row && estate.object({ ...row, type: dig(row, 'type') ?? kind.type } as Item);
  }
}
