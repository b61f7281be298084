import {
  defineResource,
  InputError,
  type Item,
  NotFoundError,
  organizationOf,
  p,
  type Refuses,
  withoutUndefined,
  wordsOf,
} from '../src/kit.ts';
import {
  custom_virtualenv,
  instance_groups,
  JOB_TYPES,
  update_secrets,
  VERBOSITIES,
  WEBHOOK_KEY,
} from './shared/options.ts';
import { fault, kindOfCredential, linked } from './shared/refusals.ts';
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

const NO_INVENTORY = 'is needed, unless ask_inventory_on_launch is true.';

const refusedFields: Refuses = async (row, sent, rows) => {
  const branching = ['scm_branch', 'ask_scm_branch_on_launch'].filter((field) => row[field]);
  const project = branching.length ? await linked(rows, 'projects', row.project) : undefined;
  return [
    ...fault(!row.project, 'project', 'is needed.'),
    ...fault(!row.inventory && !row.ask_inventory_on_launch, 'inventory', NO_INVENTORY),
    ...fault(!row.inventory && row.host_config_key, 'host_config_key', 'needs an inventory.'),
    ...branching.flatMap((field) =>
      fault(project && !project.allow_override, field, `needs allow_override on the project "${project?.name}".`),
    ),
    ...(await refusedWebhook(row, sent, rows)),
  ];
};

const refusedCredential: Refuses = async (_, credential, rows) => {
  const kind = await kindOfCredential(rows, credential);
  const unfit = /^(scm|token|insights|external|registry|galaxy|cryptography)$/.test(kind ?? '');
  return fault(unfit, 'credentials', `"${credential.name}" is of the kind ${kind}, which a job cannot use.`);
};

