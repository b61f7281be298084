import { type WhoCan, whoCan } from '../../estate/questions/index.ts';
import { p } from '../../params/index.ts';
import { printAnswer } from '../answer.ts';
import { defineCommand } from '../command.ts';
import { inputFlags, serverFlags } from '../flags.ts';

type Path = WhoCan['users'][number]['paths'][number];

/** `team: Team Member on team "Ops" in Acme > JobTemplate Execute`. The object that was asked about is not repeated. */
function textOf({ object }: WhoCan, { via, roles }: Path): string {
  const steps = roles.flatMap(({ name, on, team }, index) => {
    const role = on && on.title !== object.title ? `${name} on ${on.title}` : name;
    // A role on an organization does not say which of its teams leads on.
    return team && team.title !== roles[index - 1]?.on?.title ? [team.title, role] : [role];
  });
  return steps.length ? `${via}: ${steps.join(' > ')}` : via;
}

export const command = defineCommand({
  words: 'ROLE TYPE NAME',
  details:
    'ROLE is a role such as admin, execute or read. TYPE is a kind of object, such as job_template. NAME is its name or id.',
  flags: {
    organization: p.string({
      help: 'Organization that the object is in. Users of other organizations are listed too.',
    }),
    plugin: inputFlags.plugin,
    ...serverFlags,
  },
  examples: [
    ['execute job_template "Demo Job Template"', 'See who may launch a template'],
    ['admin organization Default --json', "List an organization's admins as JSON"],
  ],
  async run(context, { flags: { organization, json }, words: [role = '', type = '', name = ''] }): Promise<number> {
    const answer = await whoCan(await context.runner(), role, type, name, { organization });
    const rows = answer.users.map(({ username, paths }) => [
      username,
      paths.map((path) => textOf(answer, path)).join('; '),
    ]);
    const empty = `Nobody was found who has ${answer.role} on the ${answer.object.title}.`;
    return printAnswer(context.output, json, answer, [['USER', 'PATH'], ...rows], empty);
  },
});
