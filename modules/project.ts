import { defineResource, dig, type Item, p, type Refuses, type TowerModule, type WaitOptions } from '../src/kit.ts';
import {
  copy_from,
  custom_virtualenv,
  interval,
  notifications,
  update_secrets,
  WEBHOOK_KEY,
} from './shared/options.ts';
import { fault, kindOfCredential, linked } from './shared/refusals.ts';
import { notifierFilters } from './shared/reverse-filters.ts';
import { verifyWith } from './shared/verify.ts';

/** Waits for the sync that is under way, if there is one. */
async function awaitSync(module: TowerModule, project: Item, options: WaitOptions): Promise<boolean> {
  const id = dig(project, 'summary_fields', 'current_update', 'id');
  if (typeof id === 'number') await module.wait_out_job('project_updates', id, options);
  return typeof id === 'number';
}

const refusedFields: Refuses = async (row, sent, rows) => {
  const fetched = /^(git|svn|archive)$/.test(String(row.scm_type));
  const kind = fetched && (await kindOfCredential(rows, await linked(rows, 'credentials', sent.credential)));
  return [
    ...fault(fetched && !row.scm_url, 'scm_url', `is needed with scm_type ${row.scm_type}.`),
    ...fault(kind && kind !== 'scm', 'credential', 'must be a Source Control credential.'),
    ...fault(sent.scm_branch && row.scm_type === 'archive', 'scm_branch', 'cannot be set for an archive.'),
    ...['scm_refspec', 'scm_track_submodules'].flatMap((field) =>
      fault(sent[field] && row.scm_type !== 'git', field, 'needs scm_type git.'),
    ),
  ];
};

export const project = defineResource({
  endpoint: 'projects',
  summary: 'Create, update or delete a project, and wait for its sync.',
  identity: ['name', 'organization'],
  list: {
    name: 'projects',
    rank: 130,
    tags: ['inventories'],
    grants: true,
    // Some releases of filetree_create misspelt it.
    renames: { scm_refspace: 'scm_refspec' },
    // Only the project_update role reads it.
    ignores: ['update'],
    defaults: { scm_type: 'manual' },
    clears: ['scm_branch'],
    unenforced: ['local_path'],
  },
  traits: {
    launches: 'project_update',
    extensions: { webhook_service: { type: 'string' }, webhook_ref_filter: { type: 'string' } },
    generated: WEBHOOK_KEY,
    fates: { organization: 'cleared' },
    roles: ['admin', 'read', 'use', 'update'],
    serverFields: ({ scm_type }) => (scm_type ? ['local_path'] : []),
    refuses: { fields: refusedFields },
    exportAs: 'projects',
    listedIfUnused: true,
    reverseFilters: {
      credential: 'projects',
      signature_validation_credential: 'projects_signature_validation',
      ...notifierFilters('unifiedjobtemplate'),
    },
  },
  rules: { verify: verifyWith(refusedFields, 'scm_type', { scm_url: true }) },
  params: {
    name: p.name({ required: true, help: 'Name of the project.' }),
    organization: p.ref('organizations', { help: 'Organization that owns it.' }),
    description: p.string({ help: 'Description of the project.' }),
    scm_type: p.choice(['manual', 'git', 'svn', 'insights', 'archive', ''], { help: 'Where the playbooks come from.' }),
    scm_url: p.string({ help: 'Address of the repository or archive.' }),
    local_path: p.string({ help: "For a manual project, its folder under the server's projects folder." }),
    scm_branch: p.string({ help: 'Branch, tag or commit to check out.' }),
    scm_refspec: p.string({ help: 'A further git refspec to fetch.' }),
    credential: p.ref('credentials', { aliases: ['scm_credential'], help: 'Credential for the repository.' }),
    scm_clean: p.boolean({ help: 'Discard local changes before a sync.' }),
    scm_delete_on_update: p.boolean({ help: 'Delete the local copy before a sync.' }),
    scm_track_submodules: p.boolean({ help: "Take each submodule's latest commit, not the recorded one." }),
    scm_update_on_launch: p.boolean({ help: 'Sync before each job.' }),
    scm_update_cache_timeout: p.integer({
      help: 'Skip the sync on launch if the last one is less than this many seconds old.',
    }),
    allow_override: p.boolean({ aliases: ['scm_allow_override'], help: 'Let job templates choose another branch.' }),
    timeout: p.integer({ aliases: ['job_timeout'], help: 'Seconds after which a sync is cancelled; 0 for never.' }),
    default_environment: p.ref('execution_environments', {
      help: 'Default execution environment, for jobs that have none of their own.',
    }),
    signature_validation_credential: p.ref('credentials', { help: "Public key that checks the content's signature." }),
    ...notifications,
    wait: p.boolean({
      default: true,
      field: false,
      help: 'Wait for the sync, and fail if the sync fails. If the last sync failed, a new one is started.',
    }),
    update_project: p.boolean({
      default: false,
      field: false,
      help: 'Sync even if nothing changed. A new revision counts as a change.',
    }),
    interval,
    update_secrets,
    copy_from,
    custom_virtualenv,
  },
  prepare: (args) => ({
    ...args,
    scm_type: args.scm_type === 'manual' ? '' : args.scm_type,
    // The server names the folder of every other kind itself.
    local_path: args.scm_type && args.scm_type !== 'manual' ? undefined : args.local_path || undefined,
  }),
  async run({ module, args, existing, source, fields, converge }) {
    const type = args.scm_type ?? (existing ?? source)?.scm_type;
    // The server drops these from a manual project, and gives an Insights project an address of its own.
    const idle = type ? [] : ['scm_url', 'credential'].filter((field) => fields[field]);
    if (idle.length) module.warn(`The project "${args.name}" is manual, so this has no effect: ${idle.join(', ')}.`);
    for (const field of idle) fields[field] = undefined;
    // An export has an empty folder for a project that has none, and the server refuses that for a new one.
    if (!existing) fields.local_path ||= undefined;
    if (type === 'insights' && existing?.scm_type === type && existing.scm_url) fields.scm_url = undefined;
    const { update_project, interval } = args;
    // The project is usable as soon as its sync ends, while the events may take seconds more.
    const waiting = { interval, events: false };
    const wait = args.wait || module.follows_output();
    let synced = false;
    const hook = async (_: TowerModule, item: Item): Promise<void> => {
      synced = wait
        ? await awaitSync(module, item, waiting)
        : dig(item, 'summary_fields', 'current_update') !== undefined;
    };
    const { changed, item } = await converge({ on_create: hook, on_update: hook });
    // An earlier run may have left its sync running.
    if (!changed) await hook(module, item);
    const unusable = args.wait && /^(failed|error|canceled)$/.test(String(item.status));
    if (synced || !item.scm_type || !(update_project || unusable)) return module.finish({ id: item.id });
    const change = { type: 'project_update', name: String(item.name), fields: [] };
    const { body } = await module.post_endpoint(`projects/${item.id}/update`, {}, { change, repeatable: true });
    const sync = wait ? await module.wait_for_job('project_updates', body.id, waiting) : body;
    const same = args.wait && !unusable && sync.scm_revision === item.scm_revision;
    return module.finish({ id: item.id, changed: changed || !same });
  },
  examples: [
    {
      title: 'Take playbooks from git',
      args: {
        name: 'Samples',
        organization: 'Default',
        scm_type: 'git',
        scm_url: 'https://github.com/ansible/ansible-tower-samples',
      },
    },
  ],
});
