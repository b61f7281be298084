import type { Runner } from '../../core/index.ts';
import { p } from '../../params/index.ts';
import { makePlan, type Planned, type PlanRequest } from '../../sdk/planning.ts';
import {
  FORMATS,
  notApplied,
  PLAN_FLAGS,
  type Report,
  refuseTooMany,
  takenAlong,
  writePlan,
} from '../../sync/index.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { ABOUT_PATH, inputFlags, overlayFlags, serverFlags, variableFlags } from '../flags.ts';

export const planFlags = {
  ...overlayFlags,
  ...PLAN_FLAGS,
  diff: p.boolean({ aliases: ['D'], help: 'Has no effect: a plan always shows each field that changes.' }),
  format: p.choice(FORMATS, { help: 'How to print the result. Use markdown for a comment on a pull request.' }),
  ...variableFlags,
  ...inputFlags,
  ...serverFlags,
};

/** Reads the files and plans them, with progress and warnings. */
export async function readPlan(
  context: Context,
  request: Pick<PlanRequest, 'paths' | 'overlays' | 'flags' | 'format' | 'no_secrets' | 'saved'>,
): Promise<Planned & { runner: Runner }> {
  const { output } = context;
  const [reading, extraVars, runner] = [await context.reading(), await context.extraVars(), await context.runner()];
  output.progress('Reading the files and the server');
  const planned = await makePlan(runner, {
    ...{ ...request, reading, locate: context.path, extra_vars: Object.keys(extraVars) },
    top: (below) => below.withSource(extraVars),
    onProgress: (done, total) => output.progress(`Planning ${done}/${total}`),
  });
  output.progress(undefined);
  planned.report.warnings.forEach(output.warn);
  return { ...planned, runner };
}

/** Such as ` Not checked: 1 running job, 2 lists to prune.` It is made to follow a sentence. */
export function uncheckedIn({ unchecked }: Pick<Report, 'unchecked'>): string {
  const counts = [...new Set(unchecked.map(({ what }) => what))].map((what) => {
    const { length } = unchecked.filter((one) => one.what === what);
    return `${length} ${length > 1 ? what.replace(/(?= to |$)/, 's') : what}`;
  });
  return counts.length ? ` Not checked: ${counts.join(', ')}.` : '';
}

export function printPlan({ output }: Context, report: Report): void {
  const { changed, changes, objects, undeclared } = report;
  output.changes(changes);
  for (const { item, msg } of undeclared)
    output.line(`? ${item.replaceAll('\n', '\\n')} is undeclared. ${msg}`, 'magenta');
  const alone = undeclared.length ? ` Undeclared and left alone: ${undeclared.length}.` : '';
  const rest = `${alone}${uncheckedIn(report)} ${notApplied(report.skips)}`.trimEnd();
  if (!changed) {
    if (undeclared.length) output.line(`\nNothing to write, but the server is not as declared.${rest}`, 'yellow');
    else if (rest) output.line(`No changes in what was checked.${rest}`, 'yellow');
    else output.line('No changes: the server is as declared.', 'green');
    return;
  }
  const runs = objects.run ? `, ${objects.run} to run` : '';
  const counts = `${objects.create} to create, ${objects.update} to update, ${objects.delete} to delete${runs}`;
  const taken = takenAlong(report);
  const dependents = taken ? ` The deletions also remove ${taken} dependent object${taken > 1 ? 's' : ''}.` : '';
  output.line(`\nPlan: ${counts}.${dependents}${rest}`, 'bold');
}

/** Throws if the plan deletes too much. A comment is printed all the same, since it shows what that is. */
export function checkDeletions({ output }: Context, { report, recipe }: Planned): void {
  try {
    refuseTooMany(report, recipe.flags.max_deletes);
  } catch (error) {
    if (report.markdown) output.document(report.markdown);
    throw error;
  }
}

/** Ends a command with its report, for programs or as a recap. */
export function conclude({ output }: Context, report: Report, more: object = {}): void {
  if (output.jsonOnly) output.json({ ...report, ...more });
  else if (report.markdown) output.document(report.markdown);
  output.recap(report.counts);
}

export const command = defineCommand({
  words: 'PATH...',
  details: `Nothing on the server is changed. ${ABOUT_PATH}`,
  flags: {
    detailed_exitcode: p.boolean({
      help: `Exit with ${EXIT.drift} if the server differs from the files, and with 0 if it does not.`,
    }),
    out: p.string({ help: 'Save the plan in this file, for apply --plan.' }),
    no_secrets: p.boolean({
      help: 'Plan even if the environment variables that hold secrets (!env) are not set, as in a pull request.',
    }),
    ...planFlags,
  },
  examples: [
    ['config/', 'Show what applying a folder would change'],
    ['config/ --overlay live.yml', 'The same, with the values that differ on the live server'],
    ['config/ --exact --detailed-exitcode', 'Check for drift in a pipeline'],
    ['config/ --no-secrets --out plan.json', 'Save a plan for review'],
  ],
  async run(context, { words, flags }): Promise<number> {
    const { format, no_secrets } = flags;
    const made = await readPlan(context, { paths: words, overlays: flags.overlay, flags, format, no_secrets });
    const { plan, report, recipe } = made;
    if (!flags.json) printPlan(context, report);
    checkDeletions(context, made);
    if (flags.out !== undefined) writePlan(context.path(flags.out), plan, recipe);
    conclude(context, report);
    // An exact plan that could not prune cannot say that the server is as declared.
    const unpruned = made.config.exact && report.unchecked.some(({ what }) => what === 'list to prune');
    return flags.detailed_exitcode && (report.changed || report.undeclared.length || unpruned) ? EXIT.drift : EXIT.ok;
  },
});
