import { dig } from '../../base/paths.ts';
import { type Item, keyOf, wordsOf } from '../../core/index.ts';
import { checkOptions, mentionsOf } from '../../params/index.ts';
import { idOf } from '../claims.ts';
import type { Scope } from './scope.ts';

const NODES = 'workflow_job_template_nodes';

type Candidates = (scope: Scope) => Promise<Item[]>;

function owned(endpoint: string): Candidates {
  return (scope) => scope.list(endpoint);
}

/** What smart and constructed inventories hold belongs to others. */
async function strayIn(scope: Scope, endpoint: string): Promise<Item[]> {
  const ordinary = (await scope.list('inventories')).filter(({ kind }) => !kind);
  return (await scope.under(endpoint, 'inventory', ordinary)).filter((item) => scope.isStray(item));
}

/** The ids of the hosts or groups that these sources have made. */
async function madeBy({ module }: Scope, sources: readonly Item[], endpoint: string): Promise<number[]> {
  const lists = await Promise.all(sources.map(({ id }) => module.get_all(`inventory_sources/${id}/${endpoint}`)));
  return lists.flat().map(({ id }) => id);
}

/** Asked of the server, since a source that the plan deletes has still made what it made. */
function sourcesOf({ module }: Scope, inventory: unknown): Promise<Item[]> {
  return module.get_all(`inventories/${inventory}/inventory_sources`);
}

/** A host's row says whether a source made it. A group's does not. */
async function groups(scope: Scope): Promise<Item[]> {
  const stray = await strayIn(scope, 'groups');
  const sources = await Promise.all(
    [...new Set(stray.map(({ inventory }) => inventory))].map((id) => sourcesOf(scope, id)),
  );
  const made = new Set(await madeBy(scope, sources.flat(), 'groups'));
  return stray.filter(({ id }) => !made.has(id));
}

/** Those with nothing imported. Deleting the others would take it along, or leave it for the next run to prune. */
async function withoutImports(scope: Scope, items: readonly Item[]): Promise<Item[]> {
  const chosen = items.map(async (item) => {
    const sources = item.type !== 'inventory' ? [item] : item.kind ? [] : await sourcesOf(scope, item.id);
    const made = await Promise.all(['hosts', 'groups'].map((endpoint) => madeBy(scope, sources, endpoint)));
    if (!made.flat().length) return [item];
    scope.module.warn(
      `The ${wordsOf(item.type)} "${item.name}" has imported hosts or groups, so only state: absent deletes it.`,
    );
    return [];
  });
  return (await Promise.all(chosen)).flat();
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
  [
    'inventory',
    async (scope) =>
      withoutImports(
        scope,
        (await scope.list('inventories')).filter((one) => scope.isStray(one)),
      ),
  ],
  ['inventory_source', async (scope) => withoutImports(scope, await strayIn(scope, 'inventory_sources'))],
  ['host', async (scope) => (await strayIn(scope, 'hosts')).filter((host) => !host.has_inventory_sources)],
  ['group', groups],
  [
    'credential_input_source',
    async (scope) => scope.under('credential_input_sources', 'target_credential', await scope.list('credentials')),
  ],
  ['schedule', schedules],
  ['workflow_job_template_node', nodes, 'workflow_job_template'],
];
