import { defineResource, p } from '../src/kit.ts';
import {
  custom_virtualenv,
  instance_groups,
  notification_templates_approvals,
  notifications,
} from './shared/options.ts';
import { notifierFilters } from './shared/reverse-filters.ts';
import { ORGANIZATION_ROLES } from './shared/roles.ts';

export const organization = defineResource({
  endpoint: 'organizations',
  summary: 'Create, update or delete an organization.',
  identity: ['name'],
  list: {
    name: 'organizations',
    rank: 40,
    outline: 'gateway_organizations',
    roleAliases: ['gateway_organizations'],
    renames: { execution_environment: 'default_environment' },
    clears: ['default_environment'],
  },
  traits: {
    roles: ORGANIZATION_ROLES,
    prune: false,
    extensions: { opa_query_path: { type: 'string' } },
    exportAs: 'organizations',
    rights: {
      execute: { permission: 'execute_jobtemplate' },
      approval: { permission: 'approve_workflowjobtemplate' },
      auditor: { permission: 'audit_organization' },
      project_admin: { permission: 'add_project' },
      inventory_admin: { permission: 'add_inventory' },
      credential_admin: { permission: 'add_credential' },
      workflow_admin: { permission: 'add_workflowjobtemplate' },
      notification_admin: { permission: 'add_notificationtemplate' },
      job_template_admin: { permission: 'change_jobtemplate' },
      execution_environment_admin: { permission: 'add_executionenvironment' },
    },
    reverseFilters: {
      galaxy_credentials: 'organization_galaxy_credentials',
      notification_templates_approvals: 'organization_notification_templates_for_approvals',
      ...notifierFilters('organization'),
    },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the organization.' }),
    description: p.string({ help: 'Description of the organization.' }),
    max_hosts: p.integer({ help: 'Maximum number of hosts that it may manage; 0 for no limit.' }),
    default_environment: p.ref('execution_environments', {
      help: 'Default execution environment, for jobs that have none of their own.',
    }),
    galaxy_credentials: p.refs('credentials', {
      ordered: true,
      help: 'Credentials for Galaxy servers, in the order they are tried.',
    }),
    instance_groups,
    ...notifications,
    notification_templates_approvals,
    custom_virtualenv,
  },
  examples: [
    { title: 'Create an organization', args: { name: 'Acme', description: 'The whole company' } },
    {
      title: 'Limit it, and say where its jobs run',
      args: { name: 'Acme Labs', max_hosts: 50, instance_groups: ['default'] },
    },
  ],
});
