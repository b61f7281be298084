import { dump, SPLIT } from '../../estate/dump/index.ts';
import { p } from '../../params/index.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { serverFlags } from '../flags.ts';

export const command = defineCommand({
  details: 'plan and apply take these files. In place of each secret, they name an environment variable.',
  flags: {
    organization: p.string({ help: 'Only this organization, with the users and credential types that it needs.' }),
    out: p.string({ help: 'Write into this folder, one file for each kind of object, instead of printing.' }),
    ...SPLIT,
    ...serverFlags,
  },
  examples: [
    ['> awx.yml', 'Save the whole server'],
    ['--organization Acme --out config/acme', 'Save one organization as a folder'],
    ['--out config --split-by organization', 'Give each organization its folder'],
  ],
  async run(context, { flags: { organization, out, split_by, json } }): Promise<number> {
    const { output } = context;
    const result = await dump(await context.runner(), {
      organization,
      split_by,
      out: out ? context.path(out) : undefined,
    });
    result.warnings.forEach(output.warn);
    for (const file of result.removed) output.note(`Removed ${file}, which an earlier dump wrote.`, 'yellow');
    // A dump holds no secret, and striking out a password such as "ansible" would spoil its variables.
    const whole = output.revealing();
    if (json) whole.json(result);
    else if (!out) whole.text(result.yaml);
    else for (const file of result.files) output.line(file);
    return EXIT.ok;
  },
});
