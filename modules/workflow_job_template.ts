import { defineResource, p } from '../src/kit.ts';
import { inlineNode, prepareNodes } from './shared/inline-nodes.ts';
import { NODES } from './shared/nodes.ts';
import { notification_templates_approvals, update_secrets, WEBHOOK_KEY } from './shared/options.ts';
import { notifierFilters } from './shared/reverse-filters.ts';
import { refusedSurvey } from './shared/survey-faults.ts';
import {
  ask,
  CLEARED_BY_ROLES,
  labelsOfNoJob,
  refusedWebhook,
  SURVEY_HELP,
  templateOptions,
} from './shared/templates.ts';
import { verifySurvey } from './shared/verify.ts';
import { verifyNodes } from './shared/verify-nodes.ts';

/** The server keeps these in one map, which it replaces with those of them that a request has. */
const PROMPTS = ['limit', 'scm_branch', 'job_tags', 'skip_tags'];

export const workflow_job_template = defineResource({
  endpoint: 'workflow_job_templates',
  summary: 'Create, update or delete a workflow, with its nodes and the links between them.',
  identity: ['name', 'organization'],
  returns: { node_creation_data: 'With workflow_nodes: changed, id and name of each node.' },
  list: {
    name: 'workflows',
    rank: 210,
    role: 'workflow_job_templates',
    grants: true,
    clears: ['survey_spec', 'workflow_nodes'],
    clearsInRoles: CLEARED_BY_ROLES,
    unenforced: ['webhook_service'],
  },
  traits: {
    launches: 'workflow_job',
    roles: ['admin', 'read', 'execute', 'approval'],
    forms: Object.fromEntries(PROMPTS.map((field) => [field, { sentWith: PROMPTS }])),
    roleOption: 'workflows',
    fates: { organization: 'cleared' },
    generated: WEBHOOK_KEY,
    refuses: { fields: refusedWebhook, survey_spec: refusedSurvey },
    exportAs: 'workflow_job_templates',
    exportsWith: ['schedules', NODES],
    rights: { approval: { permission: 'approve_workflowjobtemplate' } },
    dropsWith: labelsOfNoJob,
    reverseFilters: {
      inventory: 'workflowjobtemplates',
      webhook_credential: 'workflowjobtemplates',
      labels: 'unifiedjobtemplate_labels',
      notification_templates_approvals: 'workflowjobtemplate_notification_templates_for_approvals',
      ...notifierFilters('unifiedjobtemplate'),
    },
  },
  rules: {
    verify(args, place) {
      verifySurvey(args, place);
      verifyNodes(args, place);
    },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the workflow.' }),
    organization: p.ref('organizations', { help: 'Organization that owns it.' }),
    workflow_nodes: p.list(inlineNode, {
      aliases: ['schema'],
      field: false,
      help: 'Its nodes, matched by identifier. An approval is a unified_job_template with type workflow_approval, a name, and perhaps a description and timeout.',
    }),
    destroy_current_nodes: p.boolean({
      aliases: ['destroy_current_schema'],
      default: false,
      field: false,
      help: 'Make the workflow match workflow_nodes exactly: delete other nodes, and clear the options that the listed nodes leave out.',
    }),
    inventory: p.ref('inventories', { help: 'Inventory for the nodes that prompt for one on launch.' }),
    limit: p.string({ nullable: true, help: 'Limit for the nodes that prompt for one on launch.' }),
    scm_branch: p.string({ nullable: true, help: 'Branch for the nodes that prompt for one on launch.' }),
    job_tags: p.string({ nullable: true, help: 'Tags to run, for the nodes that prompt for them on launch.' }),
    skip_tags: p.string({ nullable: true, help: 'Tags to skip, for the nodes that prompt for them on launch.' }),
    allow_simultaneous: p.boolean({ help: 'Let several of its jobs run at once.' }),
    survey_spec: p.map({ aliases: ['survey'], help: SURVEY_HELP }),
    ...templateOptions,
    ask_variables_on_launch: ask('variables'),
    ask_inventory_on_launch: ask('the inventory'),
    ask_limit_on_launch: ask('the limit'),
    notification_templates_approvals,
    update_secrets,
  },
  async run({ module, args, existing, exact, source, around, converge }) {
    const { workflow_nodes: nodes } = args;
    const replace = args.destroy_current_nodes || exact;
    const writeNodes =
      nodes?.length || replace
        ? await prepareNodes(module, existing ?? source, nodes ?? [], { replace, around })
        : undefined;
    const { item } = await converge();
    return module.finish({ id: item.id, node_creation_data: await writeNodes?.(item) });
  },
  examples: [
    {
      title: 'Sync, ask for approval, then run',
      args: {
        name: 'Rollout',
        organization: 'Default',
        workflow_nodes: [
          {
            identifier: 'sync',
            unified_job_template: { name: 'Samples', type: 'project' },
            related: { success_nodes: ['confirm'] },
          },
          {
            identifier: 'confirm',
            unified_job_template: { name: 'Go ahead?', type: 'workflow_approval', timeout: 3600 },
            related: { success_nodes: ['run'] },
          },
          { identifier: 'run', unified_job_template: { name: 'Say hello', type: 'job_template' }, limit: 'web' },
        ],
      },
    },
  ],
});
