/** The lists of an `awx export` file, each with the module that manages its objects. */
export const ASSETS = {
  users: 'user',
  organizations: 'organization',
  teams: 'team',
  credential_types: 'credential_type',
  credentials: 'credential',
  notification_templates: 'notification_template',
  projects: 'project',
  inventory: 'inventory',
  inventory_sources: 'inventory_source',
  job_templates: 'job_template',
  workflow_job_templates: 'workflow_job_template',
  execution_environments: 'execution_environment',
  applications: 'application',
  schedules: 'schedule',
} as const;

/** What an asset holds whole under `related`: by relation, its module, the field that leads back, and who has it. */
export const NESTED = {
  hosts: { module: 'host', field: 'inventory', of: ['inventory'] },
  groups: { module: 'group', field: 'inventory', of: ['inventory'] },
  schedules: {
    module: 'schedule',
    field: 'unified_job_template',
    of: ['inventory_source', 'job_template', 'workflow_job_template'],
  },
  workflow_nodes: {
    module: 'workflow_job_template_node',
    field: 'workflow_job_template',
    of: ['workflow_job_template'],
  },
};
