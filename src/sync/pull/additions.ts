// Turns what is undeclared into new items, each at its place in the files.
import { dig } from '../../base/paths.ts';
import { MASK } from '../../base/secret-texts.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues } from '../../base/values.ts';
import { holderOf, type List } from '../../catalog/index.ts';
import type { Module } from '../../core/index.ts';
import { homeOf } from '../../estate/dump/homes.ts';
import { listFor } from '../../estate/dump/index.ts';
import { inOrder } from '../../estate/dump/names.ts';
import { holdsSecret, Secret } from '../../estate/dump/secrets.ts';
import type { EstateObject } from '../../estate/index.ts';
import { nameIn } from '../names.ts';
import { pathFrom } from '../reader.ts';
import type { Drafts } from './drafts.ts';
import type { Findings } from './findings.ts';
import { needsTags } from './obstacles.ts';
import { type Neighbour, Placement } from './placement.ts';
import { type FileEdit, type Proposal, proposalFor } from './proposal.ts';
import { storedObject } from './stored-item.ts';
import type { NewGrants } from './undeclared.ts';
import { fieldOf } from './updates.ts';

function withinOf({ kind, row }: EstateObject): string | undefined {
  const holder = holderOf(kind);
  return holder && `${holder.endpoint}/${row[holder.field]}`;
}

/** JSON has no `!env`, so there a secret that the server masks is written as that mask, as in an export. */
function withMasks(dumped: unknown, stored: unknown): unknown {
  if (dumped instanceof Secret && stored === MASK) return MASK;
  if (Array.isArray(dumped)) return dumped.map((member, index) => withMasks(member, dig(stored, index)));
  return isMap(dumped) ? mapValues(dumped, (member, key) => withMasks(member, dig(stored, key))) : dumped;
}

export class Additions {
  #placement: Promise<Placement> | undefined;

  constructor(
    private readonly findings: Findings,
    private readonly drafts: Drafts,
    private readonly folders: readonly string[],
  ) {}

  async addObjects(objects: readonly EstateObject[]): Promise<void> {
    const { server } = this.findings;
    const { modules } = server.runner.options;
    const sorted = await inOrder(server.estate, objects);
    const items = sorted.map(async (object) => {
      const list = listFor(server.estate, modules, object) as List;
      const { stored, dumped } = await storedObject(server, modules[list.module] as Module, object);
      const item = filterValues(dumped, (_, key) => key !== 'state');
      const where = { list, home: await homeOf(object), within: withinOf(object) };
      const change = await server.headingOf('create', object);
      return { list, proposal: await this.#proposal(change, where, item, withMasks(item, stored) as Fields) };
    });
    const { lists } = server.estate.catalog;
    const ranked = (await Promise.all(items)).sort((a, b) => lists.indexOf(a.list) - lists.indexOf(b.list));
    for (const { proposal } of ranked) this.findings.proposals.push(proposal);
  }

  async addGrants(all: readonly NewGrants[]): Promise<void> {
    for (const { list, item, home } of all) {
      const [[, role] = [], [, holder] = [], ...objects] = Object.entries(item);
      const title = `role ${role} for ${JSON.stringify(nameIn([holder].flat()[0]))}`;
      const change = { action: 'create', type: list.module, name: title, title } as const;
      const proposal = await this.#proposal(change, { list, home, within: undefined }, item);
      for (const edit of proposal.edits) edit.fields = objects.map(([path, after]) => ({ path, after }));
      this.findings.proposals.push(proposal);
    }
  }

  /** Adds the settings to an item that has some already, or as an item of their own. */
  async addSettings(module: string, settings: Fields): Promise<void> {
    const { config, server, proposals } = this.findings;
    if (isEmpty(settings)) return;
    const entry = config.entries.find(({ kind, written }) => kind === module && isMap(dig(written, 'settings')));
    const keeping = holdsSecret(settings) ? { update_secrets: false } : {};
    const change = { action: entry ? 'update' : 'create', type: module, name: 'all', title: module } as const;
    const values = [
      ...Object.entries(settings).map(([key, value]) => ({ path: ['settings', key], value })),
      ...Object.entries(entry?.item?.update_secrets === undefined ? keeping : {}).map(([key, value]) => ({
        path: [key],
        value,
      })),
    ];
    const edits = values.map((one): FileEdit => {
      const edit = { action: 'set', ...one } as const;
      return { ...edit, path: entry ? pathFrom(entry, edit.path) : edit.path, fields: [fieldOf(edit, {})] };
    });
    if (entry) proposals.push(proposalFor(entry, change, edits));
    else {
      const list = server.estate.catalog.listOf(module) as List;
      const proposal = await this.#proposal(
        change,
        { list, home: undefined, within: undefined },
        { settings, ...keeping },
      );
      for (const edit of proposal.edits) edit.fields = edits.flatMap(({ fields }) => fields);
      proposals.push(proposal);
    }
  }

  async #proposal(
    change: Proposal['change'],
    where: Omit<Neighbour, 'entry'> & { list: List },
    item: Fields,
    asJson = item,
  ): Promise<Proposal> {
    const { drafts } = this;
    const isJson = (file: string): boolean =>
      drafts.has(file) && !drafts.isEncrypted(file) && Boolean(drafts.editable(file)?.isJson);
    const fits = (file: string): boolean =>
      drafts.has(file) &&
      !drafts.isEncrypted(file) &&
      !drafts.refused.has(file) &&
      !(needsTags(asJson) && isJson(file));
    this.#placement ??= this.#place();
    const { file, holder, path } = (await this.#placement).of({ ...where, fits });
    // Inside an item of bulk_hosts, a host does not repeat the inventory.
    const outer = path.length > 2 ? dig(holder, ...path.slice(0, 2)) : undefined;
    const value = filterValues(
      holdsSecret(item) && isJson(file) ? asJson : item,
      (_, key) => key !== 'inventory' || !outer,
    );
    return { change, file, holder, edits: [{ action: 'insert', path, value, fields: [] }] };
  }

  async #place(): Promise<Placement> {
    const { objects, server, config } = this.findings;
    const neighbours = config.entries.map(async (entry): Promise<Neighbour[]> => {
      const row = objects.get(entry);
      const object = row && server.estate.object(row);
      const within = object && entry.module.resource && withinOf(object);
      return object ? [{ entry, home: await homeOf(object), within }] : [];
    });
    const organizations = (await server.estate.anywhere('organizations', {})).map(({ name }) => name);
    return new Placement(config.parts, (await Promise.all(neighbours)).flat(), this.folders, organizations);
  }
}
