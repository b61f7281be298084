import { unused } from '../../estate/questions/index.ts';
import { p } from '../../params/index.ts';
import { printAnswer } from '../answer.ts';
import { defineCommand } from '../command.ts';
import { inputFlags, serverFlags } from '../flags.ts';

export const command = defineCommand({
  flags: {
    organization: p.string({
      help: "List only this organization's objects. One that another organization uses is not listed.",
    }),
    plugin: inputFlags.plugin,
    ...serverFlags,
  },
  examples: [
    ['', 'List what nothing on the server refers to'],
    ['--organization Acme --json', "List one organization's unused objects as JSON"],
  ],
  async run(context, { flags: { organization, json } }): Promise<number> {
    const answer = await unused(await context.runner(), { organization });
    const rows = answer.objects.map((one) => [one.type, String(one.id), one.name, one.organization ?? '']);
    const table = [['TYPE', 'ID', 'NAME', 'ORGANIZATION'], ...rows];
    return printAnswer(context.output, json, answer, table, 'Nothing unused was found.');
  },
});
