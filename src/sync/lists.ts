/** One variable of the configuration format. */
export interface List {
  /** Its name after `controller_`, `tower_` or `aap_`. */
  name: string;
  /** The module whose options its items take. */
  module: string;
  /** The role that applies it, as 2.x of the collection names it. */
  role: string;
  /** Set where the order cannot come from references. */
  stage?: 'first' | 'last';
}

function list(name: string, module: string, more: Partial<List> = {}): List {
  return { name, module, role: name, ...more };
}

/** In the order in which they read best. It is not the order of the writes. */
export const LISTS: readonly List[] = [
  list('settings', 'settings', { stage: 'first' }),
  list('instances', 'instance'),
  list('instance_groups', 'instance_group'),
  list('organizations', 'organization'),
  list('labels', 'label'),
  list('user_accounts', 'user', { role: 'users' }),
  list('teams', 'team'),
  list('credential_types', 'credential_type'),
  list('credentials', 'credential'),
  list('credential_input_sources', 'credential_input_source'),
  list('execution_environments', 'execution_environment'),
  list('notifications', 'notification_template', { role: 'notification_templates' }),
  list('projects', 'project'),
  list('inventories', 'inventory'),
  list('inventory_sources', 'inventory_source'),
  list('applications', 'application'),
  list('hosts', 'host'),
  list('bulk_hosts', 'bulk_host_create', { role: 'bulk_host_create' }),
  list('groups', 'group'),
  list('templates', 'job_template', { role: 'job_templates' }),
  list('workflows', 'workflow_job_template', { role: 'workflow_job_templates' }),
  list('schedules', 'schedule'),
  list('roles', 'role'),
  list('launch_jobs', 'job_launch', { role: 'job_launch', stage: 'last' }),
  list('workflow_launch_jobs', 'workflow_launch', { role: 'workflow_launch', stage: 'last' }),
];

/** The variable that holds a list. */
export function variableOf({ name }: List): string {
  return `controller_${name}`;
}

/** A variable of the format under each of its prefixes. */
export function spellings(name: string): string[] {
  return ['controller', 'tower', 'aap'].map((prefix) => `${prefix}_${name}`);
}

/** Every name under which a list is read. */
export function variablesOf({ name }: List): string[] {
  return spellings(name);
}
