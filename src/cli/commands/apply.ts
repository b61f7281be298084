import { InputError } from '../../base/errors.ts';
import { p } from '../../params/index.ts';
import { carryOut } from '../../sdk/planning.ts';
import { describeUnfinished, failureOf, notApplied, type Report, reportOf, titleOf, verbOf } from '../../sync/index.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT, exitCodeOf } from '../exit.ts';
import { ABOUT_PATH, taskFlags } from '../flags.ts';
import { checkDeletions, conclude, planFlags, printPlan, readPlan } from './plan.ts';

async function confirm(context: Context): Promise<void> {
  if (!context.interactive)
    throw new InputError('Nothing was changed: there is no terminal to ask for confirmation. Give --yes.');
  const answer = await context.prompt('Apply these changes? [y/N] ');
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError('Nothing was changed: the answer was not yes.');
}

function printUnfinished({ output }: Context, report: Report, relaunches: boolean, saved: boolean): void {
  const { changes, failures, skips } = report;
  output.line(changes.length ? '\nDone:' : '\nNothing was done.', 'bold');
  output.changes(changes, { fields: false });
  for (const [heading, items, colour] of [
    ['Skipped:', skips, 'cyan'],
    ['Failed:', failures, 'red'],
  ] as const) {
    if (items.length) output.line(heading, 'bold');
    for (const item of items) output.line(`  ${describeUnfinished(item)}`, colour);
  }
  if ([...failures, ...skips].some(({ advice }) => advice))
    output.line('Running it again is not enough: follow the advice above too.');
  else output.line(`${failures.length ? 'Fix what failed. ' : ''}Running it again does what is left.`);
  if (relaunches) output.line('That also repeats the launches that were made.');
  if (saved && changes.length) output.line('Save a new plan first: this one was partly applied, so it is out of date.');
}

export const command = defineCommand({
  words: '[PATH...]',
  details: `It shows the plan and asks before it changes anything. ${ABOUT_PATH}`,
  flags: {
    yes: p.boolean({
      aliases: ['y'],
      help: 'Apply without asking for confirmation. Needed where there is no terminal, as in a pipeline.',
    }),
    plan: p.string({
      help: 'Apply a plan that was saved with plan --out, without asking. If the changes would now be different, nothing is applied. PATH is not needed.',
    }),
    undo_file: p.string({
      help: 'Save the old values in this file before changing anything. To roll back, apply that file.',
    }),
    check: taskFlags.check,
    follow: taskFlags.follow,
    ...planFlags,
  },
  examples: [
    ['config/', 'Show the plan, ask, and apply it'],
    ['config/ --yes -e stage=live', 'Apply in a pipeline'],
    ['--plan plan.json --undo-file undo.yml', 'Apply a reviewed plan, and save a file to roll it back'],
  ],
  async run(context, { words, flags }): Promise<number> {
    const { output, progress } = context;
    if (!words.length && flags.plan === undefined)
      throw new InputError('The argument PATH is missing. Name a variable file or a folder of them, or give --plan.');
    const { runner, ...made } = await readPlan(context, {
      paths: words,
      overlays: flags.overlay,
      flags,
      format: flags.format,
      saved: flags.plan,
    });
    const planned = made.report;
    const writing = planned.changed && !flags.check;
    const asking = writing && !flags.yes && flags.plan === undefined;
    if (!flags.json || asking) printPlan(context, planned);
    checkDeletions(context, made);
    const undoFile = flags.check || flags.undo_file === undefined ? undefined : context.path(flags.undo_file);
    // With nothing to change the undo file is written all the same, so that an older one is not taken for it.
    if (!writing && undoFile === undefined) {
      conclude(context, planned);
      return EXIT.ok;
    }
    if (asking) await confirm(context);
    output.progress('Applying');
    const done = await carryOut(runner, made, undoFile, {
      task: { observer: { ...context.observer, progress: () => {} } },
      onProgress(count, total, { entry, status, changes }): void {
        const line = `[${count}/${total}] ${status === 'changed' ? verbOf(entry, changes) : status}: ${titleOf(entry)}`;
        if (progress.enabled) output.progress(line);
        else if (status !== 'skipped') output.note(line, 'dim');
      },
    });
    output.progress(undefined);
    const [report, failure] = [reportOf(done), failureOf(done)];
    report.warnings.forEach(output.warn);
    const launched = done.outcomes.some(
      ({ entry, changes }) => entry.stage === 'last' && !entry.follows && changes[0]?.action === 'run',
    );
    if (failure) printUnfinished(context, report, launched, flags.plan !== undefined);
    if (failure && undoFile) output.line(`To take back what was done, apply ${flags.undo_file}.`);
    if (notApplied(report.skips) && !flags.json) output.line(notApplied(report.skips), 'yellow');
    conclude(context, made.commented(report, true), failure && { failed: true, msg: failure.message });
    return failure ? exitCodeOf(failure) : EXIT.ok;
  },
});
