import { InputError } from '../../base/errors.ts';
import { isMap } from '../../base/values.ts';
import type { Inclusion } from '../inclusion.ts';
import { keywordProblems } from '../load/check.ts';
import { APPLY } from '../load/keywords.ts';
import { loadRole } from '../load/roles.ts';
import { inherit } from '../load/scope.ts';
import { findTaskFile, loadTaskFile } from '../load/steps.ts';
import type { Scope, Step } from '../model.ts';
import { sources } from '../variables.ts';
import { labelOf } from './loop.ts';
import type { Pass } from './pass.ts';

interface Target {
  /** The name under which the output reports the include. */
  what: string;
  load(scope: Scope): Promise<Step[]>;
}

function targetOf(inclusion: Inclusion, { run: { loader }, step }: Pass): Target {
  if ('file' in inclusion) {
    const path = findTaskFile(loader, inclusion.file, step.scope);
    return { what: path, load: (scope) => loadTaskFile(loader, path, scope) };
  }
  const { role } = inclusion;
  return {
    what: role.tasks_from ? `${role.name} (${role.tasks_from})` : role.name,
    load: (scope) => loadRole(loader, role, scope, step.location),
  };
}

/** Loads the tasks now, so that a mistake in them fails the including task, and runs them once that task has ended. */
export async function include(inclusion: Inclusion, apply: unknown, pass: Pass): Promise<void> {
  const { run, play, step, loopVars } = pass;
  const { outer, scope, location } = step;
  const { what, load } = targetOf(inclusion, pass);
  if (!isMap(apply)) throw new InputError([{ path: ['apply'], message: 'must be a map of keywords.' }]);
  const params = [...outer.params, ...sources(scope.vars.slice(outer.vars.length)), [loopVars, 'data'] as const];
  const steps = await run.loader.gather(async () => {
    run.loader.report(keywordProblems(apply, APPLY, location));
    return load(
      await inherit(run.loader, { ...outer, params, imported: [], collections: scope.collections }, apply, location),
    );
  });
  pass.follow(what, async (hosts) => {
    run.report({ type: 'included', what, hosts: hosts.map(({ name }) => name), label: await labelOf(pass) });
    for (const host of hosts) run.count(host, 'ok');
    return play.runSteps(steps, hosts);
  });
}
