import { uses } from '../../estate/questions/index.ts';
import { p } from '../../params/index.ts';
import { printAnswer } from '../answer.ts';
import { defineCommand } from '../command.ts';
import { inputFlags, serverFlags } from '../flags.ts';

const FATES = { cleared: 'loses it', deleted: 'is deleted too', refused: 'blocks the deletion' } as const;

export const command = defineCommand({
  words: 'TYPE NAME',
  details: 'TYPE is a kind of object, such as credential or project. NAME is its name or id.',
  flags: {
    organization: p.string({ help: 'Organization that the object is in. Uses in other organizations are listed too.' }),
    plugin: inputFlags.plugin,
    ...serverFlags,
  },
  examples: [
    ['credential "Demo Credential"', 'See what needs a credential'],
    ['inventory Servers --organization Acme --json', 'Ask about one of several inventories of that name'],
  ],
  async run(context, { flags: { organization, json }, words: [type = '', name = ''] }): Promise<number> {
    const answer = await uses(await context.runner(), type, name, { organization });
    const { object, references, along, grants } = answer;
    const referring = new Set(references.map(({ type, id }) => `${type}/${id}`));
    const table = [
      ['OBJECT', 'THROUGH', 'ON DELETION'],
      ...references.map(({ title, field, through, fate }) => [
        title,
        through ? `${field}: ${through.title}` : field,
        FATES[fate],
      ]),
      ...along.filter(({ type, id }) => !referring.has(`${type}/${id}`)).map(({ title }) => [title, '', FATES.deleted]),
      ...grants.map((grant) => [`grant ${grant}`, '', 'ends']),
    ];
    return printAnswer(context.output, json, answer, table, `No use of the ${object.title} was found.`);
  },
});
