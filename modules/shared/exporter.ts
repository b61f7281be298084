import {
  endpointOf,
  endpointOfType,
  type Fields,
  type Item,
  isEmpty,
  nameOf,
  type Param,
  type Reader,
  storedParams,
  withoutUndefined,
} from '../../src/kit.ts';
import { NESTED } from './assets.ts';
import { EDGES, NODES } from './nodes.ts';

/** Writes objects as `awx export` does. `inventories` are the ids of those whose hosts are wanted, if not all are. */
export class Exporter {
  constructor(
    private readonly reader: Reader,
    private readonly inventories?: readonly number[],
  ) {}

  async asset(name: string, row: Item): Promise<Fields> {
    const { params = {}, resource } = this.reader.task.connection.modules[name] ?? {};
    const endpoint = resource?.endpoint ?? '';
    const edges = endpoint === NODES ? EDGES.map((field) => ({ field, param: params[field] as Param })) : [];
    // The format has no way to name an instance group.
    const stored = [...storedParams(params), ...edges].filter(({ field }) => field !== 'instance_groups');
    const [values, nested] = await Promise.all([
      Promise.all(stored.map(({ field, param }) => this.reader.value(endpoint, row, field, param))),
      this.#nested(row),
    ]);
    const fields: Fields = {};
    const related: Fields = {};
    for (const [index, { field, param }] of stored.entries()) {
      const value = values[index];
      const link = param.endpoint ? (value as Item | null) : undefined;
      if (link?.type === 'workflow_approval') {
        related.create_approval_template = { name: link.name, description: link.description, timeout: link.timeout };
      } else if (param.element?.endpoint) {
        const member = (one: Item): Promise<Fields> => (field === 'labels' ? this.asset('label', one) : this.#key(one));
        if (field !== 'input_inventories' || row.kind === 'constructed')
          related[field] = await Promise.all((value as Item[]).map(member));
      } else (field === 'survey_spec' ? related : fields)[field] = link ? await this.#key(link) : value;
    }
    const owner = await this.reader.owner(row);
    Object.assign(related, nested);
    return withoutUndefined({
      ...fields,
      user: owner && { username: nameOf(owner), type: 'user' },
      related: isEmpty(related) ? undefined : related,
      natural_key: await this.#key(row),
    });
  }

  async #nested(row: Item): Promise<Fields> {
    if (row.type === 'user' || row.type === 'team') return { roles: await this.#roles(row) };
    const held = Object.entries(NESTED).filter(([, { of }]) => of.includes(String(row.type)));
    const lists = held.map(async ([relation, { module, field }]) => {
      const query = field === 'inventory' ? { inventory__in: this.inventories?.join() } : {};
      const rows = await this.reader.where(`${module}s`, field, row.id, query);
      return [relation, await Promise.all(rows.map((one) => this.asset(module, one)))];
    });
    return Object.fromEntries(await Promise.all(lists));
  }

  async #roles(holder: Item): Promise<Fields[]> {
    const grants = await this.reader.grants(holder);
    const roles = grants.flatMap(({ title, resource }) =>
      resource && resource.type !== 'instance_group' ? [{ title, resource }] : [],
    );
    return Promise.all(
      roles.map(async ({ title, resource }) => ({
        name: title,
        type: 'role',
        content_object: await this.#key(resource),
      })),
    );
  }

  async #key(item: Item): Promise<Fields> {
    const { nameField, parents } = endpointOf(endpointOfType(item.type) ?? '');
    const key: Fields = { [nameField]: nameOf(item) };
    for (const [field, endpoint] of Object.entries(parents)) {
      const parent = await this.reader.linked(item, field, endpoint);
      key[field] = parent && (await this.#key(parent));
    }
    return { ...key, ...(item.type === 'credential_type' && { kind: item.kind }), type: item.type };
  }
}