export const job_template = defineResource({
  endpoint: 'job_templates',
  summary: 'Create, update or delete a job template.',
  identity: ['name', 'organization'],
  neededToCreate: ['project', 'playbook'],
  list: {
    name: 'templates',
    rank: 200,
    role: 'job_templates',
    // Some releases of filetree_create misspelt the second.
    renames: { survey: 'survey_spec', ask_labels_on_launc: 'ask_labels_on_launch' },
    defaults: { job_type: 'run' },
    grants: true,
    clears: ['survey_spec'],
    clearsInRoles: CLEARED_BY_ROLES,
    unenforced: ['credentials'],
  },
  traits: {
    launches: 'job',
    extensions: { opa_query_path: { type: 'string' }, job_slice_pinned_hosts: { type: 'string' } },
    organizationFrom: 'project',
    fates: { organization: 'cleared' },
    roles: ['admin', 'read', 'execute'],
    generated: WEBHOOK_KEY,
    refuses: { fields: refusedFields, survey_spec: refusedSurvey, credentials: refusedCredential },
    exportAs: 'job_templates',
    exportsWith: ['schedules'],
    dropsWith: labelsOfNoJob,
    reverseFilters: {
      project: 'jobtemplates',
      inventory: 'jobtemplates',
      webhook_credential: 'jobtemplates',
      credentials: 'unifiedjobtemplates',
      execution_environment: 'unifiedjobtemplates',
      labels: 'unifiedjobtemplate_labels',
      ...notifierFilters('unifiedjobtemplate'),
    },
  },
  rules: { verify: verifySurvey },
  rows: {} as { job_templates: { organization: number | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the template.' }),
    organization: p.ref('organizations', {
      field: false,
      help: "Organization that it is in, which is always its project's.",
    }),
    project: p.ref('projects', { help: 'Project that holds the playbook.' }),
    playbook: p.string({ help: 'Path of the playbook in the project.' }),
    inventory: p.ref('inventories', { help: 'Inventory to run on.' }),
    job_type: p.choice(JOB_TYPES, { initial: 'run', help: 'Whether to run the playbook or only check it.' }),
    credentials: p.refs('credentials', { help: 'Credentials for its jobs, one of each type.' }),
    credential: p.ref('credentials', {
      field: false,
      help: 'One credential. This is an older form of the option credentials.',
    }),
    vault_credential: p.ref('credentials', {
      field: false,
      help: 'One credential. This is an older form of the option credentials.',
    }),
    execution_environment: p.ref('execution_environments', { help: 'Execution environment for its jobs.' }),
    instance_groups,
    prevent_instance_group_fallback: p.boolean({
      help: "Never fall back to the inventory's or organization's instance groups.",
    }),
    scm_branch: p.string({ help: 'Branch to use, if the project allows another.' }),
    limit: p.string({ help: 'Host pattern to limit its jobs to.' }),
    job_tags: p.string({ help: 'Tags to run, separated by commas.' }),
    skip_tags: p.string({ help: 'Tags to skip, separated by commas.' }),
    start_at_task: p.string({ help: 'Name of the task to start at.' }),
    forks: p.integer({ help: "How many hosts a job works on at once; 0 for Ansible's default." }),
    job_slice_count: p.integer({ initial: 1, help: 'How many slices to divide a job into.' }),
    timeout: p.integer({ help: 'Seconds after which a job is cancelled; 0 for never.' }),
    verbosity: p.choice(VERBOSITIES, { help: 'How much its jobs print.' }),
    become_enabled: p.boolean({ help: 'Run with privilege escalation.' }),
    diff_mode: p.boolean({ aliases: ['diff_mode_enabled'], help: 'Show the changes that jobs make to files.' }),
    force_handlers: p.boolean({ aliases: ['force_handlers_enabled'], help: 'Run handlers even after a failure.' }),
    use_fact_cache: p.boolean({ aliases: ['fact_caching_enabled'], help: 'Keep gathered facts for later jobs.' }),
    allow_simultaneous: p.boolean({
      aliases: ['concurrent_jobs_enabled'],
      help: 'Let several of its jobs run at once.',
    }),
    host_config_key: p.string({
      help: 'Key for provisioning callbacks, with which a host launches this template on itself.',
    }),
    survey_spec: p.map({ help: SURVEY_HELP }),
    ...templateOptions,
    ask_variables_on_launch: ask('variables', 'ask_extra_vars'),
    ask_limit_on_launch: ask('the limit', 'ask_limit'),
    ask_inventory_on_launch: ask('the inventory', 'ask_inventory'),
    ask_credential_on_launch: ask('credentials', 'ask_credential'),
    ask_diff_mode_on_launch: ask('diff mode', 'ask_diff_mode'),
    ask_job_type_on_launch: ask('the job type', 'ask_job_type'),
    ask_verbosity_on_launch: ask('the verbosity', 'ask_verbosity'),
    ask_execution_environment_on_launch: ask('the execution environment', 'ask_execution_environment'),
    ask_forks_on_launch: ask('the number of forks', 'ask_forks'),
    ask_instance_groups_on_launch: ask('instance groups', 'ask_instance_groups'),
    ask_job_slice_count_on_launch: ask('the number of slices', 'ask_job_slice_count'),
    ask_timeout_on_launch: ask('the timeout', 'ask_timeout'),
    update_secrets,
    custom_virtualenv,
  },
  async prepare(args, module) {
    const older = [args.vault_credential, args.credential].filter((ref) => ref !== undefined && ref !== null);
    const credentials = older.length ? [...(args.credentials ?? []), ...older] : args.credentials;
    // `organization: null` means the template that is in none. A project settles that, since a template is in its project's.
    const settled = args.organization === null && !('state' in args && args.state === 'absent');
    const project = settled && args.project ? await module.find('projects', args.project) : null;
    const id = project && organizationOf(project);
    return { ...args, credentials, organization: id ? { id } : args.organization };
  },
  async run({ module, existing, source, around, fields, converge }) {
    const [anchor, stated] = [(fields.project as Item | undefined) ?? source, around.parents?.organization];
    // The template would land in the project's organization, where the next run would not look for it.
    if (anchor && stated && organizationOf(anchor) !== stated.id) {
      throw new NotFoundError(
        `The ${wordsOf(anchor.type)} "${anchor.name}" is not in the organization "${stated.name}", and a template is always in its project's.`,
      );
    }
    const after = { ...(existing ?? source), ...withoutUndefined(fields) };
    if (!existing && !after.inventory && !after.ask_inventory_on_launch) {
      throw new InputError([{ path: ['inventory'], message: NO_INVENTORY }]);
    }
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Run a playbook on an inventory',
      args: {
        name: 'Say hello',
        organization: 'Default',
        project: 'Samples',
        playbook: 'hello_world.yml',
        inventory: 'Production',
        credentials: ['Deploy login'],
        extra_vars: { greeting: 'hello' },
        ask_limit_on_launch: true,
      },
    },
    {
      title: 'Ask a question at launch',
      args: {
        name: 'Release',
        project: 'Samples',
        playbook: 'hello_world.yml',
        inventory: 'Production',
        survey_enabled: true,
        survey_spec: {
          spec: [
            {
              variable: 'stage',
              question_name: 'Stage',
              type: 'multiplechoice',
              choices: ['test', 'live'],
              required: true,
            },
          ],
        },
      },
    },
  ],
});
