import { dig } from '../../base/paths.ts';
import { type Item, organizationOf } from '../../core/index.ts';
import type { Reader } from '../../core/reader.ts';

/** For objects that are in an organization only through another: the field, and its endpoint. */
const HOLDERS: Readonly<Record<string, readonly [string, string]>> = {
  credential_input_sources: ['target_credential', 'credentials'],
  groups: ['inventory', 'inventories'],
  hosts: ['inventory', 'inventories'],
  inventory_sources: ['inventory', 'inventories'],
  schedules: ['unified_job_template', 'unified_job_templates'],
};

function isBuiltIn(row: Item): boolean {
  if (row.type === 'instance_group') return row.name === 'default' || row.name === 'controlplane';
  if (row.type === 'instance' && (row.node_type === 'control' || row.node_type === 'hybrid')) return true;
  const launches = dig(row, 'summary_fields', 'unified_job_template', 'unified_job_type');
  return Boolean(row.managed ?? row.managed_by_tower) || launches === 'system_job';
}

/** Which of a server's objects a dump holds: what people made, in one organization or everywhere. */
export class Scope {
  constructor(
    readonly reader: Reader,
    readonly organization?: Item,
  ) {}

  rows(endpoint: string): Promise<Item[]> {
    return this.reader.once(`dumped ${endpoint}`, async () => {
      const rows = (await this.reader.list(endpoint, this.filter(endpoint))).filter((row) => !isBuiltIn(row));
      const held = await Promise.all(rows.map((row) => this.#holds(endpoint, row)));
      return rows.filter((_, index) => held[index]);
    });
  }

  /** Hosts can be very many, so the server is the one to leave out those that a source made. */
  filter(endpoint: string): Record<string, boolean | number | undefined> | undefined {
    if (endpoint !== 'hosts' && endpoint !== 'groups') return undefined;
    return { inventory_sources__isnull: true, inventory__organization: this.organization?.id };
  }

  covers(item: Item | null): boolean {
    return item !== null && (!this.organization || organizationOf(item) === this.organization.id);
  }

  async #holds(endpoint: string, row: Item): Promise<boolean> {
    const { reader, organization } = this;
    if (HOLDERS[endpoint]) {
      const holder = await reader.linked(row, ...HOLDERS[endpoint]);
      // An inventory that is being deleted is in no list, and a constructed one makes its own hosts.
      const made = Boolean(this.filter(endpoint)) && holder?.kind !== '';
      return !made && holder?.url !== undefined && this.covers(holder);
    }
    if (!organization) return true;
    // These two belong to no organization, yet one cannot be rebuilt without those that it uses.
    if (endpoint === 'users') return (await reader.grants(row)).some(({ resource }) => this.covers(resource));
    if (endpoint === 'credential_types')
      return (await this.rows('credentials')).some(({ credential_type }) => credential_type === row.id);
    return this.covers(row);
  }
}
