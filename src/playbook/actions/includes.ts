import { InputError } from '../../base/errors.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { decodeOptions, p } from '../../params/index.ts';
import { FLAG, MAP, ON, REQUIRED, TEXT } from '../kinds.ts';
import { keywordProblems } from '../load/check.ts';
import { APPLY } from '../load/keywords.ts';
import { loadRole } from '../load/roles.ts';
import { inherit } from '../load/scope.ts';
import { findTaskFile, loadTaskFile } from '../load/steps.ts';
import { blockOf, type Scope, type Step } from '../model.ts';
import { labelOf } from '../run/loop.ts';
import { sources } from '../variables.ts';
import { type ActionContext, defineAction } from './action.ts';

const FILE = { file: p.string(REQUIRED) };
const ROLE = {
  name: p.string({ ...REQUIRED, aliases: ['role'] }),
  tasks_from: TEXT,
  vars_from: TEXT,
  defaults_from: TEXT,
  handlers_from: TEXT,
  allow_duplicates: ON,
  rolespec_validate: FLAG,
  public: FLAG,
};

/** Loads tasks now, so that their mistakes fail the include, and runs them after it. */
async function include(
  what: string,
  apply: unknown,
  context: ActionContext,
  load: (scope: Scope) => Promise<Step[]>,
): Promise<void> {
  const { run, play, step, loopVars } = context;
  const { outer, scope, location } = step;
  if (!isMap(apply)) throw new InputError([{ path: ['apply'], message: 'must be a map of keywords.' }]);
  const params = [...outer.params, ...sources(scope.vars.slice(outer.vars.length)), [loopVars, 'data'] as const];
  const steps = await run.loader.gather(async () => {
    run.loader.report(keywordProblems(apply, APPLY, location));
    return load(
      await inherit(run.loader, { ...outer, params, imported: [], collections: scope.collections }, apply, location),
    );
  });
  context.follow(what, async (hosts) => {
    run.report({ type: 'included', what, hosts: hosts.map(({ name }) => name), label: await labelOf(context) });
    for (const host of hosts) run.count(host, 'ok');
    return play.runSteps(steps, hosts);
  });
}

export const include_tasks = defineAction({
  params: { ...FILE, apply: MAP },
  freeForm: { option: 'file' },
  verbatim: ['apply'],
  includes: true,
  steers: true,
  async run({ file, apply = {} }, context) {
    const { loader } = context.run;
    const path = findTaskFile(loader, file, context.step.scope);
    await include(path, apply, context, (scope) => loadTaskFile(loader, path, scope));
    return { include: file, include_args: {} };
  },
});

export const include_role = defineAction({
  params: { ...ROLE, apply: MAP },
  verbatim: ['apply'],
  includes: true,
  steers: true,
  async run({ apply = {}, ...use }, context) {
    const { run, step, loopVars } = context;
    const identity = [step.entry.vars, loopVars];
    const what = use.tasks_from ? `${use.name} (${use.tasks_from})` : use.name;
    await include(what, apply, context, (scope) => loadRole(run.loader, { ...use, identity }, scope, step.location));
    return { include_args: use };
  },
});

function tooLate(): Fields {
  throw new InputError('an import is read before the run, so its action cannot be a template.');
}

export const import_tasks = defineAction({
  params: FILE,
  freeForm: { option: 'file' },
  async imports(args, loader, { scope }) {
    const file = findTaskFile(loader, decodeOptions(FILE, args).file, scope);
    return [blockOf(await loadTaskFile(loader, file, scope))];
  },
  run: tooLate,
});

export const import_role = defineAction({
  params: ROLE,
  imports: (args, loader, { scope, entry, location }) =>
    loadRole(loader, { public: true, ...decodeOptions(ROLE, args), identity: entry.vars }, scope, location),
  run: tooLate,
});
