import { createHash } from 'node:crypto';
import type { Fields } from '../../base/values.ts';
import { children } from '../engine/relations.ts';
import { invalid, ok } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  count,
  each,
  fixed,
  flag,
  integer,
  internal,
  type Models,
  parent,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { UPDATE } from '../runs/launch.ts';
import { NO_SUCH, simulateSync } from '../runs/simulation.ts';
import { spawn } from '../runs/spawn.ts';
import { credentialOf, notifiers } from './attachments.ts';
import { copying } from './copies.ts';
import { jobModel, templateModel, UPDATE_STATE } from './unified.ts';

export const SAMPLES_URL = 'https://github.com/ansible/ansible-tower-samples';
const SAMPLE_PLAYBOOKS = ['hello_world.yml'];
const SYNC_TRIGGERS = ['scm_type', 'scm_url', 'scm_branch', 'scm_refspec'];

const playbooksOf = (project: Row): string[] => (project.scm_revision || !project.scm_type ? SAMPLE_PLAYBOOKS : []);

/** The sandbox knows what the samples repository holds. In any other it takes the user's word. */
export function hasPlaybook(project: Row, playbook: string): boolean {
  const listed = playbooksOf(project);
  if (!listed.length || /\/ansible-tower-samples(\.git)?\/?$/.test(String(project.scm_url)))
    return listed.includes(playbook);
  return /\.ya?ml$/i.test(playbook) && !playbook.includes(NO_SUCH);
}

/** The revision depends only on what was asked for, so a second sync finds nothing new. */
export function checkout(store: Store, project: Row, source: Row = project): void {
  const scm_revision = createHash('sha1').update(`${source.scm_url} ${source.scm_branch}`).digest('hex');
  for (const row of [project, source]) store.update(row, { scm_revision });
}

function localPath(_: Store, { id, name, scm_type, local_path }: Row): unknown {
  return scm_type ? `_${id}__${String(name).toLowerCase().replace(/\W+/g, '_')}` : local_path;
}

function checkProject({ store, body }: Call, draft: Fields, old?: Row): void {
  const { scm_type } = draft;
  if (old && old.organization !== draft.organization && store.find('job_templates', { project: old.id })) {
    invalid('organization', 'A project cannot move while job templates use it.');
  }
  if (draft.scm_branch && scm_type === 'archive') invalid('scm_branch', 'An archive has no branches.');
  for (const name of ['scm_refspec', 'scm_track_submodules']) {
    if (draft[name] && scm_type !== 'git') invalid(name, 'Only a git project has this.');
  }
  if (scm_type) {
    if (!draft.scm_url && scm_type !== 'insights') invalid('scm_url', 'A project under source control needs a URL.');
    return;
  }
  if (String(draft.local_path).includes(NO_SUCH) || (body.local_path === '' && old?.local_path !== ''))
    invalid('local_path', 'There is no such folder.');
  Object.assign(draft, { scm_url: '', credential: null, status: draft.local_path ? 'ok' : 'missing' });
}

const OPTIONS = {
  scm_type: choice(['', 'git', 'svn', 'insights', 'archive']),
  ...each('scm_url scm_refspec', text({ max: 1024 })),
  scm_branch: text({ max: 256 }),
  ...each('scm_clean scm_track_submodules scm_delete_on_update', flag()),
  credential: ref('credentials', { check: credentialOf('scm', 'insights') }),
  timeout: integer(),
  scm_revision: fixed(text()),
};

export const PROJECTS: Models = {
  projects: templateModel('project_updates', {
    type: 'project',
    fields: {
      local_path: text({ max: 1024, show: localPath }),
      ...OPTIONS,
      ...UPDATE_STATE,
      organization: ref('organizations'),
      ...each('scm_update_on_launch allow_override', flag()),
      scm_update_cache_timeout: count(),
      execution_environment: internal(ref('execution_environments')),
      default_environment: ref('execution_environments'),
      signature_validation_credential: ref('credentials', { check: credentialOf('cryptography') }),
    },
    order: ['id'],
    brief: ['status', 'scm_type', 'allow_override'],
    roles: ['admin', 'use', 'update', 'read'],
    heldBy: ['project'],
    relations: {
      ...notifiers(),
      project_updates: children('project_updates', 'project'),
      scm_inventory_sources: children('inventory_sources', 'source_project'),
    },
    actions: { playbooks: { GET: (_, project) => ok(playbooksOf(project)) }, update: UPDATE, copy: copying() },
    check: checkProject,
    saved({ store, user }, project, old) {
      if (!project.scm_type || SYNC_TRIGGERS.every((name) => project[name] === old?.[name])) return;
      spawn(store, project, { created_by: user.id });
    },
  }),
  project_updates: jobModel({
    type: 'project_update',
    fields: {
      ...OPTIONS,
      project: parent('projects'),
      job_type: text({ initial: 'check' }),
      job_tags: computed((_, { scm_type }) => `update_${scm_type},install_roles,install_collections`),
    },
    run(store, update) {
      const project = store.follow(update, 'project') as Row;
      simulateSync(store, update, ['scm_url', 'scm_branch'], () => checkout(store, project, update));
    },
  }),
};
