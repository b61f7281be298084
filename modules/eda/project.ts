import { defineResource, type Item, p, TaskError, type TowerModule } from '../../src/kit.ts';
import { update_secrets } from '../shared/options.ts';
import { awaitImport, isImporting, PROJECTS, plannedImport, warnOfEmptyImport } from './imports.ts';
import { lacking, leaveOutLacking, organization, prune } from './shared.ts';

const NEWER_FIELDS = ['update_revision_on_launch', 'scm_update_cache_timeout'];

export const eda_project = defineResource({
  service: 'eda',
  endpoint: 'projects',
  summary: 'Create, update or delete a project of rulebooks, and wait for its import.',
  identity: ['name'],
  neededToCreate: ['url', 'organization'],
  list: {
    name: 'projects',
    rank: 430,
    renames: { scm_url: 'url', scm_credential: 'credential' },
    ignores: ['scm_type'],
  },
  traits: {
    fates: { organization: 'deleted', eda_credential: 'refused', signature_validation_credential: 'refused' },
    serverFields: (row) => lacking(row, NEWER_FIELDS),
    assignable: true,
    prune,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the project.' }),
    organization,
    description: p.string({ help: 'Description of the project.' }),
    url: p.string({ help: 'Address of the git repository.' }),
    scm_branch: p.string({ help: 'Branch, tag or commit to check out.' }),
    scm_refspec: p.string({ help: 'A further git refspec to fetch.' }),
    credential: p.ref('eda:credentials', { field: 'eda_credential', help: 'Credential for the repository.' }),
    signature_validation_credential: p.ref('eda:credentials', { help: "Public key that checks a commit's signature." }),
    proxy: p.string({ help: 'Proxy through which to reach the repository. With a password in it, it is a secret.' }),
    verify_ssl: p.boolean({ initial: true, help: "Check the repository's certificate." }),
    update_revision_on_launch: p.boolean({ help: 'Sync before an activation starts.' }),
    scm_update_cache_timeout: p.integer({
      help: 'Skip the sync on launch if the last one is less than this many seconds old.',
    }),
    sync: p.boolean({ default: false, field: false, help: 'Import the repository again, which counts as a change.' }),
    wait: p.boolean({
      default: true,
      field: false,
      help: 'Wait for the import, and fail if the import fails. If the last import failed, a new one is started.',
    }),
    update_secrets,
  },
  async run({ module, args, existing, fields, converge }) {
    const { url, scm_branch, scm_refspec, wait } = args;
    const importing =
      !existing || module.compare_fields(PROJECTS, existing, { url, scm_branch, scm_refspec }).length > 0;
    const finishImport = async (item: Item): Promise<unknown> => wait && awaitImport(module, item);
    const sync = (item: Item): Promise<unknown> =>
      module.post_endpoint(
        `${PROJECTS}/${item.id}/sync`,
        {},
        {
          change: { type: 'eda_project_sync', name: String(item.name), fields: [] },
          effects: plannedImport(item),
          on_sent: () => finishImport(item),
        },
      );
    const warnOfLacking = leaveOutLacking(module, existing, fields, NEWER_FIELDS);
    // Older servers pass over a new address, and do not import a new branch by themselves.
    const afterWrite = async (_: TowerModule, item: Item): Promise<void> => {
      warnOfLacking(module, item);
      if (module.compare_fields(PROJECTS, item, { url }).length)
        throw new TaskError(
          `This server cannot change the url of the project "${item.name}". Delete the project first.`,
        );
      if (importing) await (existing && !isImporting(item) ? sync(item) : finishImport(item));
    };
    const effects = importing ? plannedImport : undefined;
    const { item } = await converge({ effects, on_create: afterWrite, on_update: afterWrite });
    if (importing) return module.finish({ id: item.id });
    // An earlier run may have left its import running, or failed.
    if (isImporting(item)) await finishImport(item);
    else if (args.sync || (wait && item.import_state === 'failed')) await sync(item);
    else warnOfEmptyImport(module, item);
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Import rulebooks from git',
      args: { name: 'Site rulebooks', organization: 'Default', url: 'https://git.example.org/ops/rulebooks.git' },
    },
  ],
});
