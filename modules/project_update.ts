import { defineModule, p, TaskError } from '../src/kit.ts';
import { JOB_RETURNS, waitOptions } from './shared/jobs.ts';
import { launch, resolveIn, wait } from './shared/launch.ts';

export const project_update = defineModule({
  summary: 'Sync a project. With wait, it reports a change only if there is a new revision.',
  params: {
    name: p.ref('projects', { required: true, aliases: ['project'], help: 'Project to sync.' }),
    organization: p.ref('organizations', { help: 'Organization that it is in.' }),
    wait: wait(true),
    ...waitOptions,
  },
  returns: JOB_RETURNS,
  async run(module, args) {
    const { id, name, scm_type, scm_revision } = await resolveIn(module, 'projects', args.name, args.organization);
    if (!scm_type) throw new TaskError(`The project "${name}" is a manual one, so there is nothing to sync.`);
    const sync = await launch(module, { path: `projects/${id}/update`, type: 'project_update', name }, args);
    return module.finish({ id: sync.id, changed: !(args.wait && sync.finished && sync.scm_revision === scm_revision) });
  },
  examples: [{ title: 'Fetch the latest playbooks', args: { name: 'Demo Project', organization: 'Default' } }],
});
