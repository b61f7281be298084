import { dig } from '../../base/paths.ts';
import { type Item, keyOf } from '../../core/index.ts';
import { checkOptions, mentionsOf } from '../../params/index.ts';
import { idOf } from '../claims.ts';
import type { Scope } from './scope.ts';

const NODES = 'workflow_job_template_nodes';

type Candidates = (scope: Scope) => Promise<Item[]>;

function owned(endpoint: string): Candidates {
  return (scope) => scope.list(endpoint);
}

/** What smart and constructed inventories hold belongs to others, and what a source made belongs to the source. */
function inInventories(endpoint: string): Candidates {
  return async (scope) => {
    const ordinary = (await scope.list('inventories')).filter(({ kind }) => !kind);
    return (await scope.under(endpoint, 'inventory', ordinary)).filter((item) => !item.has_inventory_sources);
  };
}

/** The nodes of workflows whose items list nodes, less those that these name. */
async function nodes(scope: Scope): Promise<Item[]> {
  const lists = (await scope.list('workflow_job_templates')).map(async (workflow) => {
    const entry = scope.claims.declared.get(idOf(workflow));
    const args = entry ? checkOptions(entry.module.params, entry.args).args : {};
    if (!entry || !Array.isArray(args.workflow_nodes) || args.state === 'exists') return [];
    const edges = mentionsOf(entry.module.params, args).filter(({ endpoint }) => endpoint === NODES);
    const named = [...args.workflow_nodes.map((node) => dig(node, 'identifier')), ...edges.map(({ ref }) => ref)].map(
      keyOf,
    );
    // An identifier that comes from a reference could be any.
    if (named.includes(undefined)) return [];
    const all = await scope.under(NODES, 'workflow_job_template', [workflow]);
    return all.filter(({ identifier }) => !named.includes(String(identifier)));
  });
  return (await Promise.all(lists)).flat();
}

async function schedules(scope: Scope): Promise<Item[]> {
  const lists = await Promise.all(
    ['projects', 'job_templates', 'workflow_job_templates'].map((name) => scope.list(name)),
  );
  const sources = await scope.under('inventory_sources', 'inventory', await scope.list('inventories'));
  return scope.under('schedules', 'unified_job_template', [...lists.flat(), ...sources]);
}

/** By module: the objects that may go, and the list that has to be given if not its own. Holders come before what they hold. */
export const PRUNABLE: readonly (readonly [kind: string, candidates: Candidates, list?: string])[] = [
  ['team', owned('teams')],
  ['credential', owned('credentials')],
  ['execution_environment', owned('execution_environments')],
  ['notification_template', owned('notification_templates')],
  ['application', owned('applications')],
  ['project', owned('projects')],
  ['job_template', owned('job_templates')],
  ['workflow_job_template', owned('workflow_job_templates')],
  // An inventory would take the hosts of its sources with it.
  [
    'inventory',
    async (scope) => (await scope.list('inventories')).filter((one) => one.kind || !one.has_inventory_sources),
  ],
  ['inventory_source', inInventories('inventory_sources')],
  ['host', inInventories('hosts')],
  ['group', inInventories('groups')],
  [
    'credential_input_source',
    async (scope) => scope.under('credential_input_sources', 'target_credential', await scope.list('credentials')),
  ],
  ['schedule', schedules],
  ['workflow_job_template_node', nodes, 'workflow_job_template'],
];
