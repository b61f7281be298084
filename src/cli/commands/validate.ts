import { formatProblem } from '../../base/errors.ts';
import { p } from '../../params/index.ts';
import { validateFiles } from '../../sdk/validate.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { ABOUT_PATH, inputFlags, overlayFlags, serverFlags, variableFlags } from '../flags.ts';
import { readVariables } from '../variables.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const command = defineCommand({
  words: 'PATH...',
  details: ABOUT_PATH,
  flags: {
    organization: p.string({ help: 'Organization of the items that name none, as in plan.' }),
    ...overlayFlags,
    ...variableFlags,
    ...inputFlags,
    json: serverFlags.json,
  },
  examples: [
    ['config/', 'Find the mistakes in a folder, with no server and no secrets'],
    ['config/ -e stage=live --json', 'The same, as JSON'],
  ],
  async run(context, { words, flags }): Promise<number> {
    const { output, path } = context;
    const [runner, options] = [await context.runner(), await context.reading()];
    output.progress('Checking the files');
    const found = await validateFiles(
      runner,
      words.map(path),
      options,
      (below, attempt, reading) =>
        (flags.extra_vars ?? []).reduce(
          (all, text) => all.withSource(attempt(() => readVariables(text, path, reading))),
          below,
        ),
      { overlays: flags.overlay?.map(path), organization: flags.organization },
    );
    const { valid, items, problems, warnings } = found;
    const lines = problems.map(formatProblem);
    warnings.forEach(output.warn);
    for (const line of lines) output.note(`Error: ${line}`, 'red');
    const warned = warnings.length ? `, ${counted(warnings.length, 'warning')}` : '';
    if (flags.json) output.json({ ...found, ...(!valid && { failed: true, msg: lines.join('\n') }) });
    else
      output.line(
        `Checked ${counted(items, 'item')}: ${valid ? 'no mistakes' : counted(lines.length, 'mistake')}${warned}.`,
        valid ? 'green' : 'red',
      );
    return valid ? EXIT.ok : EXIT.input;
  },
});
