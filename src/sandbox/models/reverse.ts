import { mapValues } from '../../base/values.ts';
import type { Models, Relation, Row, Store } from '../engine/schema.ts';

/** The rows of `table` that have the object in a reference of this name. */
function referring(table: string, field: string): Relation {
  return { table, hidden: true, rows: (store, { id }) => store.where(table, { [field]: id }) };
}

/** The rows of `table`, or of a table in that family, that have the object in a list of this name. */
function listing(table: string, name: string): Relation {
  const isIn = (store: Store, row: Row): boolean => store.get(table, row.id) === row;
  return { table, hidden: true, rows: (store, row) => store.linking(row, name).filter((one) => isIn(store, one)) };
}

const TEMPLATES = 'unified_job_templates';
const WORKFLOWS = 'workflow_job_templates';
const NODES = 'workflow_job_template_nodes';

function senders(model: string, table: string, events: string): Record<string, Relation> {
  const entries = events.split(' ').map((event) => {
    const name = `${model}_notification_templates_for_${event === 'error' ? 'errors' : event}`;
    return [name, listing(table, `notification_templates_${event}`)];
  });
  return Object.fromEntries(entries);
}

const RUN_BY_NODES = { workflowjobtemplatenodes: referring(NODES, 'unified_job_template') };

/** By table, the names under which a filter reaches the objects that use a row. */
const REVERSE: Record<string, Record<string, Relation>> = {
  credentials: {
    executionenvironments: referring('execution_environments', 'credential'),
    instancegroups: referring('instance_groups', 'credential'),
    jobtemplates: referring('job_templates', 'webhook_credential'),
    organization_galaxy_credentials: listing('organizations', 'galaxy_credentials'),
    projects: referring('projects', 'credential'),
    projects_signature_validation: referring('projects', 'signature_validation_credential'),
    schedules: listing('schedules', 'credentials'),
    target_input_sources: referring('credential_input_sources', 'source_credential'),
    // AWX keeps an inventory source's credential in the same list as a template's.
    unifiedjobtemplates: {
      ...listing(TEMPLATES, 'credentials'),
      rows: (store, row) => [
        ...listing(TEMPLATES, 'credentials').rows(store, row),
        ...store.where('inventory_sources', { credential: row.id }),
      ],
    },
    workflowjobtemplatenodes: listing(NODES, 'credentials'),
    workflowjobtemplates: referring(WORKFLOWS, 'webhook_credential'),
  },
  execution_environments: {
    schedule_as_prompt: referring('schedules', 'execution_environment'),
    unifiedjobtemplates: referring(TEMPLATES, 'execution_environment'),
    workflowjobtemplatenode_as_prompt: referring(NODES, 'execution_environment'),
  },
  inventories: {
    destination_inventories: listing('inventories', 'input_inventories'),
    jobtemplates: referring('job_templates', 'inventory'),
    schedules: referring('schedules', 'inventory'),
    workflowjobtemplatenodes: referring(NODES, 'inventory'),
    workflowjobtemplates: referring(WORKFLOWS, 'inventory'),
  },
  inventory_sources: RUN_BY_NODES,
  labels: {
    inventory_labels: listing('inventories', 'labels'),
    schedule_labels: listing('schedules', 'labels'),
    unifiedjob_labels: listing('unified_jobs', 'labels'),
    unifiedjobtemplate_labels: listing(TEMPLATES, 'labels'),
    workflowjobtemplatenode_labels: listing(NODES, 'labels'),
  },
  notification_templates: {
    ...senders('organization', 'organizations', 'started success error approvals'),
    ...senders('unifiedjobtemplate', TEMPLATES, 'started success error'),
    ...senders('workflowjobtemplate', WORKFLOWS, 'approvals'),
  },
  projects: {
    ...RUN_BY_NODES,
    jobtemplates: referring('job_templates', 'project'),
    scm_inventory_sources: referring('inventory_sources', 'source_project'),
  },
};

export function withReverseRelations(models: Models): Models {
  return mapValues(models, (model, table) => ({ ...model, relations: { ...REVERSE[table], ...model.relations } }));
}
