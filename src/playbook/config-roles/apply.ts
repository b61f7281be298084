import { InputError } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import { type Fields, mapValues } from '../../base/values.ts';
import {
  applyPlan,
  type ConfigOptions,
  configFor,
  failureOf,
  type Input,
  isUsed,
  misspeltLists,
  planConfig,
  type Run,
  reportOf,
} from '../../sync/index.ts';
import { idleSteering } from '../../sync/roles/index.ts';
import { validateInput } from '../../sync/validate/index.ts';
import type { ActionContext } from '../actions/action.ts';

/** By module, the variable in which its role leaves the jobs that it has started, so that later tasks have their ids. */
const REGISTERED: Readonly<Record<string, string>> = {
  job_launch: 'launched_controller_jobs',
  bulk_job_launch: 'bulk_launched_controller_jobs',
  ad_hoc_command: 'controller_ad_hoc_commands_output',
};

function registered({ parts }: Input, outcomes: Run['outcomes']): Fields {
  const given = Object.entries(REGISTERED).filter(([module]) => parts.some(({ list }) => list.module === module));
  const resultsOf = (module: string): Fields[] =>
    outcomes.flatMap(({ entry, id, status }) => (entry.kind === module ? { id, changed: status === 'changed' } : []));
  return Object.fromEntries(given.map(([module, name]) => [name, { results: resultsOf(module) }]));
}

/**
 * Plans the lists and, unless the run is a check, applies the plan. The roles ask nobody.
 * A syntax check validates the lists instead.
 */
export async function applyLists(
  given: Input,
  how: Pick<ConfigOptions, 'through' | 'syncSources' | 'without'>,
  { run, variables, check, env, observer, signal }: ActionContext,
): Promise<Fields> {
  const { lists } = run.runner.catalog;
  const idle = idleSteering(variables, lists, { planning: false, isUsed: (name) => isUsed(variables, name) });
  const input = { ...given, warnings: [...(given.warnings ?? []), ...idle] };
  const options = { modules: run.options.modules, ...how };
  const { offline } = run.options;
  if (offline) {
    const misspelt = (await misspeltLists(variables, lists)).filter(({ path }) => !offline.isUsed?.(String(path?.[0])));
    const { problems, warnings } = await validateInput(input, options, misspelt);
    for (const warning of warnings) run.loader.warn(warning);
    if (problems.length) throw new InputError(problems);
    return { ansible_facts: mapValues(registered(input, []), () => UNKNOWN) };
  }
  const task = { env, observer, signal };
  const config = await configFor(run.runner, input, options, task);
  // A role or a tag applies only some of the lists, and an exact plan would prune all the others.
  if (config.exact)
    throw new InputError('towerkit_exact is for plan and apply. In a playbook, give items state: enforced.');
  // Said now, since a misspelt key or list is often why the plan then fails.
  for (const warning of config.warnings) run.loader.warn(warning);
  const plan = await planConfig(run.runner, config, { task, samePlan: check });
  append(run.summary.skips, plan.skipped);
  const done = check ? plan : await applyPlan(run.runner, config, plan, { task });
  const failure = failureOf(done);
  if (failure) throw failure;
  const ansible_facts = registered(input, done.outcomes);
  const idleTask = !done.outcomes.length && done.skipped.length > 0;
  return {
    ...reportOf(done),
    ...(idleTask && { skipped: true }),
    ...(Object.keys(ansible_facts).length && { ansible_facts }),
  };
}
