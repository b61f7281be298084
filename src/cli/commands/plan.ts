import type { Runner } from '../../core/index.ts';
import { p } from '../../params/index.ts';
import { loadConfig } from '../../sdk/config.ts';
import { type Config, type Plan, planConfig, type Report, reportOf } from '../../sync/index.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { inputFlags, serverFlags, variableFlags } from '../flags.ts';

export const planFlags = {
  prune: p.boolean({ help: 'Also delete what is not declared, within the declared organizations and lists.' }),
  diff: p.boolean({ aliases: ['D'], help: 'Accepted for habit: a plan always shows each field.' }),
  ...variableFlags,
  ...inputFlags,
  ...serverFlags,
};

export interface Planned {
  runner: Runner;
  config: Config;
  plan: Plan;
  report: Report;
}

/** Reads the files and plans them, with progress and warnings. */
export async function readPlan(
  context: Context,
  paths: readonly string[],
  prune: boolean | undefined,
): Promise<Planned> {
  const { output } = context;
  const [reading, extraVars, runner] = [await context.reading(), await context.extraVars(), await context.runner()];
  const config = await loadConfig(runner, paths.map(context.path), reading, (below) => below.withSource(extraVars));
  // Said now, since a mistyped list is often why a reference dangles.
  config.warnings.forEach(output.warn);
  const plan = await planConfig(runner, config, {
    prune,
    onProgress: (done, total) => output.progress(`Planning ${done}/${total}`),
  });
  output.progress(undefined);
  const report = reportOf(plan);
  report.warnings.forEach(output.warn);
  return { runner, config, plan, report };
}

/** Such as ` Not checked: 1 running job, 2 lists to prune.` It is made to follow a sentence. */
function uncheckedIn({ unchecked }: Report): string {
  const counts = [...new Set(unchecked.map(({ what }) => what))].map((what) => {
    const { length } = unchecked.filter((one) => one.what === what);
    return `${length} ${length > 1 ? what.replace(/(?= to |$)/, 's') : what}`;
  });
  return counts.length ? ` Not checked: ${counts.join(', ')}.` : '';
}

export function printPlan({ output }: Context, report: Report): void {
  const { changed, changes, objects, unchecked } = report;
  output.changes(changes);
  if (!changed) {
    if (unchecked.length) output.line(`No changes in what was checked.${uncheckedIn(report)}`, 'yellow');
    else output.line('No changes: the server is as declared.', 'green');
    return;
  }
  const runs = objects.run ? `, ${objects.run} to run` : '';
  const counts = `${objects.create} to create, ${objects.update} to update, ${objects.delete} to delete${runs}`;
  const taken = changes.flatMap(({ along = [] }) => along).reduce((sum, { count }) => sum + count, 0);
  output.line(
    `\nPlan: ${counts}.${taken ? ` The deletions take ${taken} more along.` : ''}${uncheckedIn(report)}`,
    'bold',
  );
}

/** Ends a command with its report, for programs or as a recap. */
export function conclude({ output }: Context, report: Report, more: object = {}): void {
  if (output.jsonOnly) output.json({ ...report, ...more });
  output.recap(report.counts);
}

export const command = defineCommand({
  words: 'PATH...',
  flags: {
    detailed_exitcode: p.boolean({ help: `Exit with ${EXIT.drift} if there is anything to change.` }),
    ...planFlags,
  },
  examples: [
    ['config/', 'Show what applying a folder would change'],
    ['config/ --prune --detailed-exitcode', 'Check for drift in a pipeline'],
  ],
  async run(context, { words, flags }): Promise<number> {
    const { report } = await readPlan(context, words, flags.prune);
    if (!flags.json) printPlan(context, report);
    conclude(context, report);
    return flags.detailed_exitcode && report.changed ? EXIT.drift : EXIT.ok;
  },
});
