import { unescape as percentDecode } from 'node:querystring';
import { type Fields, mapValues } from '../../base/values.ts';
import { hostFilter } from '../engine/filters.ts';
import { children, linked } from '../engine/relations.ts';
import { crash, invalid, ok, Refusal, refuse } from '../engine/replies.ts';
import {
  type Call,
  choice,
  column,
  each,
  type Field,
  fixed,
  flag,
  integer,
  type Model,
  type Models,
  NAMED,
  pick,
  type Relation,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { VARIABLE_DATA, VARIABLES } from '../engine/variables.ts';
import { view } from '../engine/views.ts';
import { insert, remove } from '../engine/writes.ts';
import { STEP_MS } from '../runs/lifecycle.ts';
import { spawn } from '../runs/spawn.ts';
import { INSTANCE_GROUPS, LABELS, labelSummary } from './attachments.ts';
import { copying } from './copies.ts';
import { hostsOf, script } from './inventory-script.ts';

export function deleteLater(store: Store, inventory: Row): void {
  store.update(inventory, { pending_deletion: true });
  store.clock.after(STEP_MS, () => remove(store, inventory));
}

const sizeOf = (store: Store, table: string, row: Row): number => store.having(table, 'inventory', row.id).size;
const sourceOf = (store: Store, row: Row): Row | undefined => store.find('inventory_sources', { inventory: row.id });

/** Taking a member out of its inventory deletes it. */
function contents(table: string): Relation {
  return children(table, 'inventory', {
    detach({ store }, inventory, member) {
      if (member.inventory === inventory.id) remove(store, member);
    },
  });
}

function checkInventory({ store }: Call, draft: Fields, old?: Row): void {
  if (old && draft.kind !== old.kind) refuse({ error: 'The kind of an inventory cannot be changed.' }, 405);
  draft.host_filter = draft.host_filter ? percentDecode(String(draft.host_filter)) : null;
  if (draft.kind !== 'smart') return;
  if (!draft.host_filter) invalid('host_filter', 'A smart inventory needs a host_filter.');
  try {
    hostFilter(store, String(draft.host_filter));
  } catch (error) {
    throw error instanceof Refusal && error.reply.status === 400 ? crash('a host_filter with an unknown field') : error;
  }
}

function addConstructedSource({ store }: Call, inventory: Row): void {
  if (inventory.kind !== 'constructed' || sourceOf(store, inventory)) return;
  insert(store, 'inventory_sources', {
    ...each('overwrite overwrite_vars update_on_launch', true),
    ...pick(inventory, ['organization']),
    name: `Auto-created source for: ${inventory.name}`,
    source: 'constructed',
    inventory: inventory.id,
  });
}

const TOTALS = {
  has_active_failures: fixed(flag()),
  ...each('hosts_with_active_failures inventory_sources_with_failures', fixed(integer())),
  total_hosts: column((store, row) =>
    row.kind === 'smart' ? hostsOf(store, row).length : sizeOf(store, 'hosts', row),
  ),
  total_groups: column((store, row) => sizeOf(store, 'groups', row)),
  has_inventory_sources: column((store, row) => sizeOf(store, 'inventory_sources', row) > 0),
  total_inventory_sources: column((store, row) => sizeOf(store, 'inventory_sources', row)),
};

const inventories: Model = {
  type: 'inventory',
  fields: {
    ...NAMED,
    organization: ref('organizations', { required: true }),
    kind: choice(['', 'smart', 'constructed']),
    host_filter: text({ initial: null }),
    variables: VARIABLES,
    ...TOTALS,
    pending_deletion: fixed(flag()),
    prevent_instance_group_fallback: flag(),
  },
  unique: ['name', 'organization'],
  order: ['name'],
  naming: ['name', 'organization'],
  brief: [...Object.keys(TOTALS), 'organization_id', 'kind'],
  roles: ['admin', 'update', 'adhoc', 'use', 'read'],
  heldBy: ['inventory'],
  relations: {
    hosts: { ...contents('hosts'), rows: hostsOf, keyed: ({ kind }) => kind !== 'smart' },
    groups: contents('groups'),
    root_groups: {
      table: 'groups',
      rows: (store, { id }) =>
        store.where('groups', { inventory: id }).filter((row) => !store.linking(row, 'children').length),
    },
    inventory_sources: children('inventory_sources', 'inventory'),
    job_templates: children('job_templates', 'inventory'),
    ad_hoc_commands: children('ad_hoc_commands', 'inventory'),
    instance_groups: INSTANCE_GROUPS,
    labels: LABELS,
    input_inventories: linked('inventories', 'input_inventories', { ordered: true }, (_, __, input) => {
      if (input.kind === 'constructed') refuse({ error: 'A constructed inventory cannot be the input of another.' });
    }),
  },
  actions: {
    variable_data: VARIABLE_DATA,
    script: { GET: script },
    copy: copying('hosts', 'groups'),
    update_inventory_sources: {
      POST(call, { id }) {
        const sources = call.store.where('inventory_sources', { inventory: id });
        if (!sources.length) refuse({ detail: 'This inventory has no source to update.' });
        const updates = sources.map((source) => spawn(call.store, source, { created_by: call.user.id }));
        return ok(updates.map((update) => ({ ...view(call, update), status: 'started', inventory_update: update.id })));
      },
    },
  },
  summary: labelSummary,
  check: checkInventory,
  saved: addConstructedSource,
  delete({ store }, row) {
    if (row.pending_deletion) refuse({ error: 'This inventory is already being deleted.' });
    deleteLater(store, row);
    return ok(undefined, 202);
  },
};

/** What a constructed inventory shows of its source, and writes through to it. */
const SOURCE_FIELDS: Record<string, Field> = {
  source_vars: VARIABLES,
  update_cache_timeout: integer(0, { min: 0 }),
  limit: text(),
  verbosity: integer(1, { min: 0, max: 2 }),
};

export const INVENTORIES: Models = {
  inventories,
  constructed_inventories: {
    ...inventories,
    viewOf: 'inventories',
    listed: ({ kind }) => kind === 'constructed',
    fields: {
      ...inventories.fields,
      kind: fixed(text({ initial: 'constructed' })),
      host_filter: fixed(text({ initial: null, hidden: true })),
      ...mapValues(SOURCE_FIELDS, (field, name) => ({
        ...field,
        nullable: true,
        show: (store: Store, row: Row) => sourceOf(store, row)?.[name],
      })),
    },
    saved(call, row) {
      addConstructedSource(call, row);
      const sent = Object.keys(SOURCE_FIELDS).filter((name) => call.body[name] !== undefined && row[name] !== null);
      call.store.update(sourceOf(call.store, row) as Row, pick(row, sent));
    },
  },
};
