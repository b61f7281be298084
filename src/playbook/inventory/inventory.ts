import { join } from 'node:path';
import type { Fields } from '../../base/values.ts';
import { variableFiles } from '../search.ts';
import { type Layer, sources } from '../variables.ts';

export interface Group {
  hosts: Set<string>;
  children: Set<string>;
  vars: Fields[];
}

export function isLocalName(name: string): boolean {
  return ['localhost', '127.0.0.1', '::1'].includes(name);
}

/** Hosts and groups, as a source of variables. */
export class Inventory {
  readonly hosts = new Map<string, Fields[]>();
  readonly groups = new Map<string, Group>();
  /** The files and folders that it was read from, with the folder that holds `group_vars` for each. */
  readonly origins: { source: string; folder: string }[] = [];
  /** The files that could not be parsed, and were left out in whole or in part. */
  readonly unparsed: string[] = [];
  #members: Record<string, string[]> | undefined;

  constructor(private readonly loader: { readVariables(file: string): Fields[] }) {
    this.group('all');
    this.group('ungrouped');
  }

  group(name: string): Group {
    const group = this.groups.get(name) ?? { hosts: new Set(), children: new Set(), vars: [] };
    this.groups.set(name, group);
    return group;
  }

  addHost(name: string, group: string, vars: Fields): void {
    this.hosts.set(name, [...(this.hosts.get(name) ?? []), vars]);
    this.group(group).hosts.add(name);
  }

  /** The variable `groups`: every group's hosts, with those of its children. */
  members(): Record<string, string[]> {
    if (this.#members) return this.#members;
    const named = [...this.groups.keys()].filter((name) => name !== 'all' && name !== 'ungrouped');
    const members = named.map((name): [string, string[]] => {
      const family = new Set([name]);
      for (const member of family) for (const child of this.group(member).children) family.add(child);
      return [name, [...new Set([...family].flatMap((member) => [...this.group(member).hosts]))]];
    });
    const all = [...this.hosts.keys()];
    const grouped = new Set(members.flatMap(([, hosts]) => hosts));
    this.#members = { all, ungrouped: all.filter((host) => !grouped.has(host)), ...Object.fromEntries(members) };
    return this.#members;
  }

  #depth(name: string, seen: readonly string[] = []): number {
    const parents = [...this.groups].filter(
      ([other, { children }]) => children.has(name) && other !== 'all' && !seen.includes(other),
    );
    return parents.reduce((most, [parent]) => Math.max(most, this.#depth(parent, [...seen, name])), 0) + 1;
  }

  /** A host's variables in Ansible's order. `directory` is the playbook's, which may have `group_vars` too. */
  layersOf(host: string, directory: string): Layer[] {
    const members = Object.entries(this.members());
    const names = members.flatMap(([name, hosts]) => (name !== 'all' && hosts.includes(host) ? name : [])).sort();
    const priority = (name: string): number =>
      Number(this.group(name).vars.findLast((vars) => 'ansible_group_priority' in vars)?.ansible_group_priority ?? 1);
    const ranked = names.toSorted((a, b) => this.#depth(a) - this.#depth(b) || priority(a) - priority(b));
    const folders = [...new Set([...this.origins.map(({ folder }) => folder), directory])];
    const inFiles = (kind: string, owners: string[]): Fields[] =>
      folders
        .flatMap((folder) => owners.flatMap((owner) => variableFiles(join(folder, kind, owner))))
        .flatMap((file) => this.loader.readVariables(file));
    const origin = this.hosts.has(host) ? this.origins[0] : undefined;
    const about = {
      inventory_hostname: host,
      inventory_hostname_short: /^[\d.]+$/.test(host) ? host : host.split('.')[0],
      inventory_dir: origin?.folder,
      inventory_file: origin?.source,
      group_names: names,
      groups: this.members(),
    };
    const written = [
      ...['all', ...ranked].flatMap((name) => this.group(name).vars),
      ...inFiles('group_vars', ['all']),
      ...inFiles('group_vars', ranked),
      ...(this.hosts.get(host) ?? [{ ansible_connection: isLocalName(host) ? 'local' : undefined }]),
      ...inFiles('host_vars', [host]),
    ];
    return [...sources(written), [about, 'data']];
  }
}
