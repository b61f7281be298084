import { formatLocation } from '../../base/errors.ts';
import { titleOfChange } from '../../diff/render.ts';
import { p } from '../../params/index.ts';
import { pullFiles } from '../../sdk/pull.ts';
import { describeUnfinished, PLAN_FLAGS } from '../../sync/index.ts';
import type { Pull } from '../../sync/pull/report.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { ABOUT_PATH, inputFlags, serverFlags, variableFlags } from '../flags.ts';
import { uncheckedIn } from './plan.ts';

const DIFF_COLOURS = { '+': 'green', '-': 'red', '@': 'cyan' } as const;

function closingLine(result: Pull, check: boolean, isPartial: boolean): string {
  const { changed, changes, files, missing, left, unchecked } = result;
  const count = (action: string): number =>
    new Set(changes.flatMap((one) => (one.action === action ? [one.title] : []))).size;
  const rest = [
    missing.length ? ` Declared, but not on the server: ${missing.length}.` : '',
    left.length ? ` Still different, and left to you: ${left.length}.` : '',
    uncheckedIn(result),
  ].join('');
  const counts = `${count('create')} added, ${count('update')} changed, ${count('delete')} removed`;
  if (changed)
    return `${check ? 'Would edit' : 'Edited'} ${files.length} ${files.length > 1 ? 'files' : 'file'}: ${counts}.${rest}`;
  if (missing.length + left.length) return `No file was edited, but the files are not as the server is.${rest}`;
  return unchecked.length || isPartial
    ? `No changes in what was checked.${rest}`
    : 'No changes: the files are as the server is.';
}

function print(
  { output }: Context,
  result: Pull,
  { check = false, diff = false, only = [] as readonly string[] },
): void {
  const { changes, missing, left } = result;
  output.changes(changes.map((one) => ({ ...one, title: `${titleOfChange(one)}  (${formatLocation(one.location)})` })));
  for (const line of diff && result.diff ? ['', ...result.diff.trimEnd().split('\n')] : [])
    output.line(line, DIFF_COLOURS[line[0] as keyof typeof DIFF_COLOURS]);
  for (const [sign, all] of [
    ['?', missing],
    ['!', left],
  ] as const)
    for (const one of all) output.line(`${sign} ${describeUnfinished(one).replaceAll('\n', '\\n')}`, 'magenta');
  const gap = changes.length + missing.length + left.length ? '\n' : '';
  output.line(
    gap + closingLine(result, check, only.length > 0),
    missing.length + left.length ? 'yellow' : result.changed ? 'bold' : 'green',
  );
}

export const command = defineCommand({
  words: 'PATH...',
  details: `It edits the files in place and keeps their comments. Nothing on the server is changed. ${ABOUT_PATH}`,
  flags: {
    check: p.boolean({ aliases: ['C'], help: 'Write no file, and report what would change.' }),
    diff: p.boolean({ aliases: ['D'], help: 'Also show the lines that change in each file.' }),
    prune: p.boolean({ help: 'Also remove from the files the objects that are not on the server.' }),
    only: PLAN_FLAGS.only,
    organization: PLAN_FLAGS.organization,
    detailed_exitcode: p.boolean({
      help: `Exit with ${EXIT.drift} if the files on the disk still differ from the server.`,
    }),
    ...variableFlags,
    ...inputFlags,
    ...serverFlags,
  },
  examples: [
    ['config/', 'Bring the edits from the web UI into the files'],
    ['config/ --check --diff', 'Show the lines that would change'],
    ['config/ --only job_template/Deploy', 'Update one job template in the files, or add it to them'],
  ],
  async run(context, { words, flags }): Promise<number> {
    const { output } = context;
    const { check, prune, only, organization, json } = flags;
    const [reading, extraVars, runner] = [await context.reading(), await context.extraVars(), await context.runner()];
    const onProgress = (done: number, total: number): void => output.progress(`Comparing ${done}/${total}`);
    const request = { paths: words.map(context.path), check, prune, only, organization, onProgress };
    output.progress('Reading the files and the server');
    const result = await pullFiles(runner, request, reading, (below) => below.withSource(extraVars));
    output.progress(undefined);
    result.warnings.forEach(output.warn);
    const errors = result.refused.map(({ file, msg }) => `${file}: ${msg}`);
    if (json) output.json({ ...result, ...(errors.length && { failed: true, msg: errors.join('\n') }) });
    else print(context, result, flags);
    for (const error of errors) output.note(`Error: ${error}`, 'red');
    if (errors.length) return EXIT.failed;
    const differs = (check && result.changed) || result.missing.length + result.left.length > 0;
    return flags.detailed_exitcode && differs ? EXIT.drift : EXIT.ok;
  },
});
