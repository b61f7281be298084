import {
  type Catalog,
  type Declarations,
  extensionsOf,
  type Fields,
  holderOf,
  type Item,
  isEmpty,
  type Kind,
  nameOf,
  type Param,
  type Reader,
  storedParams,
  warnLeftOut,
  warnOfUncarried,
  withoutUndefined,
} from '../../src/kit.ts';
import { EXPORT } from './export-gaps.ts';
import { EDGES, NODES } from './nodes.ts';

/** The lists of an `awx export` file, each with its kind. They are in the order of the variable lists. */
export function exportedKinds(catalog: Catalog): [name: string, kind: Kind][] {
  const rankOf = (kind: Kind): number => catalog.listOf(catalog.moduleOf(kind) ?? '')?.rank ?? Number.MAX_SAFE_INTEGER;
  return catalog.kinds
    .sort((a, b) => rankOf(a) - rankOf(b))
    .flatMap((kind) => (kind.exportAs ? [[kind.exportAs, kind]] : []));
}

/** Writes objects as `awx export` does. `inventories` are the ids of those whose hosts are wanted, if not all are. */
export class Exporter {
  constructor(
    private readonly reader: Reader,
    private readonly modules: Declarations,
    private readonly inventories?: readonly number[],
  ) {}

  async asset(kind: Kind, row: Item): Promise<Fields> {
    const { catalog } = this.reader;
    const { endpoint } = kind;
    const { params = {} } = this.modules[catalog.moduleOf(kind) ?? ''] ?? {};
    const edges = endpoint === NODES ? EDGES.map((field) => ({ field, param: params[field] as Param })) : [];
    const stored = [...storedParams(params), ...edges];
    const [values, nested] = await Promise.all([
      Promise.all(stored.map(({ field, param }) => this.reader.value(endpoint, row, field, param))),
      this.#nested(kind, row),
    ]);
    const fields: Fields = {};
    const related: Fields = {};
    for (const [index, { field, param }] of stored.entries()) {
      const value = values[index];
      const link = param.endpoint ? (value as Item | null) : undefined;
      if (link?.type === 'workflow_approval') {
        related.create_approval_template = { name: link.name, description: link.description, timeout: link.timeout };
      } else if (field === 'instance_groups') {
        // The format has no way to name an instance group.
        warnLeftOut(this.reader, EXPORT, `that "${nameOf(row)}" runs on the instance groups`, value as Item[]);
      } else if (param.element?.endpoint) {
        const member = (one: Item): Promise<Fields> =>
          field === 'labels' ? this.asset(catalog.kind('labels'), one) : this.reader.naturalKey(one);
        if (field !== 'input_inventories' || (row.kind && row.kind !== 'smart'))
          related[field] = await Promise.all((value as Item[]).map(member));
      } else (field === 'survey_spec' ? related : fields)[field] = link ? await this.reader.naturalKey(link) : value;
    }
    for (const { field, value } of await extensionsOf(this.reader.descriptions, kind, row)) fields[field] = value;
    await warnOfUncarried(this.reader, EXPORT, kind, [row]);
    const owner = await this.reader.owner(row);
    Object.assign(related, nested);
    return withoutUndefined({
      ...fields,
      user: owner && { username: nameOf(owner), type: 'user' },
      related: isEmpty(related) ? undefined : related,
      natural_key: await this.reader.naturalKey(row),
    });
  }

  async #nested({ exportsWith = [] }: Kind, row: Item): Promise<Fields> {
    if (row.type === 'user' || row.type === 'team') return { roles: await this.#roles(row) };
    const lists = exportsWith.map(async (endpoint) => {
      const held = this.reader.catalog.kind(endpoint);
      const field = holderOf(held)?.field ?? '';
      const query = field === 'inventory' ? { inventory__in: this.inventories?.join() } : {};
      const rows = await this.reader.where(endpoint, { [field]: row.id }, query);
      return [held.inline ?? endpoint, await Promise.all(rows.map((one) => this.asset(held, one)))];
    });
    return Object.fromEntries(await Promise.all(lists));
  }

  async #roles(holder: Item): Promise<Fields[]> {
    const grants = await this.reader.grants(holder);
    const lost = grants.flatMap(({ resource }) => (resource?.type === 'instance_group' ? [resource] : []));
    warnLeftOut(this.reader, EXPORT, `the roles of "${nameOf(holder)}" on the instance groups`, lost);
    const roles = grants.flatMap(({ title, resource }) =>
      resource && resource.type !== 'instance_group' ? [{ title, resource }] : [],
    );
    return Promise.all(
      roles.map(async ({ title, resource }) => ({
        name: title,
        type: 'role',
        content_object: await this.reader.naturalKey(resource),
      })),
    );
  }
}
