// The sandbox reads no repository. Every project has the same two rulebooks, and any other that is asked for by name.
import { createHash } from 'node:crypto';
import { invalid, ok } from '../engine/replies.ts';
import {
  type Call,
  count,
  fixed,
  flag,
  json,
  MASK,
  NAMED,
  parent,
  READ_ONLY,
  type Reply,
  type Row,
  type Store,
  text,
} from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';
import { pageOf } from './lists.ts';
import { conflict, credentialOf, type EdaModels, organization_id, viewOf } from './schema.ts';

/** Milliseconds. */
const IMPORT_TIME = 50;

const RULEBOOKS = ['alerts.yml', 'hello.yml'];
const SOURCES = ['events', '__SOURCE_2'];

const digest = (algorithm: string, value: unknown): string => createHash(algorithm).update(String(value)).digest('hex');

export const hashOf = (rulebook: Row): string => digest('sha256', rulebook.rulesets);

/** False only for a source that a rulebook is known to lack. */
export function mayHaveSource(rulebook: Row, name: unknown): boolean {
  return !RULEBOOKS.includes(String(rulebook.name)) || SOURCES.includes(String(name));
}

function addRulebook(store: Store, { id: project_id, organization_id }: Row, name: string): void {
  if (!store.find('rulebooks', { project_id, name }))
    insert(store, 'rulebooks', { name, project_id, organization_id, rulesets: `# ${name}\n` });
}

/** Adds the rulebook that a request looks for in an imported project, if its name is that of a YAML file. */
export function listRulebooks({ store, query }: Call): void {
  const [project, name] = [store.get('projects', Number(query.get('project_id'))), query.get('name') ?? ''];
  if (project?.git_hash && /\.ya?ml$/.test(name)) addRulebook(store, project, name);
}

/** An import fails if the repository's host ends in `.invalid`, and reads nothing if its branch has `no-such` in it. */
function startImport(store: Store, project: Row): void {
  store.update(project, { import_state: 'pending', import_error: null });
  store.clock.after(IMPORT_TIME, () => {
    if (!store.exists(project)) return;
    if (/\.invalid([/:]|$)/.test(String(project.url))) {
      store.update(project, { import_state: 'failed', import_error: 'The repository cannot be reached.' });
      return;
    }
    if (String(project.scm_branch).includes('no-such')) {
      store.update(project, { import_state: 'completed', import_error: 'There is nothing to import.' });
      return;
    }
    store.update(project, { import_state: 'completed', git_hash: digest('sha1', [project.url, project.scm_branch]) });
    for (const name of RULEBOOKS) addRulebook(store, project, name);
  });
}

function sync({ store }: Call, project: Row): Reply {
  if (project.import_state === 'pending') conflict('An import is running.');
  startImport(store, project);
  return ok(viewOf(store, project), 202);
}

function shownProxy(_: Store, { proxy }: Row): string {
  return String(proxy).replace(/^(https?:\/\/(?:[^:@]*:)?)[^@]*@/, (_, start) => `${start}${MASK}@`);
}

function sources(call: Call, rulebook: Row): Reply {
  return pageOf(call, SOURCES, (name) => ({ name, source_info: '', rulebook_hash: hashOf(rulebook) }));
}

export const PROJECTS: EdaModels = {
  projects: {
    type: 'project',
    fields: {
      ...NAMED,
      organization_id,
      url: text({ required: true }),
      scm_type: fixed(text({ initial: 'git' })),
      scm_branch: text(),
      scm_refspec: text(),
      eda_credential_id: credentialOf(/^Source Control$/),
      signature_validation_credential_id: credentialOf(/^GPG Public Key$/),
      verify_ssl: flag(true),
      proxy: text({ show: shownProxy }),
      update_revision_on_launch: flag(),
      scm_update_cache_timeout: count(),
      git_hash: fixed(text()),
      import_state: fixed(text()),
      import_error: fixed(json(null)),
    },
    unique: ['name'],
    nested: { alone: ['organization', 'eda_credential', 'signature_validation_credential'] },
    nestedKeys: ['description', 'git_hash', 'url', 'scm_type', 'organization_id'],
    actions: { sync: { POST: sync } },
    check({ store, body }, draft, old): void {
      if (!old || !String(body.proxy).includes(MASK)) return;
      if (body.proxy !== shownProxy(store, old)) invalid('non_field_errors', "Give the proxy's password.");
      draft.proxy = old.proxy;
    },
    saved({ store }, project, old): void {
      if (['url', 'scm_branch', 'scm_refspec'].some((name) => project[name] !== old?.[name]))
        startImport(store, project);
    },
  },
  rulebooks: {
    type: 'rulebook',
    fields: { ...NAMED, rulesets: text(), project_id: parent('projects'), organization_id },
    without: READ_ONLY,
    nameAnywhere: true,
    filters: ['project_id'],
    nestedKeys: ['description', 'organization_id'],
    actions: { sources: { GET: sources } },
  },
};
