import type { Case } from './cases.ts';
import type { World } from './world.ts';

/** What a module does if it does not converge: act anew on every run, only read, or sync and report a new revision. */
const KINDS = {
  ad_hoc_command: 'repeats',
  bulk_job_launch: 'repeats',
  inventory_source_update: 'repeats',
  job_launch: 'repeats',
  workflow_launch: 'repeats',
  token: 'repeats',
  gateway_token: 'repeats',
  project_update: 'syncs',
  ad_hoc_command_wait: 'reads',
  controller_meta: 'reads',
  export: 'reads',
  job_list: 'reads',
  job_wait: 'reads',
  workflow_node_wait: 'reads',
};

export function kindOf({ name, args }: Case): 'converges' | 'repeats' | 'syncs' | 'reads' {
  if (name.endsWith('_info')) return 'reads';
  return args.state === 'absent' ? 'converges' : (KINDS[name] ?? 'converges');
}

export interface Server {
  /** It is AWX, which takes no subscription. */
  open: boolean;
  /** Instances can be added. */
  kubernetes: boolean;
  /** Nobody else uses it, and it reaches no other host. */
  simulated: boolean;
  /** The paths that its indexes list, unless it is known to have all. */
  paths?: string[];
}

/** By module, the path that some controllers lack. */
const OPTIONAL = {
  application: 'applications',
  token: 'tokens',
  bulk_host_delete: 'bulk/host_delete',
  role_definition: 'role_definitions',
  role_team_assignment: 'role_team_assignments',
  role_user_assignment: 'role_user_assignments',
};

/** For what a server may be unable to do: how it must be refused, or `skip` where trying would harm it or it lacks the feature. */
export function obstacleTo({ name, args }: Case, server: Server): RegExp | 'skip' | 'nothing to do' | undefined {
  if (name in OPTIONAL && server.paths?.includes(OPTIONAL[name]) === false) return 'skip';
  if (name === 'license' || name === 'subscriptions') {
    if (!server.open) return 'skip';
    return args.state === 'absent' ? 'nothing to do' : /open licence/;
  }
  if (name !== 'instance' || server.simulated) return undefined;
  return server.kubernetes ? 'skip' : /Kubernetes/;
}

/** The server makes this one with its inventory, and neither renames nor deletes it. */
export function isBuiltIn({ args }: Case): boolean {
  return String(args.name).startsWith('Auto-created source');
}

/** Keeps jobs from connecting to the hosts that the examples make up. */
export function keepLocal({ name, args }: Case): void {
  if (name === 'inventory' && !args.kind) args.variables = { ...args.variables, ansible_connection: 'local' };
}

async function command(world: World, module_args: string) {
  const args = { inventory: 'Demo Inventory', credential: 'Demo Credential', module_name: 'command', module_args };
  return { command_id: (await world.run('ad_hoc_command', args)).id };
}

/** A workflow job that syncs a project, and then runs until it is approved. */
async function rollout(world: World) {
  await world.example('group');
  const { id } = await world.example('workflow_job_template');
  return (await world.run('workflow_launch', { name: id, wait: false })).id;
}

async function onTemplate(world: World) {
  return { object_id: (await world.example('job_template')).id };
}

/** By module, what an example needs beyond the objects that it mentions. Each gives options to lay over its own. */
export const FIXTURES: Record<string, (world: World, args) => Promise<object | undefined>> = {
  ad_hoc_command_cancel: (world) => command(world, 'sleep 120'),
  ad_hoc_command_wait: (world) => command(world, 'true'),
  job_wait: async (world) => ({ job_id: (await world.run('job_launch', { name: 'Demo Job Template' })).id }),
  job_cancel: async (world) => ({ job_id: await rollout(world) }),
  workflow_approval: async (world) => ({ workflow_job_id: await rollout(world) }),
  workflow_node_wait: async (world) => ({ workflow_job_id: await rollout(world) }),
  job_launch: (world) => world.example('group').then(() => undefined),
  bulk_job_launch: (world) => world.example('group').then(() => undefined),
  role_team_assignment: onTemplate,
  role_user_assignment: onTemplate,
  async bulk_host_delete(world) {
    const inventory = await world.example('inventory');
    const hosts = [{ name: 'old1' }, { name: 'old2' }];
    return { hosts: (await world.run('bulk_host_create', { inventory: inventory.id, hosts })).ids };
  },
  async import(world, { assets }) {
    for (const { name } of assets.organizations) {
      world.undo.push(() => world.run('organization', { name, state: 'absent' }));
    }
    return undefined;
  },
  async settings(world, args) {
    const { old_values } = await world.run('settings', args, true);
    world.undo.push(() => world.api('PATCH', 'settings/all', old_values));
    return undefined;
  },
  async token(world, args) {
    const description = `${world.prefix}${args.description ?? 'to revoke'}`;
    world.undo.push(async () => {
      for (const { id } of await world.list('tokens', { description })) await world.api('DELETE', `tokens/${id}`);
    });
    if (args.state !== 'absent') return { description };
    return { existing_token_id: (await world.run('token', { description })).id };
  },
  gateway_token: (world, args) => FIXTURES.token(world, args),
};

/** By module, what the server does in its own time after the first run, and the second has to wait for. */
export const AFTERMATHS: Record<string, (world: World, args) => Promise<unknown>> = {
  job_cancel: (world, { job_id }) => world.ended(job_id),
  // A workflow runs once at a time, so it must not hold up the next.
  workflow_launch: (world) => world.removeJobs(),
};
