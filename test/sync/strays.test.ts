import { useCli } from '../support/cli.ts';

const cli = useCli();
const team = (name: string) => [{ name, organization: 'Default' }];
const VARS = {
  aap_token: "{{ lookup('env', 'NO_SUCH_TOKEN') }}",
  _lab_credentials: [{ name: 'Shared' }],
  aap_teams_all: team('Ops'),
  aap_teams_dev: team('Testers'),
  aap_teams_old: team('Forgotten'),
  aap_teams: '{{ aap_teams_all + aap_teams_dev }}',
};

test.each([
  ['plan vars.yml', 'vars.yml', VARS],
  ['run site.yml', 'site.yml', [{ hosts: 'localhost', vars: VARS, roles: ['infra.aap_configuration.dispatch'] }]],
])('%s warns of a list that nothing uses, and not of parts, helpers or the token', async (command, file, content) => {
  cli().write(file, JSON.stringify(content, null, 1));
  const { code, stderr } = await cli().run(command);
  expect([code, stderr.match(/\w+(?=: is not a list)/g)]).toEqual([0, ['aap_teams_old']]);
});
