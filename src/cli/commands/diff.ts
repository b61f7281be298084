import { connectionIn, withoutSettings } from '../../config/index.ts';
import type { Runner } from '../../core/index.ts';
import { p } from '../../params/index.ts';
import { DIFF_FLAGS, type Diff, diffOn } from '../../sdk/diff.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { inputFlags, serverFlags } from '../flags.ts';
import { uncheckedIn } from './plan.ts';

function runnerFor(context: Context, file: string): Promise<Runner> {
  const { io, output } = context;
  const connection = connectionIn(context.path(file), io.home, output.warn);
  return context.runner({}, { connection, env: withoutSettings(io.env) });
}

function printDiff({ output }: Context, report: Diff): void {
  const { from, to, changed, changes, objects, unchecked } = report;
  if (!changed) {
    const verdict = `No differences between ${from} and ${to}${unchecked.length ? ' in what was checked' : ''}.`;
    output.line(verdict + uncheckedIn(report), unchecked.length ? 'yellow' : 'green');
    return;
  }
  output.line(`- is only on ${from} (--from)`, 'red');
  output.line(`+ is only on ${to} (--to)`, 'green');
  output.line('~ is on both, and reads: value on --from -> value on --to\n', 'yellow');
  output.changes(changes);
  const counts = `${objects.delete} only on --from, ${objects.create} only on --to, ${objects.update} on both`;
  output.line(`\nDifferences: ${counts}.${uncheckedIn(report)}`, 'bold');
}

export const command = defineCommand({
  details:
    'Each server is described by a file in the format of tower_cli.cfg, with its host and login. Neither server is changed.',
  flags: {
    from: p.string({
      required: true,
      help: 'File of connection settings for the first server. Objects that only it has are marked "-".',
    }),
    to: p.string({
      required: true,
      help: 'File of connection settings for the second server. Objects that only it has are marked "+".',
    }),
    ...DIFF_FLAGS,
    detailed_exitcode: p.boolean({
      help: `Exit with ${EXIT.drift} if the servers differ, or if a login cannot see everything.`,
    }),
    plugin: inputFlags.plugin,
    json: serverFlags.json,
    verbose: serverFlags.verbose,
    concurrency: serverFlags.concurrency,
  },
  examples: [
    ['--from live.cfg --to test.cfg', 'Show what the test server has that is not live yet'],
    ['--from live.cfg --to test.cfg --organization Acme --detailed-exitcode', 'Check one organization in a pipeline'],
  ],
  async run(context, { flags: { from, to, organization, format, json, detailed_exitcode } }): Promise<number> {
    const { output } = context;
    const [first, second] = [await runnerFor(context, from), await runnerFor(context, to)];
    output.progress('Reading both servers');
    const report = await diffOn(first, second, { organization, format });
    output.progress(undefined);
    report.warnings.forEach(output.warn);
    if (json) output.json(report);
    else printDiff(context, report);
    if (report.markdown && !json) output.document(report.markdown);
    // To a pipeline 0 says that the servers are equal, which nobody knows if whole objects may have gone unseen.
    const partial = report.unchecked.some(({ what }) => what === 'limited login' || what === 'list');
    return detailed_exitcode && (report.changed || partial) ? EXIT.drift : EXIT.ok;
  },
});
