import { dump } from '../../estate/dump/index.ts';
import { p } from '../../params/index.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { serverFlags } from '../flags.ts';

export const command = defineCommand({
  flags: {
    organization: p.string({ help: 'Only this organization, with the users and credential types that it needs.' }),
    out: p.string({ help: 'Folder to write one file for each list into, instead of printing.' }),
    ...serverFlags,
  },
  examples: [
    ['> awx.yml', 'Save the whole server'],
    ['--organization Acme --out config/acme', 'Save one organization as a folder'],
  ],
  async run(context, { flags: { organization, out, json } }): Promise<number> {
    const { output } = context;
    const result = await dump(await context.runner(), { organization, out: out ? context.path(out) : undefined });
    result.warnings.forEach(output.warn);
    // A dump holds no secret, and striking out a password such as "ansible" would spoil its variables.
    const whole = output.revealing();
    if (json) whole.json(result);
    else if (!out) whole.text(result.yaml);
    else for (const file of result.files) output.line(file);
    return EXIT.ok;
  },
});
